"""What callers get back, beside the views of an NPC's mind."""

from typing import Annotated, Generic, Literal, Self, TypeVar

from pydantic import ConfigDict, Field

from townsfolk.actors.model.definition import NpcSpec, RuleOverrides, TieSpec
from townsfolk.actors.model.feed import Output
from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.reading import Label, Reading
from townsfolk.actors.model.views import AsideView, Hit, MemoryView, MindView, Reply
from townsfolk.memory.base.units import Model
from townsfolk.memory.model.facts import Value
from townsfolk.memory.model.lore import Holding
from townsfolk.memory.model.memories import Mode, Privacy
from townsfolk.world.api.errors import Fault

T = TypeVar("T")


class Page(Model, Generic[T]):
    # Each Page[...] would search the whole stack for a source that it lacks, which slows every start.
    # So fields here and in subclasses are described by `Field`, not by docstrings.
    model_config = ConfigDict(use_attribute_docstrings=False)

    items: tuple[T, ...]
    next: str | None = Field(description="Pass it as `after` for more. Null at the end.")


class Feed(Model):
    items: tuple[Output, ...]
    next: str


class WorldView(Model):
    id: str
    seed: int
    start: str
    timezone: str
    language: Language
    rules: RuleOverrides
    generation: int
    now: str


class ClockView(Model):
    now: str
    rate: float


Warnings = Annotated[tuple[str, ...], Field(exclude_if=lambda warnings: not warnings)]
"""What was accepted, but is likely a slip."""


class NpcView(NpcSpec):
    """The definition, with its ties as they are today."""

    id: str
    ties: dict[str, TieSpec]
    alive: bool
    retired: bool = False
    warnings: Warnings = ()


class NamedMind(MindView):
    id: str


class Opinion(Model):
    """One NPC's, of a player."""

    npc: str
    name: str
    known: bool
    """False for a stranger, who has the starting values."""
    trust: float
    affection: float
    familiarity: float


class TemplateView(NpcSpec):
    id: str
    warnings: Warnings = ()


class Spawned(Model):
    created: int
    existing: int
    """Those with an id that an NPC has already. They stay as they are."""


class Erased(Model):
    players: tuple[str, ...]
    """Those of whom there was anything to erase."""


class Count(Model):
    count: int
    warnings: Warnings = ()


class TieCounts(Model):
    added: int
    changed: int
    kept: int
    """Those that were there already, and stay as they were."""


class PlayerView(Model):
    id: str
    name: str
    faction: str | None
    place: str | None = None
    minor: bool
    memory_mode: Mode | None


class EntityView(Model):
    id: str
    name: str
    faction: str | None
    description: str | None = None
    facts: dict[str, Value] = Field(default={})
    known_to: tuple[str, ...] = ()


class FieldProblem(Model):
    field: str
    message: str
    """What is wrong, and the cure."""

    @classmethod
    def of(cls, fault: Fault) -> Self:
        return cls(field=fault.field or "body", message=fault.message)


class EventResult(Model):
    id: str
    """Empty for a rejected event that had no usable one."""
    status: Literal["applied", "duplicate", "rejected"]
    """`rejected` comes only in a `partial` batch."""
    errors: Annotated[tuple[FieldProblem, ...], Field(exclude_if=lambda errors: not errors)] = ()
    reply: Annotated[Reply | None, Field(exclude_if=lambda reply: reply is None)] = None
    """For an event that asked for one, if any NPC was there to give it."""
    aside: Annotated[AsideView | None, Field(exclude_if=lambda aside: aside is None)] = None
    """A word that another NPC put in."""


class EventResults(Model):
    now: str
    results: tuple[EventResult, ...]


class StageLeader(Model):
    id: str
    event: str | None
    text: str
    score: float


class RecallStageView(Model):
    stage: str
    matches: int
    """How many there were after it."""
    best: tuple[StageLeader, ...]
    added: dict[str, float]
    """What it added to the score of each of the final hits, by id."""


class StretchView(Model):
    words: str
    start: str
    end: str


class Explanation(Model):
    topic: str
    """What was searched for: the query without its names, time words and "do you remember"."""
    names: tuple[str, ...]
    time: StretchView | None
    stages: tuple[RecallStageView, ...]
    """Those that are switched on, in order."""


class Recalled(Model):
    items: tuple[Hit, ...]
    pending: int
    """Memories and lines that still lack a vector, and so were searched by their words alone."""
    explain: Annotated[Explanation | None, Field(exclude_if=lambda explain: explain is None)] = None


