"""Coming back into play. The NPC's timers lapsed while it was dead or retired, and are set again."""

from townsfolk.actors.companions import diary
from townsfolk.actors.model.messages import Claim, Revive, SetFact
from townsfolk.actors.model.npc import Turn
from townsfolk.actors.perception.claims import set_fact
from townsfolk.actors.relationships.promises import Promise, conclude
from townsfolk.actors.runtime import night, visits
from townsfolk.actors.society import meetings
from townsfolk.memory.base.records import Query
from townsfolk.memory.lifecycle.tiers import Visit
from townsfolk.memory.model.facts import ALIVE, fact_about


def revive(turn: Turn, message: Revive) -> None:
    """Others go on thinking it dead until they see it act."""
    if fact_about(turn.memory, turn.id, ALIVE):
        set_fact(turn, SetFact(Claim(turn.id, ALIVE, True), "open", about_player=False, turn=message.turn))
    for visit in turn.records.find(Visit):
        visits.close_visit(turn, visit.player)
    for promise in turn.records.find(Promise, Query(tags=("open",))):
        # Nobody could keep a promise to one who was not there.
        if promise.due is not None and promise.due < turn.now and promise.pledge != "deed":
            conclude(turn, promise, "released", turn.reason("out_of_play", promise.id))
    meetings.plan(turn)
    diary.resume(turn)
    night.plan_afresh(turn)
