"""What callers send."""

from datetime import date, datetime, timedelta
from typing import Annotated, Literal, Self
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    StrictBool,
    Tag,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from townsfolk.actors.model.conditions import AnyOf
from townsfolk.actors.model.definition import NpcSpec, RuleOverrides, TieSpec
from townsfolk.actors.model.feed import OutputType
from townsfolk.actors.model.fields import Caption, Id, Language, Name, Points, Text
from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.reading import LABELS, MOST_FACTS, FactValue, Label, Reading, ShownFact
from townsfolk.actors.model.rules import TimeLabels, Tokens
from townsfolk.memory.base.engine_json import WHOLE
from townsfolk.memory.base.sentences import PIECE
from townsfolk.memory.base.units import Duration, Model, Period, Unit
from townsfolk.memory.model.lore import Holding
from townsfolk.memory.model.memories import Mode, Privacy, Tier
from townsfolk.memory.model.settings import Stages
from townsfolk.world.api.errors import Fault, suggestion
from townsfolk.world.api.faults import FAULTS_SHOWN, faults_of

LARGEST_BATCH = 1000
MOST_WITNESSES = 1000
FIRST_YEAR, LAST_YEAR = 2, 8999
FASTEST_RATE = 100_000
LONGEST_WAIT = 60
MOST_HITS = 100
MOST_ERASED = 100
MOST_KEY_TESTS = 10
MOST_LORE_KEYS = 100
MOST_EXAMPLES = 2000


