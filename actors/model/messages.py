"""Everything that can arrive in an NPC's mailbox."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from townsfolk.actors.model.definition import TieSpec
from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.reading import Reading
from townsfolk.memory.model.facts import Value
from townsfolk.memory.model.memories import Access, Account, Mode, Party, Privacy, Source

SURE_FROM = 2.5
"""The score from which an answer goes before a deed or a fear that the line called to mind."""


@dataclass(frozen=True, slots=True)
class Claim:
    about: str
    key: str
    value: Value


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """An event that has been checked, numbered and read."""

    id: str
    number: int
    at: int
    account: Account
    gist: str
    access: Access
    intensity: float = USUAL_INTENSITY
    witnesses: tuple[str, ...] = ()
    public: bool = False
    """Whether everyone perceived it, which leaves nobody to tell."""
    cause: str | None = None
    due: int | None = None
    promise: str | None = None
    reading: Reading | None = None
    claims: tuple[Claim, ...] = ()
    shaded_by: tuple[str, ...] = ()
    """For a story, those who have lied in telling it."""

    @property
    def turn(self) -> int:
        """Leaves room after each event for the reply to it."""
        return 2 * self.number


@dataclass(frozen=True, slots=True)
class Cue:
    """A memory or line that a player's words called to mind."""

    id: str
    score: float
    direct: bool = True
    """False when it came only with its exchange, or through a link."""


Origin = Literal["life", "want", "thing", "lore", "fact", "told"]


@dataclass(frozen=True, slots=True)
class Answer:
    """What the NPC knows that answers a line."""

    origin: Origin
    words: str
    """As the NPC says them. What a player `told` it is a clause that follows "you said"."""
    score: float
    memories: tuple[str, ...] = ()
    """The lines or the lore that it is taken from."""
    about: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    """Of its passages, by which it knows what it has said already."""

    @property
    def is_sure(self) -> bool:
        return self.score >= SURE_FROM


@dataclass(frozen=True, slots=True)
class Ask:
    """A player's wish for an answer."""

    cues: tuple[Cue, ...] = ()
    answer: Answer | None = None
    mode: Mode | None = None
    """The player's own memory mode, which beats the rules'."""


@dataclass(frozen=True, slots=True)
class Perceive:
    event: Event
    ask: Ask | None = None


@dataclass(frozen=True, slots=True)
class Hear:
    story: Event
    source: Source
    """The chain up to the teller, and the teller's own confidence."""
    type: Literal["hear"] = "hear"


@dataclass(frozen=True, slots=True)
class GoOut:
    """The NPC names whom it hopes to see. The world fills in the rest when the time comes."""

    hoped_for: tuple[str, ...]
    place: str | None = None
    company: tuple[Party, ...] = ()
    has_neighbours: bool = False
    """Whether anyone else is ever at one of its places."""
    type: Literal["go_out"] = "go_out"


@dataclass(frozen=True, slots=True)
class Met:
    event: Event
    type: Literal["met"] = "met"


@dataclass(frozen=True, slots=True)
class PlanOuting:
    pass


@dataclass(frozen=True, slots=True)
class CheckVisit:
    player: str
    type: Literal["check_visit"] = "check_visit"


@dataclass(frozen=True, slots=True)
class ReplyDue:
    player: str
    type: Literal["reply_due"] = "reply_due"


@dataclass(frozen=True, slots=True)
class PromiseDue:
    promise: str
    type: Literal["promise_due"] = "promise_due"


@dataclass(frozen=True, slots=True)
class WriteFirst:
    player: str
    last_contact: int
    type: Literal["write_first"] = "write_first"


@dataclass(frozen=True, slots=True)
class Reworded:
    """A language model's words for a line of the NPC's."""

    line: str
    words: str


@dataclass(frozen=True, slots=True)
class Night:
    type: Literal["night"] = "night"


@dataclass(frozen=True, slots=True)
class AddTies:
    ties: dict[str, TieSpec]
    replace: bool = False


@dataclass(frozen=True, slots=True)
class Retire:
    pass


@dataclass(frozen=True, slots=True)
class Revive:
    turn: int


@dataclass(frozen=True, slots=True)
class SettleAbsence:
    """Sent before the rules of absence change, so that the past is charged at the old rate."""


@dataclass(frozen=True, slots=True)
class SetBond:
    toward: Party
    trust: float | None
    affection: float | None
    familiarity: float | None


@dataclass(frozen=True, slots=True)
class SetFact:
    claim: Claim
    privacy: Privacy
    about_player: bool
    turn: int


@dataclass(frozen=True, slots=True)
class Edit:
    """A designer's change to one memory."""

    memory: str
    locked: bool | None = None
    account: Account | None = None
    forget: bool = False


@dataclass(frozen=True, slots=True)
class Reread:
    """A line of the transcript, read afresh."""

    event: Event
    said_before: int


@dataclass(frozen=True, slots=True)
class Rederive:
    lines: tuple[Reread, ...]


@dataclass(frozen=True, slots=True)
class ReviewArcs:
    player: str
    type: Literal["review_arcs"] = "review_arcs"


@dataclass(frozen=True, slots=True)
class SetStage:
    player: str
    arc: str
    stage: str
    turn: int


@dataclass(frozen=True, slots=True)
class WriteDiary:
    type: Literal["write_diary"] = "write_diary"


@dataclass(frozen=True, slots=True)
class DiaryReworded:
    """A language model's words for passages, by their keys."""

    words: dict[str, str]


@dataclass(frozen=True, slots=True)
class Begin:
    """The NPC has been made from a little of someone real, and has heard their chat."""

    player: Party
    address: str | None
    line: str
    events: tuple[str, ...]


Timed = Annotated[
    Hear | GoOut | Met | CheckVisit | ReplyDue | PromiseDue | WriteFirst | Night | ReviewArcs | WriteDiary,
    Field(discriminator="type"),
]
Message = (
    Perceive
    | Timed
    | AddTies
    | PlanOuting
    | Retire
    | Revive
    | SettleAbsence
    | SetBond
    | SetFact
    | Edit
    | Rederive
    | Reworded
    | SetStage
    | DiaryReworded
    | Begin
)
