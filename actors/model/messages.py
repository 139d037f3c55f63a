"""Everything that can arrive in an NPC's mailbox."""

from typing import Annotated, Literal

from pydantic import Field

from townsfolk.actors.model.definition import TieSpec
from townsfolk.actors.model.kinds import USUAL_INTENSITY
from townsfolk.actors.model.reading import Reading
from townsfolk.memory.base.values import immutable
from townsfolk.memory.model.facts import Value
from townsfolk.memory.model.memories import Access, Account, Memory, Mode, Party, Privacy, Source

SURE_FROM = 2.5
"""The score from which an answer goes before a deed or a fear that the line called to mind."""


@immutable
class Claim:
    about: str
    key: str
    value: Value


@immutable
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

    @staticmethod
    def of(memory: Memory, reading: Reading | None) -> "Event":
        return Event(
            id=memory.event or "",
            number=memory.turn // 2,
            at=memory.at,
            account=memory.account,
            gist=memory.gist,
            access=memory.access,
            cause=memory.cause,
            reading=reading,
        )


@immutable
class Cue:
    """A memory or line that a player's words called to mind."""

    id: str
    score: float
    direct: bool = True
    """False when it came only with its exchange, or through a link."""


Origin = Literal["life", "want", "thing", "lore", "fact", "told"]


@immutable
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


@immutable
class Ask:
    """A player's wish for an answer."""

    cues: tuple[Cue, ...] = ()
    answer: Answer | None = None
    mode: Mode | None = None
    """The player's own memory mode, which beats the rules'."""


@immutable
class Perceive:
    event: Event
    ask: Ask | None = None
    in_group: bool = False
    """Whether it is a line that any of its hearers might have answered, so that all follow the thread."""


Stake = Literal["slighted", "friend_slighted", "disputes", "knows", "line", "named", "want"]
"""Why an NPC puts in a word, the strongest first."""


@immutable
class Aside:
    npc: str
    stake: Stake
    subject: str = ""
    """The friend, the disputed event or the want."""
    cues: tuple[Cue, ...] = ()
    answer: Answer | None = None


@immutable
class PutInAWord:
    """After a player's line to another NPC has been answered."""

    event: Event
    aside: Aside
    mode: Mode | None


@immutable
class Hear:
    story: Event
    source: Source
    """The chain up to the teller, and the teller's own confidence."""
    type: Literal["hear"] = "hear"


@immutable
class GoOut:
    """The NPC names whom it hopes to see. The world fills in the rest when the time comes."""

    hoped_for: tuple[str, ...]
    place: str | None = None
    company: tuple[Party, ...] = ()
    has_neighbours: bool = False
    """Whether anyone else is ever at one of its places."""
    players: tuple[str, ...] = ()
    """Those who are there."""
    type: Literal["go_out"] = "go_out"


@immutable
class Met:
    event: Event
    players: tuple[str, ...] = ()
    """Those within earshot, as far as the one who sought the meeting knows."""
    told: Hear | None = None
    """What that one passed on."""
    type: Literal["met"] = "met"


@immutable
class PlanAhead:
    """Its definition or the calendar is new."""


@immutable
class CompanyChanged:
    """The game has moved someone to or from a place of its."""


@immutable
class Scene:
    """Who is about, as the world knows it."""

    place: str | None
    company: tuple[Party, ...]
    until: int
    """When that may next change."""
    gone: tuple[str, ...] = ()
    """Those of the people in a step who are dead or retired."""


@immutable
class TryStep:
    """The NPC names the people who matter. The world fills in the scene when the time comes."""

    step: str
    people: tuple[str, ...]
    place: str | None
    scene: Scene | None = None
    type: Literal["try_step"] = "try_step"


@immutable
class SettleStep:
    """The game's word on a step that awaits it."""

    step: str
    allow: bool
    retry_in: int | None
    scene: Scene


@immutable
class FindLoss:
    cause: str
    object: str | None
    place: str | None
    type: Literal["find_loss"] = "find_loss"


@immutable
class Tempted:
    """To break a promise of silence."""

    promise: str
    type: Literal["tempted"] = "tempted"


@immutable
class CheckVisit:
    player: str
    type: Literal["check_visit"] = "check_visit"


@immutable
class ReplyDue:
    player: str
    type: Literal["reply_due"] = "reply_due"


@immutable
class PromiseDue:
    promise: str
    type: Literal["promise_due"] = "promise_due"


@immutable
class WriteFirst:
    player: str
    last_contact: int
    type: Literal["write_first"] = "write_first"


@immutable
class Reworded:
    """A language model's words for a line of the NPC's."""

    line: str
    words: str


@immutable
class Night:
    type: Literal["night"] = "night"


@immutable
class AddTies:
    ties: dict[str, TieSpec]
    replace: bool = False


@immutable
class DropTie:
    to: str


@immutable
class Retire:
    has_died: bool = False
    """Of a deed that it never perceived."""


@immutable
class Perish:
    """It is being deleted."""


@immutable
class Sever:
    """Another has been deleted."""

    other: str


@immutable
class Revive:
    turn: int


@immutable
class SettleAbsence:
    """Sent before the rules of absence change, so that the past is charged at the old rate."""


@immutable
class SetBond:
    toward: Party
    trust: float | None
    affection: float | None
    familiarity: float | None


@immutable
class SetFact:
    claim: Claim
    privacy: Privacy
    about_player: bool
    turn: int


@immutable
class Edit:
    """A designer's change to one memory."""

    memory: str
    locked: bool | None = None
    account: Account | None = None
    forget: bool = False


@immutable
class Reread:
    """A line of the transcript, read afresh."""

    event: Event
    said_before: int


@immutable
class Rederive:
    lines: tuple[Reread, ...]


@immutable
class ReviewArcs:
    player: str
    type: Literal["review_arcs"] = "review_arcs"


@immutable
class SetStage:
    player: str
    arc: str
    stage: str
    turn: int


@immutable
class WriteDiary:
    type: Literal["write_diary"] = "write_diary"


@immutable
class DiaryReworded:
    """A language model's words for passages, by their keys."""

    words: dict[str, str]


@immutable
class Begin:
    """The NPC has been made from a little of someone real, and has heard their chat."""

    player: Party
    address: str | None
    line: str
    events: tuple[str, ...]


Timed = Annotated[
    Hear
    | GoOut
    | Met
    | TryStep
    | FindLoss
    | Tempted
    | CheckVisit
    | ReplyDue
    | PromiseDue
    | WriteFirst
    | Night
    | ReviewArcs
    | WriteDiary,
    Field(discriminator="type"),
]
Message = (
    Perceive
    | Timed
    | AddTies
    | DropTie
    | PlanAhead
    | CompanyChanged
    | SettleStep
    | PutInAWord
    | Retire
    | Perish
    | Sever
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