def parse_time(value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(value.isoformat() if isinstance(value, date) else value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError("This is not a time. Write it in ISO 8601, like 2026-03-02T09:00:00.") from None
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ValueError(f"This year is out of range. Use one from {FIRST_YEAR} to {LAST_YEAR}.")
    return moment


def _parse_deadline(value: object) -> datetime:
    moment = parse_time(value)
    is_whole_day = not isinstance(value, datetime) and len(str(value)) <= len("2026-03-02")
    # Where the day's last hour comes twice, the second.
    return (moment + timedelta(days=1, milliseconds=-1)).replace(fold=1) if is_whole_day else moment


def _check_zone(name: str) -> str:
    if name not in (zones := available_timezones() - {"localtime"}):
        raise ValueError(
            "There is no such time zone." + (suggestion(name, zones) or " Use a name like Asia/Shanghai.")
        )
    return name


_TEXT_OR_OBJECT = Discriminator(lambda value: "[object]" if isinstance(value, dict | Model) else "[text]")

Time = Annotated[datetime, BeforeValidator(parse_time)]
Limit = Annotated[int, Field(ge=1, le=LARGEST_BATCH)]
Cursor = Annotated[str, Field(max_length=1000)]


class Write(Model):
    generation: Annotated[int, Field(ge=0, strict=True), WHOLE] | None = None
    """If given, the write is refused with 409 when a save has been loaded since."""


class WorldSpec(Write):
    """What is left out stays as it is. The first three cannot change once there are events."""

    seed: Annotated[int, Field(ge=-(2**63), lt=2**63, strict=True), WHOLE] | None = None
    start: Time | None = None
    """By default, the real time at which the world is created."""
    timezone: Annotated[Name, AfterValidator(_check_zone)] | None = None
    language: Language | None = None
    rules: RuleOverrides | None = None
    """Replaces the world's overrides of the default rules."""


class ClockSpec(Write):
    rate: Annotated[float, Field(ge=0, le=FASTEST_RATE, strict=True)]
    """World seconds in a real second. At 0 the clock moves only when told."""


class Advance(Write):
    by: Duration | None = None
    to: Time | None = None
    at_least: Time | None = None
    """Like `to`, but a clock that is past it stays where it is."""
    id: Id | None = None
    """Makes a retry safe: the clock moves once."""

    @model_validator(mode="after")
    def _says_how_far(self) -> Self:
        if sum(each is not None for each in (self.by, self.to, self.at_least)) != 1:
            raise ValueError("Give either `by` (like 6h), `to` or `at_least` (a time), and only one.")
        return self


class PutNpc(NpcSpec, Write):
    name: Caption


class NamedNpc(NpcSpec):
    id: Id


class NpcBatch(Write):
    npcs: Annotated[tuple[NamedNpc, ...], Field(max_length=LARGEST_BATCH)]


class Rename(Write):
    """What is left out stays as it is."""

    name: Caption | SkipJsonSchema[None] = None
    place: Caption | None = None
    """Where it is when its schedule names no other place. Null is nowhere."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.changes:
            raise ValueError("This changes nothing. Give `name` or `place`.")
        return self

    @property
    def changes(self) -> dict[str, str | None]:
        return self.model_dump(exclude_unset=True, include={"name", "place"} if self.name else {"place"})


class Recast(Write):
    type: Literal["npc", "entity"]


class Spawn(NpcSpec):
    """What is given here is laid over the template, at any depth. A list replaces the template's."""

    id: Id
    name: Caption | None = None  # type: ignore[assignment]


class SpawnBatch(Write):
    npcs: Annotated[tuple[Spawn, ...], Field(max_length=LARGEST_BATCH)]


class PutTie(TieSpec, Write):
    pass


class NamedTie(TieSpec):
    npc: Id
    """Who holds the tie."""
    to: Id


class TieBatch(Write):
    ties: Annotated[tuple[NamedTie, ...], Field(max_length=LARGEST_BATCH)]
    replace: StrictBool = False
    """Whether ties that are there already change too, whatever life has made of them."""


class PlayerSpec(Write):
    """What is left out stays as it is."""

    name: Caption | None = None
    faction: Caption | None = None
    place: Caption | None = None
    """Where they are, to see NPCs' deeds and hear their talk. Null is nowhere."""
    minor: StrictBool | None = None
    memory_mode: Mode | None = None
    """Beats the world's. Null goes back to the world's."""


class EntitySpec(Write):
    """What is left out stays as it is."""

    name: Caption | None = None
    faction: Caption | None = None
    description: Text | None = None
    """What the world's NPCs can say of it."""
    facts: Annotated[dict[Name, FactValue], Field(max_length=MOST_FACTS)] | None = None
    """Such as {"price": "40 gold"}. They replace all that it had."""
    known_to: AnyOf[Name] | None = None
    """The NPCs, factions and places that know of it. By default everyone does."""


class BondSpec(Write):
    """What is left out stays as it is."""

    trust: Points | None = None
    affection: Points | None = None
    familiarity: Points | None = None


class Introduction(Model):
    id: Id
    name: Caption | None = None
    type: Literal["player", "entity"]


class Audience(Model):
    place: Caption | None = None
    faction: Caption | None = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.place is None) == (self.faction is None):
            raise ValueError("Give either `place` or `faction`, and not both.")
        return self


Role = Annotated[Annotated[Id, Tag("[text]")] | Annotated[Introduction, Tag("[object]")], _TEXT_OR_OBJECT]
NamedAudience = Annotated[
    Annotated[Caption, Tag("[text]")] | Annotated[Audience, Tag("[object]")], _TEXT_OR_OBJECT
]


class EventSpec(Model):
    id: Id
    kind: Id
    actor: Role | None = None
    """Who did it. An unknown id becomes a player."""
    target: Role | None = None
    witnesses: Annotated[tuple[Id, ...], Field(max_length=MOST_WITNESSES)] = ()
    audience: NamedAudience | None = None
    """`everyone`, or the NPCs at a place or of a faction."""
    text: Text | None = None
    """May hold {actor} and {target}. For `say`, the words spoken."""
    object: Caption | None = None
    place: Caption | None = None
    at: Time | None = None
    intensity: Unit = USUAL_INTENSITY
    privacy: Privacy | None = None
    cause: Id | None = None
    due: Annotated[datetime, BeforeValidator(_parse_deadline)] | None = None
    """A date alone means the end of that day."""
    promise: Id | None = None
    """The id of the event that made the promise which this one settles."""
    facts: Annotated[tuple[ShownFact, ...], Field(max_length=MOST_FACTS)] = ()
    """What everyone who learns of the event learns with it."""
    unnoticed: StrictBool = False
    """The target does not perceive it. Witnesses do."""
    reply: StrictBool = False
    """Asks for an answer to a line, or for a bark at a deed."""
    reading: Reading | None = None


def id_of(role: Role | None) -> str | None:
    return role.id if isinstance(role, Introduction) else role


class Malformed(EventSpec):
    """Holds the place of an event that could not be read, in a partial batch."""

    faults: tuple[Fault, ...]


def _or_malformed(given: object, read: ValidatorFunctionWrapHandler, batch: ValidationInfo) -> object:
    try:
        return read(given)
    except ValidationError as error:
        if not batch.data.get("partial"):
            raise
        faults = tuple(faults_of(error.errors()[:FAULTS_SHOWN], EventSpec))
        has_id = not any(fault.location == ("id",) for fault in faults)
        its_id = given.get("id", "") if isinstance(given, dict) and has_id else ""
        return Malformed.model_construct(id=its_id, kind="", faults=faults)


class EventBatch(Write):
    partial: StrictBool = False
    """Apply the good events, and answer each bad one as `rejected`."""
    events: Annotated[
        tuple[Annotated[EventSpec, WrapValidator(_or_malformed)], ...], Field(max_length=LARGEST_BATCH)
    ]


class Talk(Write):
    id: Id
    player: Id
    text: Text
    reading: Reading | None = None


class GroupTalk(Talk):
    """A line that the right one of its hearers answers."""

    place: Caption | None = None
    """The NPCs who are there hear it."""
    npcs: Annotated[tuple[Id, ...], Field(max_length=MOST_WITNESSES)] = ()

    @model_validator(mode="after")
    def _has_hearers(self) -> Self:
        if not (self.place or self.npcs):
            raise ValueError("Nobody would hear this. Give `place`, `npcs` or both.")
        return self


class StepAnswer(Write):
    allow: StrictBool
    retry_in: Period | None = None
    """With a refusal: the NPC may ask again after this long. Left out, it gives the step up."""
    id: Id | None = None
    """Makes a retry safe."""

    @model_validator(mode="after")
    def _retries_only_a_refusal(self) -> Self:
        if self.allow and self.retry_in:
            raise ValueError("`retry_in` goes with `allow: false`. Remove one.")
        return self


class Recall(Model):
    query: Text
    k: Annotated[int, Field(ge=1, le=MOST_HITS, strict=True), WHOLE] = 8
    mode: Mode | None = None
    """By default the player's, then the rules'."""
    player: Id | None = None
    """Only what this player may hear of."""
    all: StrictBool = False
    stages: Stages | None = None
    """Those named here are switched on or off for this recall. The rest stay as the rules have them."""
    explain: StrictBool = False
    only_matches: StrictBool = False
    """Leave out weak matches, and what comes only by standing beside a match or being linked to one."""

    @model_validator(mode="after")
    def _says_for_whom(self) -> Self:
        if (self.player is not None) == self.all:
            raise ValueError(
                "Give either `player` (only what that player may hear of) or `all: true`, and not both."
            )
        return self


class BriefRequest(Model):
    player: Id
    text: Text | None = None
    """What the player is about to say. Left out, the brief is for their latest line of this visit."""
    budget: Tokens | None = None
    """By default the rules' `brief.budget`."""
    mode: Mode | None = None
    time_labels: TimeLabels | None = None


class Reindex(Write):
    model: Name | None = None
    """A sentence-transformers model's name, or a folder on the server."""
    back: StrictBool = False
    """Go back to the model before the last switch."""
    sample: Annotated[int, Field(ge=1, le=LARGEST_BATCH, strict=True), WHOLE] | None = None
    """Only try the model on this many NPCs, and compare. Nothing is switched."""

    @model_validator(mode="after")
    def _names_one_model(self) -> Self:
        if (self.model is not None) == self.back:
            raise ValueError("Give either `model` or `back`, and not both.")
        return self


class FactSpec(Write):
    value: FactValue
    privacy: Privacy = "confided"
    """Unless it is `open`, only the player whom it is about is ever told."""


class KeyTestSpec(Model):
    holds: Holding
    keys: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MOST_LORE_KEYS)]


