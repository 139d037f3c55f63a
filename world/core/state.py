"""The records that belong to a world rather than to one NPC."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import Field, JsonValue

from townsfolk.actors.model.companion_definition import Chapter
from townsfolk.actors.model.companion_views import Recollection, Scene
from townsfolk.actors.model.definition import NpcSpec, RuleOverrides
from townsfolk.actors.model.feed import MessageOutput, ReplyOutput
from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.messages import Answer, Aside, Cue, Reread
from townsfolk.actors.model.npc import Direction
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.things import Description
from townsfolk.actors.model.views import AsideView, Reply
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.records import Filing, Record, Records
from townsfolk.memory.base.units import Model, fingerprint
from townsfolk.memory.base.values import immutable
from townsfolk.memory.base.words import openings
from townsfolk.memory.model.memories import SPEECH, Mode, Party, PartyType
from townsfolk.world.api.requests import EntitySpec, EventSpec, PlayerSpec, Rename

WRITING = "writing"


@immutable
class Setup(Record):
    shelf: ClassVar[str] = "setup"

    seed: int
    start: int
    timezone: str
    language: Language
    rules: RuleOverrides

    def filing(self) -> Filing:
        return Filing("")


@immutable
class Progress(Record):
    shelf: ClassVar[str] = "progress"

    now: int
    rate: float = 0.0
    inputs: int = 0
    events: int = 0
    """Counted apart from other inputs, so that memories do not depend on how the clock was moved."""
    has_meetings: bool = False
    """Whether NPCs have met or acted, which makes memories as an event does."""
    replay_from: int = 0
    """The last input that a replay cannot redo, since an erasure or today's definitions changed the past."""
    pruned_to: int = 0
    """The last input that retention has taken out of the journal."""

    def filing(self) -> Filing:
        return Filing("")


DESCRIBED = "/described"
"""What things are filed under, apart from the many entities that are only a name. No id holds a slash."""


def filed_name(name: str) -> str | None:
    """What a player is filed under, so that a line's words can be looked up."""
    return next(iter(openings(name)), None)


@immutable
class Member(Record):
    """An NPC, a player or an entity. They share one set of ids."""

    shelf: ClassVar[str] = "member"
    hot: ClassVar[bool] = True

    id: str
    type: PartyType
    name: str
    faction: str | None = None
    minor: bool = False
    memory_mode: Mode | None = None
    died_at: int | None = None
    retired: bool = False
    description: Description | None = None
    place: str | None = None
    """A player's."""

    def filing(self) -> Filing:
        called = filed_name(self.name) if self.type == "player" else None
        return Filing(self.id, DESCRIBED if self.description else called, self.type)

    @property
    def is_living_npc(self) -> bool:
        """A retired one is as still as the dead."""
        return self.type == "npc" and self.died_at is None and not self.retired

    @property
    def party(self) -> Party:
        return Party(self.id, self.name, self.type, self.faction)


@immutable
class FormerName(Record):
    shelf: ClassVar[str] = "former_name"

    party: Party

    def filing(self) -> Filing:
        return Filing(f"{self.party.id}/{self.party.name}", self.party.id)


@immutable
class Departed(Record):
    """The NPC that last had an id, and was deleted."""

    shelf: ClassVar[str] = "departed"

    party: Party
    lives: int
    """How many have had it."""

    def filing(self) -> Filing:
        return Filing(self.party.id)


@immutable
class Definition(Record):
    shelf: ClassVar[str] = "definition"

    id: str
    spec: NpcSpec

    def filing(self) -> Filing:
        return Filing(self.id)


@immutable
class Template(Record):
    shelf: ClassVar[str] = "template"

    id: str
    spec: NpcSpec

    def filing(self) -> Filing:
        return Filing(self.id)


@immutable
class ErasedEvent(Record):
    """A fingerprint of its id, so that a late retry cannot bring it back."""

    shelf: ClassVar[str] = "erased_event"

    mark: str

    def filing(self) -> Filing:
        return Filing(self.mark)


@immutable
class Listing(Record):
    """An NPC's entry under a faction or a place where it can be, or a player's where they are."""

    shelf: ClassVar[str] = "listing"

    npc: str
    type: str
    name: str

    def filing(self) -> Filing:
        return Filing(f"{self.npc}/{self.type}/{self.name}", self.name, self.type)


