"""The NPC's own words go to the feed and the transcript, and a model may reword them."""

from typing import ClassVar

from townsfolk.actors.dialogue.rendering.composition import Composition
from townsfolk.actors.model.conditions import PUSHING_BACK, Stance
from townsfolk.actors.model.feed import AsideOutput, MessageOutput, ReplyOutput
from townsfolk.actors.model.messages import Reworded
from townsfolk.actors.model.npc import Direction, Npc, Turn
from townsfolk.actors.model.state.feelings import feelings_now
from townsfolk.actors.safety.allowance import count_message
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.lifecycle.edits import update
from townsfolk.memory.lifecycle.tiers import Visit, admit
from townsfolk.memory.model.memories import SPEECH, Access, Account, Hold, Line, Memory, Party, Source


@immutable
class ReplyCounts(Record):
    shelf: ClassVar[str] = "reply_counts"
    hot: ClassVar[bool] = True

    spoken: int = 0
    pushed_back: int = 0
    silent: int = 0

    def filing(self) -> Filing:
        return Filing("")


def reply_id(npc: str, first_event: str) -> str:
    return "r-" + fingerprint(npc, first_event)


def reply_counts(npc: Npc) -> ReplyCounts:
    return npc.records.get(ReplyCounts, "") or ReplyCounts()


def count_reply(turn: Turn, stance: Stance | None) -> None:
    """Without a stance, it was silence."""
    counts = reply_counts(turn)
    turn.records.put(
        ReplyCounts(
            counts.spoken + bool(stance),
            counts.pushed_back + (stance in PUSHING_BACK),
            counts.silent + (stance is None),
        )
    )


def utter(
    turn: Turn,
    player: Party,
    output: ReplyOutput | MessageOutput | AsideOutput,
    composition: Composition,
    event: str,
    number: int,
) -> None:
    """The words carry no importance, so that what was recalled is never stored again as news."""
    words = turn.teller.joined(line.text for line in output.lines)
    stems_from = tuple(sorted({player.id, *composition.players}))
    memory = Memory(
        id=turn.memory.id_for(event, "reply"),
        tier="working",
        account=Account(SPEECH, turn.party, player, words),
        gist="",
        about=player,
        at=turn.now,
        turn=number,
        event=event,
        source=Source("lived"),
        access=Access("sealed", stems_from, speech=True, only=(player.id,)),
        hold=Hold(turn.now),
        reasons=(turn.reason("own_words", event),),
    )
    admit(turn.memory, memory, turn.records.get(Visit, player.id))
    turn.records.put(Line.of(memory, voiced=True, quotes=tuple(composition.quotes)))
    turn.outputs.append(output)
    count_message(turn, player.id)
    # A designer's lines may have been recorded by an actor, and stay as they are.
    if output.voice == "built_in" and composition.may_be_reworded:
        turn.directions[output.id] = Direction(
            memory.id, composition.gist, composition.cues, composition.examples, feelings_now(turn).arousal
        )


def reword(turn: Turn, message: Reworded) -> None:
    """Wording only: nothing that was decided, felt or counted depends on it."""
    if memory := turn.memory.held(message.line):
        update(turn.memory, replace(memory, account=replace(memory.account, text=message.words)))
