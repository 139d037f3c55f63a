"""What callers are shown of an NPC. Times are ISO 8601 in the world's time zone."""

from typing import Literal

from pydantic import Field, JsonValue

from townsfolk.actors.model.conditions import Manner, Stance
from townsfolk.actors.model.definition import Feelings, Outcome
from townsfolk.actors.model.reading import Pledge
from townsfolk.memory.base.units import Model
from townsfolk.memory.model.facts import Value
from townsfolk.memory.model.memories import Clarity, Mode, Privacy, Reason, Scores, Source, Status, Tier

StepStatus = Literal["waiting", "ready", "held_back", "pending", "refused", "done", "dropped"]
QuestStatus = Literal["offered", "accepted", "declined", "done", "failed", "released"]
Shading = Literal["shifted_blame", "took_credit", "exaggerated", "played_down"]
PromiseStatus = Literal["open", "kept", "broken", "released", "excused"]


class TallyView(Model):
    kind: str
    who: str | None
    whom: str | None
    heard: bool
    count: int


class SummaryView(Model):
    span: Literal["visit", "week", "month", "year"]
    first: str
    last: str
    count: int
    tallies: tuple[TallyView, ...]
    samples: tuple[str, ...]
    """Ids of a few of the events that it stands for."""


class MemoryView(Model):
    id: str
    tier: Tier | Literal["transcript"]
    """`transcript` appears only in recall, for a line whose memory has been folded."""
    kind: str
    text: str
    who: str | None
    whom: str | None
    at: str
    event: str | None
    cause: str | None = None
    place: str | None = None
    object: str | None = None
    privacy: Privacy
    source: Source
    scores: Scores
    importance: float
    weight: float
    clarity: Clarity
    locked: bool
    corrected: bool = False
    mentions: float = 0.0
    status: Status
    summary: SummaryView | None = None
    reasons: tuple[Reason, ...]


class MemoryDetail(MemoryView):
    causes: tuple[MemoryView, ...]
    """What led to it, nearest first, as far back as the NPC knows."""
    quoted_in: tuple[str, ...] = ()
    """The NPC's own lines that repeat it. Correcting or forgetting it takes them out of the transcript."""


class StatementView(Model):
    value: Value
    at: str
    event: str | None
    source: Source
    privacy: Privacy


class FactView(StatementView):
    about: str
    key: str
    history: tuple[StatementView, ...]
    """What was held before, oldest first."""


class Hit(MemoryView):
    type: Literal["memory", "line", "lore"]
    """The text of a line is the words as spoken."""
    score: float
    distorted: bool = False
    """Whether mood has coloured the text. The memory's own route shows the true record."""


class Telling(Model):
    """How a reply used memory."""

    mode: Mode
    clear: int = 0
    fuzzy: int = 0
    trace: int = 0
    highest_retention: float | None = None


class BondView(Model):
    trust: float
    affection: float
    familiarity: float
    reasons: tuple[Reason, ...]
    """The latest changes, oldest first."""


class PromiseView(Model):
    id: str
    by: str
    to: str
    text: str
    due: str | None
    status: PromiseStatus
    spoken: Pledge | None = None
    """For one made in speech: `return`, which a visit keeps, or `deed`, which only the game can settle."""
    is_silence: bool = False
    """Whether it is the NPC's, to keep something quiet."""


class WantChangeView(Model):
    want: str
    outcome: Outcome
    then: str | None
    at: str
    reason: Reason


class AgendaItemView(Model):
    matter: str
    event: str
    not_before: str


class RepliesView(Model):
    spoken: int
    silent: int
    pushed_back: int
    """Those that disagreed, refused, deflected or lied."""
    pushback_share: float | None


class MindView(Model):
    feelings: Feelings
    spirits: float
    """How glad or low it is on the whole, from -1 to 1."""
    reasons: tuple[Reason, ...]
    """For the latest changes of feeling, oldest first."""
    wants: tuple[str, ...]
    want_changes: tuple[WantChangeView, ...]
    place: str | None
    activity: str | None
    busy: bool
    agenda: tuple[AgendaItemView, ...]
    """What it means to raise with the `player` in the query."""
    reply_due: str | None = None
    """When it will answer that player, if they are waiting."""
    replies: RepliesView


class StepView(Model):
    id: str
    want: str
    status: StepStatus
    """`waiting` for what it must know, `ready` and looking for its chance, or `pending` the game's word. It
    is `dropped` when its want has ended."""
    done: int
    """Times."""
    event: str | None
    """The id of its latest deed."""
    next_try: str | None
    reason: Reason
    players: dict[str, QuestStatus]
    """For a quest, those whom it has been put to."""


class ExchangeLine(Model):
    npc: str
    text: str
    delay: float
    """Seconds of typing before it appears."""


class SpokenLine(Model):
    id: str | None = None
    """The id of a designer's line, for voice-over; null for a built-in line."""
    text: str
    delay: float
    """Seconds of typing before it appears."""


class Speech(Model):
    stance: Stance | None = None
    """Null until it is spoken."""
    manner: Manner | None = None
    action: str | None = None
    args: dict[str, JsonValue] = Field(default={})
    """The action's."""
    about: tuple[str, ...] = ()
    """The ids of the NPCs and things under discussion, the main one first."""
    lines: tuple[SpokenLine, ...] = ()
    voice: Literal["built_in", "designer", "model"] | None = None
    recalled: tuple[Hit, ...] = ()
    telling: Telling | None = None
    reasons: tuple[Reason, ...] = ()


class Addressed(Model):
    id: str
    player: str


class Reply(Speech, Addressed):
    npc: str | None = None
    """Who speaks."""
    in_reply_to: str
    """The latest line that it answers."""
    answers: tuple[str, ...]
    """All the lines that it answers. A late reply answers everything that was waiting."""
    status: Literal["now", "later", "silent"]
    due: str | None = None


class AsideView(Speech, Addressed):
    """A word that an NPC put in, on a line that was said to another."""

    npc: str | None
    in_reply_to: str