@immutable
class Input(Record):
    """One entry of the journal: what was asked, and what slow work made of it."""

    shelf: ClassVar[str] = "input"

    number: int
    at: int
    """The clock when it was applied."""
    type: str
    id: str | None
    request: dict[str, JsonValue]
    path: tuple[str, ...] = ()
    """The ids that the request was addressed to."""
    until: int | None = None
    """For an advance, where it takes the clock."""
    reading: Reading | None = None
    cues: tuple[Cue, ...] = ()
    answer: Answer | None = None
    lines: tuple[Reread, ...] = ()
    reply: Reply | None = None
    aside: Aside | None = None
    aside_said: AsideView | None = None
    own: bool = False
    """An NPC brought it about, so a replay does not redo it. Its number is that of the input before."""
    trimmed: bool = False
    """An erasure cut someone out of the request, so a true repeat of it differs."""
    overtook: int = 0
    """For a line that went first, the letters of that moment that were still to be delivered."""

    def filing(self) -> Filing:
        key = f"#{self.number}" if self.id is None else self.key_for(self.type, self.id)
        return Filing(key, tag=self.type, turn=self.number)

    @staticmethod
    def key_for(type: str, id: str) -> str:
        return f"{type}/{id}"


@immutable
class Unvoiced(Record):
    """Words of an NPC's that the feed waits for, while a language model rewords them."""

    shelf: ClassVar[str] = "unvoiced"

    output: Annotated[ReplyOutput | MessageOutput, Field(discriminator="type")]
    direction: Direction
    number: int

    def filing(self) -> Filing:
        return Filing(self.output.id, self.output.player, turn=self.number)


@immutable
class SideStory(Record):
    """It is stored after each chapter, and so goes on from there after a restart."""

    shelf: ClassVar[str] = "side_story"
    npc: str
    id: str
    outline: str
    player: str
    title: str
    at: int
    number: int
    chapters: tuple[Chapter, ...]
    for_a_minor: bool
    done: int = 0
    scenes: tuple[Scene, ...] = ()
    plan: tuple[Recollection | None, ...] = ()
    """For each chapter. It is made with the first."""

    def filing(self) -> Filing:
        tag = None if self.is_ready else WRITING
        return Filing(self.key_for(self.npc, self.id), self.player, tag, self.at, self.number)

    @staticmethod
    def key_for(npc: str, story: str) -> str:
        return f"{npc}/{story}"

    @property
    def is_ready(self) -> bool:
        return self.done == len(self.chapters)


JOBS = (Unvoiced, SideStory)
"""The records that a background worker waits for."""


@immutable
class SetAside(Record):
    """A message on which an NPC failed twice."""

    shelf: ClassVar[str] = "set_aside"

    npc: str
    at: int
    message: str
    event: str | None
    content: str
    """The message as JSON, so that nothing of it is lost."""
    error: str

    def filing(self) -> Filing:
        return Filing(fingerprint(self.npc, self.at, self.content), at=self.at)


def progress_in(records: Records) -> Progress:
    progress = records.get(Progress, "")
    assert progress, "a world is created with its clock"
    return progress


def event_input(records: Records, event: str) -> Input | None:
    return records.get(Input, Input.key_for("event", event))


def events_among(records: Records, events: Iterable[str]) -> set[str]:
    """Those that are in the journal."""
    by_key = {Input.key_for("event", event): event for event in events}
    return {by_key[key] for key in records.among(Input, list(by_key))}


def event_as_sent(records: Records, event: str) -> EventSpec | None:
    entry = event_input(records, event)
    return EventSpec.model_validate(entry.request) if entry else None


def event_as_heard(records: Records, event: str) -> EventSpec | None:
    """A line to a group has the NPC that answered it for its target."""
    entry, sent = event_input(records, event), event_as_sent(records, event)
    return sent.model_copy(update={"target": sent.target or hearer_of(entry)}) if entry and sent else None


def hearer_of(entry: Input) -> str | None:
    """The target of an event; for a line to a group, the NPC that answered it."""
    is_to_a_group = entry.reply is not None and entry.request.get("kind") == SPEECH
    return id_in(entry.request.get("target")) or (entry.reply.npc if entry.reply and is_to_a_group else None)


def id_in(role: object) -> str | None:
    """A role as the journal holds it: an id, or an introduction."""
    who = role.get("id") if isinstance(role, dict) else role
    return who if isinstance(who, str) else None


def as_sent(calendar: Calendar, request: Model) -> dict[str, Any]:
    """A request's content, the same however its times and defaults were spelled."""
    # In a partial update, a null that was sent differs from a field that was left out.
    partial = isinstance(request, PlayerSpec | EntitySpec | Rename)
    fields = request.model_dump(
        mode="json", exclude_defaults=not partial, exclude_unset=partial, exclude={"generation"}
    )
    times = {name: getattr(request, name) for name in ("at", "due", "to", "at_least") if name in fields}
    return fields | {name: calendar.iso(calendar.moment(time)) for name, time in times.items()}