class LoreSpec(Write):
    """Given to the whole world, unless it names a faction or one NPC."""

    text: Text
    keys: Annotated[tuple[Name, ...], Field(max_length=MOST_LORE_KEYS)] = ()
    """Whole words or phrases that always bring it up."""
    only_if: Annotated[tuple[KeyTestSpec, ...], Field(max_length=MOST_KEY_TESTS)] = ()
    """A line that fails one of these does not bring it up, by its keys or by meaning."""
    faction: Name | None = None
    npc: Id | None = None
    privacy: Privacy = "open"
    """Unless it is `open`, no player is told."""

    @model_validator(mode="after")
    def _has_one_holder(self) -> Self:
        if self.faction and self.npc:
            raise ValueError("Give `faction` or `npc`, and not both.")
        return self


class MemoryEdit(Write):
    """What is left out stays as it is."""

    locked: StrictBool | None = None
    text: Text | None = None
    """The whole memory anew, which may hold {actor} and {target}. For speech, the words."""
    who: Id | None = None
    whom: Id | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if (self.locked, self.text, self.who, self.whom) == (None,) * 4:
            raise ValueError("This changes nothing. Give `locked`, `text`, `who` or `whom`.")
        return self


class Rederivation(Write):
    token: Id | None = None
    """Left out, nothing changes and the answer is a preview. Send the preview's token to apply it."""


