"""What an NPC would answer, worked out on a copy of its state."""

from dataclasses import replace

from townsfolk.actors.dialogue.reply import Waiting
from townsfolk.actors.model.messages import Ask, Event, Perceive
from townsfolk.actors.model.npc import Npc, People, Turn
from townsfolk.actors.model.views import Reply
from townsfolk.actors.runtime.decide import decide
from townsfolk.memory.base.records import Records


def rehearse(npc: Npc, copy: Records, cast: People, line: Event, ask: Ask) -> Reply:
    """As if it were free, and owed no reply."""
    for waiting in copy.find(Waiting):
        copy.drop(waiting)
    schedule = tuple(slot.model_copy(update={"busy": False}) for slot in npc.spec.schedule)
    profile = replace(npc.profile, spec=npc.spec.model_copy(update={"schedule": schedule}))
    turn = Turn(profile, copy, npc.now, cast)
    decide(turn, Perceive(line, ask))
    assert turn.reply, "a line that asks for one gets one"
    return turn.reply
