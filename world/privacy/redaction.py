"""What erasing a player does to each record and each item of the feed.

What is theirs goes. From what they only had a hand in, their part is cut. Numbers stay as they are.
"""

from typing import TypeVar, cast

from townsfolk.actors.companions.diary import Unwritten
from townsfolk.actors.companions.firsts import First
from townsfolk.actors.dialogue.understanding.lessons import Example
from townsfolk.actors.model.definition import Intent, NpcSpec
from townsfolk.actors.model.feed import (
    BondOutput,
    CareOutput,
    DeedOutput,
    ErasedOutput,
    ExchangeOutput,
    Output,
    PromiseOutput,
    QuestOutput,
    StageOutput,
    StepOutput,
    StoryOutput,
    SuspicionOutput,
    TieOutput,
)
from townsfolk.actors.model.messages import Event, FindLoss, GoOut, Hear, Met, PromiseDue, Tempted, TryStep
from townsfolk.actors.model.npc import Timer
from townsfolk.actors.model.plan_definition import without_steps_for
from townsfolk.actors.model.state.diary import Passage
from townsfolk.actors.model.state.feelings import Stir
from townsfolk.actors.model.state.steps import StepState
from townsfolk.actors.model.views import Reply, Speech
from townsfolk.actors.perception.habits import Habit
from townsfolk.actors.relationships.promises import Silence
from townsfolk.actors.society.disputes import Dispute
from townsfolk.actors.society.gossip import Tales
from townsfolk.actors.society.suspicion import Loss
from townsfolk.memory.base.records import Record
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.facts import ALIVE, Fact
from townsfolk.memory.model.lore import Lore
from townsfolk.memory.model.memories import Access, Account, Line, Memory, Reason
from townsfolk.world.core.state import Input, Listing, Member, SetAside, Unvoiced
from townsfolk.world.privacy.footprint import Footprint, fields_of, with_fields
from townsfolk.world.store.record_json import encode

T = TypeVar("T")