class Load(Write):
    keep_definitions: StrictBool = False
    """Today's rules, language, lore, examples, things, NPCs and sketches stay; only the lives go back."""


class Fork(Write):
    world: Id
    """The id of the new world."""


class Erasure(Write):
    players: Annotated[tuple[Id, ...], Field(min_length=1, max_length=MOST_ERASED)]


class Texts(Model):
    texts: Annotated[tuple[Text, ...], Field(max_length=LARGEST_BATCH)]


class TextsInWorld(Texts):
    npc: Id | None = None
    """The hearer, whose wants, fears and people they may touch."""


class ExampleSpec(Model):
    text: Annotated[Text, Field(max_length=PIECE)]
    labels: Annotated[tuple[Label, ...], Field(max_length=len(LABELS))]
    """All that the line does. None at all teaches that it is a plain remark."""


class ExampleBatch(Write):
    examples: Annotated[tuple[ExampleSpec, ...], Field(max_length=MOST_EXAMPLES)]


class Paging(Model):
    limit: Limit = 100
    after: Cursor | None = None


class OrderedPaging(Paging):
    order: Literal["oldest", "newest"] = "oldest"
    """Which come first."""


class EventFilter(OrderedPaging):
    kind: Id | None = None
    min_news: Annotated[float, Field(ge=0, le=1)] = 0
    """Only kinds that are at least this much worth retelling."""


class TranscriptFilter(OrderedPaging):
    player: Id | None = None


class MemoryFilter(OrderedPaging):
    tier: Literal[Tier, "all"] = "all"
    about: Id | None = None
    """Only memories in which this id is `who` or `whom`."""
    min_importance: Annotated[float, Field(ge=0, le=1)] = 0
    summaries: Literal["too", "only", "no"] = "too"
    """They are part of `long_term`."""


class FactFilter(Paging):
    about: Id | None = None


class NpcFilter(Paging):
    id: Annotated[tuple[Id, ...], Field(max_length=LARGEST_BATCH)] = ()
    """Only these. Repeat it for several."""
    place: Caption | None = None
    """Only those who are there now."""
    faction: Caption | None = None


class OpinionFilter(NpcFilter):
    known: bool = False
    """Only those who have met the player or heard of them."""


class MindQuery(Model):
    player: Id | None = None
    """Whose part of the agenda to show."""


class MindFilter(NpcFilter, MindQuery):
    pass


class WriteQuery(Model):
    """For a write whose body is a file, or that has none."""

    generation: Annotated[int, Field(ge=0)] | None = None


def _split_at_commas(types: object) -> object:
    return [part for each in types for part in str(each).split(",")] if isinstance(types, list) else types


def _check_feed_cursor(value: object, check: ValidatorFunctionWrapHandler) -> object:
    try:
        return check(value)
    except ValidationError:
        raise ValueError("Give the `next` of the last page, an item's `seq`, or `latest`.") from None


class StreamQuery(Model):
    after: Annotated[
        Annotated[int, Field(ge=0, lt=2**63)] | Literal["latest"], WrapValidator(_check_feed_cursor)
    ] = 0
    """`latest` starts from now. In a stream, the header Last-Event-ID beats it."""
    type: Annotated[tuple[OutputType, ...], BeforeValidator(_split_at_commas)] = ()
    """Only items of these types. Repeat it, or part them by commas."""
    npc: Annotated[tuple[Id, ...], Field(max_length=LARGEST_BATCH)] = ()
    """Only items of these NPCs. Repeat it for several."""
    player: Annotated[tuple[Id, ...], Field(max_length=LARGEST_BATCH)] = ()
    """Only items that are for or about these players. Repeat it for several."""


class FeedQuery(StreamQuery):
    limit: Limit = 100
    wait: Annotated[float, Field(ge=0, le=LONGEST_WAIT)] = 0
    """Seconds to wait when there is nothing new."""