class Fitness(Model):
    """How an embedder does in one language."""

    probes_found: float
    """Share of 20 built-in questions for which it finds the answer that is put in other words."""
    thresholds: dict[str, float]
    """The world's similarity thresholds, on this model's own scale."""


class Difference(Model):
    npc: str
    query: str
    old: tuple[str, ...]
    new: tuple[str, ...]


class Trial(Model):
    npcs: tuple[str, ...]
    queries: int
    agreement: float | None
    """Share of the best hits that both models bring up. Null without queries."""
    differences: tuple[Difference, ...]
    """Where they agree least."""


class ReindexView(Model):
    model: str
    status: Literal["loading", "building", "comparing", "tried", "switched", "stopped", "failed"]
    done: int = 0
    total: int = 0
    reused: int = 0
    """Vectors that were there already, from an earlier run."""
    error: str | None = None
    old: dict[Language, Fitness] | None = None
    """Only in a trial."""
    new: dict[Language, Fitness] | None = None
    trial: Trial | None = None

    @property
    def is_running(self) -> bool:
        return self.status in ("loading", "building", "comparing")


class IndexView(Model):
    model: str
    previous_model: str | None
    reindex: ReindexView | None
    """The latest since the server started."""
    has_reader: bool = False
    """Whether a reader of speech was trained for the model."""


class ExampleView(Model):
    id: str
    text: str
    labels: tuple[Label, ...]


class ExamplesTaught(Model):
    added: int
    changed: int
    same: int


class KeyTestView(Model):
    holds: Holding
    keys: tuple[str, ...]


class LoreView(Model):
    id: str
    text: str
    keys: tuple[str, ...]
    faction: str | None
    npc: str | None
    privacy: Privacy
    only_if: tuple[KeyTestView, ...] = ()


class Rederived(Model):
    applied: bool
    token: str
    lines: int
    """How many were read."""
    added: tuple[MemoryView, ...]
    """What enters long-term memory."""
    removed: tuple[MemoryView, ...]
    """What leaves it. The words stay in the transcript."""


class Readings(Model):
    items: tuple[Reading, ...]


class SaveView(Model):
    slot: str
    now: str
    inputs: int
    """The number of the last input that it holds."""
    saved_at: str | None
    """In real time."""


class Loaded(Model):
    generation: int
    cursor: str
    """Read the feed after this for what happens from here on."""
    now: str


class SetAsideView(Model):
    npc: str
    at: str
    message: str
    event: str | None
    error: str


class EmbedderHealth(Model):
    model: str
    status: Literal["idle", "loading", "ready", "failed"]
    error: str | None
    has_reader: bool = False
    """Whether a reader of speech was trained for it. Without one, lines are read by their words alone."""


class VoiceHealth(Model):
    model: str
    error: str | None
    """Why the built-in voice spoke instead, if it did so last time."""
    answered: int
    failed: int
    refused: int = 0
    """Answers that narrated or strayed from the brief. They are no failures."""
    tokens_today: int


class Gauges(Model):
    """One world's metrics. The totals count from the server's start."""

    healthy: bool
    """1 unless its store or one of its workers is failing."""
    npcs_awake: int
    """NPCs that are awake."""
    inputs_waiting: int
    """Inputs that wait for the writer."""
    feed_listeners: int
    """Long-polls and streams that wait on the feed."""
    feed_seq: int
    """The number of the feed's last item."""
    generation: int
    """Saves that have been loaded."""
    events_total: int
    """Events applied."""
    commits_total: int
    """Commits stored."""
    failed_commits_total: int
    """Steps that failed, and stored nothing."""


class WorldHealth(Model):
    store_error: str | None
    worker_errors: dict[str, str]
    embedder: EmbedderHealth
    npcs_awake: int
    inputs_waiting: int
    set_aside: int
    latest_set_aside: tuple[SetAsideView, ...]


class Health(Model):
    status: Literal["ok", "degraded", "failing"]
    """`degraded`: events are taken, but a message was set aside, or a model or another server failed."""
    embedder: EmbedderHealth | None
    """The one that new worlds get."""
    reranker_error: str | None = None
    lease_error: str | None = None
    peer_errors: dict[str, str] = Field(default_factory=dict)
    """By address, the other servers that requests cannot be passed on to."""
    placement: dict[str, str] = Field(default_factory=dict)
    """With several servers, the address of the one that runs each world."""
    voice: VoiceHealth | None = None
    worlds: dict[str, WorldHealth]


class Problem(Model):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: tuple[FieldProblem, ...] = ()