class Scrubber:
    def __init__(self, footprint: Footprint, blank: Reason) -> None:
        """`blank` takes the place of a reason that told of the player."""
        self._footprint = footprint
        self._player = footprint.player
        self._blank = blank

    def record(self, record: Record) -> Record | None:
        trimmed = None if self._is_theirs(record) else self._trimmed(record)
        return trimmed and self._scrubbed(trimmed)

    def output(self, output: Output) -> Output:
        match output:
            case BondOutput():
                is_theirs = output.toward == self._player
            case PromiseOutput():
                is_theirs = self._player in (output.promise.by, output.promise.to)
            case DeedOutput() | StepOutput() if output.target == self._player:
                is_theirs = True
            case SuspicionOutput():
                is_theirs = output.suspect == self._player or output.cause in self._footprint.events
            case ExchangeOutput():
                is_theirs = not self._footprint.events.isdisjoint(output.told) or any(
                    self._footprint.is_named_in(line.text) for line in output.lines
                )
            case StageOutput() | StoryOutput() | CareOutput() | QuestOutput():
                is_theirs = output.player == self._player
            case TieOutput():
                is_theirs = output.to == self._player
            case _:
                is_theirs = isinstance(output, Speech) and self._speaks_of_them(output)
        return ErasedOutput(seq=output.seq, at=output.at, npc=None) if is_theirs else self._scrubbed(output)

    def _is_theirs(self, record: Record) -> bool:
        player, footprint = self._player, self._footprint
        account = getattr(record, "account", None)
        if isinstance(account, Account) and (
            footprint.is_in(account) or getattr(record, "event", None) in footprint.unsigned
        ):
            return True
        match record:
            case Listing():
                return record.npc == player
            case Loss():
                return record.cause in footprint.events
            case Lore() | Example():
                return False
            case Passage() | First():
                return self._is_theirs(record.memory)
            case Member():
                return record.id == player
            case Input():
                return record.type == "event" and record.id in footprint.events
            case Memory() | Line() if _is_voiced(record):
                return player in record.access.players or footprint.is_named_in(record.account.text or "")
            case Habit():
                return player in record.key.split("/")[-2:]
            case Timer():
                return self._concerns_them(record)
            case Dispute():
                return any(footprint.is_in(each.account) for each in (record.believed, *record.rivals))
            case Unvoiced():
                return self._speaks_of_them(record.output)
            case SetAside():
                return record.event in footprint.events or encode(player) in record.content
        return record.filing().subject == player

    def _concerns_them(self, timer: Timer) -> bool:
        match message := timer.message:
            case Hear():
                return self._tells_of_them(message.story)
            case Met():
                return False
            case FindLoss():
                return message.cause in self._footprint.events
            case PromiseDue() | Tempted():
                return message.promise in self._footprint.events
        return getattr(message, "player", None) == self._player

    def _tells_of_them(self, story: Event) -> bool:
        return story.id in self._footprint.events or self._footprint.is_in(story.account)

    def _speaks_of_them(self, speech: Speech) -> bool:
        footprint = self._footprint
        return (
            getattr(speech, "player", None) == self._player
            or any(
                self._player in (hit.who, hit.whom) or hit.event in footprint.events
                for hit in speech.recalled
            )
            or any(footprint.is_named_in(line.text) for line in speech.lines)
        )

    def _trimmed(self, record: Record) -> Record | None:
        footprint = self._footprint
        match record:
            case Memory() if record.digest:
                tallies = tuple(
                    replace(
                        each, things=tuple(one for one in each.things if not footprint.is_named_in(one[0]))
                    )
                    for each in record.digest.tallies
                    if not footprint.is_in(each.account)
                )
                samples = tuple(each for each in record.digest.samples if each not in footprint.events)
                digest = replace(record.digest, tallies=tallies, samples=samples)
                account = replace(record.account, text=digest.details)
                return replace(record, digest=digest, account=account) if tallies else None
            case Memory() | Line() if record.cause in footprint.events:
                return replace(record, cause=None)
            case Fact():
                # Whom they killed stays dead.
                history = tuple(
                    replace(each, event=None) if each.event in footprint.events else each
                    for each in record.history
                    if each.event not in footprint.events or record.key == ALIVE
                )
                return replace(record, history=history) if history else None
            case Passage() if record.words and footprint.is_named_in(record.words):
                return replace(record, words=None)
            case Unwritten():
                return replace(
                    record,
                    from_earlier=tuple(each for each in record.from_earlier if each not in footprint.events),
                )
            case Tales():
                return Tales(tuple(each for each in record.tales if not self._tells_of_them(each.story)))
            case Loss() if record.suspect == self._player:
                return replace(record, suspect=None, cost=(0.0, 0.0), accuser=None)
            case Loss() if record.accuser == self._player:
                return replace(record, accuser=None)
            case StepState():
                was_theirs = record.target == self._player
                return replace(
                    record,
                    status="waiting" if was_theirs else record.status,
                    target=None if was_theirs else record.target,
                    event=None if record.event in footprint.events else record.event,
                )
            case Input():
                return self._trimmed_input(record)
        return record

    def _trimmed_input(self, entry: Input) -> Input | None:
        """Replay starts afresh, so the journal is needed only to tell a repeated id."""
        if entry.id is None:
            return None
        request = dict(entry.request)
        for name in ("witnesses", "facts"):
            if isinstance(listed := request.pop(name, None), list) and (
                others := [
                    each
                    for each in listed
                    if (each.get("about") if isinstance(each, dict) else each) != self._player
                ]
            ):
                request[name] = others
        if request.get("cause") in self._footprint.events:
            del request["cause"]
        reply: Reply | None = entry.reply
        if reply and self._speaks_of_them(reply):
            player = "" if reply.player == self._player else reply.player
            reply = reply.model_copy(
                update={"player": player, "lines": (), "recalled": (), "reasons": (self._blank,)}
            )
        trimmed = entry.trimmed or request != entry.request
        said = None if entry.aside_said and self._speaks_of_them(entry.aside_said) else entry.aside_said
        return replace(
            entry, request=request, answer=None, reply=reply, aside=None, aside_said=said, trimmed=trimmed
        )

    def _scrubbed(self, value: T) -> T:
        """Their traces in the small parts that many records share."""
        if isinstance(value, tuple):
            return cast("T", tuple(map(self._scrubbed, value)))
        if isinstance(value, Reason):
            tells = value.event in self._footprint.events or self._footprint.is_named_in(value.text)
            return cast("T", self._blank) if tells else value
        parts = {name: self._scrubbed(each) for name, each in fields_of(value).items()}
        return with_fields(value, parts | self._cut_from(value))

    def _cut_from(self, value: object) -> dict[str, object]:
        def others(people: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(each for each in people if each != self._player)

        match value:
            case Access():
                return {"players": others(value.players), "only": value.only and others(value.only)}
            case Stir() if value.by == self._player:
                return {"by": None}
            case Event():
                return {
                    "claims": tuple(each for each in value.claims if each.about != self._player),
                    "cause": None if value.cause in self._footprint.events else value.cause,
                }
            case GoOut():
                return {"hoped_for": others(value.hoped_for)}
            case Met():
                is_of_them = value.told is not None and self._tells_of_them(value.told.story)
                return {
                    "players": others(value.players),
                    "told": None if is_of_them else self._scrubbed(value.told),
                }
            case TryStep():
                return {"people": others(value.people)}
            case Memory():
                return {"hushed_by": others(value.hushed_by)}
            case Silence():
                return {"events": tuple(each for each in value.events if each not in self._footprint.events)}
            case DeedOutput():
                return {"witnesses": others(value.witnesses)}
            case ExchangeOutput():
                return {"players": others(value.players)}
            case NpcSpec():
                return {"ties": {to: tie for to, tie in value.ties.items() if to != self._player}}
            case Intent():
                return {"plans": without_steps_for(value.plans, self._player)}
        return {}


def _is_voiced(record: Memory | Line) -> bool:
    """The NPC's own words, which may repeat anything that it knew."""
    return record.voiced if isinstance(record, Line) else record.has_line and not record.gist
