"""The items of a world's feed."""

from typing import TYPE_CHECKING, Annotated, Literal, get_args

from pydantic import Field

from townsfolk.actors.model.views import (
    Addressed,
    AsideView,
    ExchangeLine,
    PromiseView,
    QuestStatus,
    Reply,
    Speech,
    StepStatus,
    WantChangeView,
)
from townsfolk.memory.base.units import Model
from townsfolk.memory.model.memories import Reason


class FeedItem(Model):
    seq: int = 0
    """Its place in the world's feed, given when it is stored."""
    at: str
    npc: str | None


class ReplyOutput(FeedItem, Reply):
    type: Literal["reply"] = "reply"


class AsideOutput(FeedItem, AsideView):
    type: Literal["aside"] = "aside"


class MessageOutput(Speech, Addressed, FeedItem):
    """The NPC wrote first."""

    type: Literal["message"] = "message"


class WantOutput(WantChangeView, FeedItem):
    type: Literal["want"] = "want"


class BondOutput(FeedItem):
    type: Literal["bond"] = "bond"
    toward: str
    trust: float
    affection: float
    familiarity: float
    trust_change: float
    affection_change: float
    reason: Reason


class PromiseOutput(FeedItem):
    type: Literal["promise"] = "promise"
    promise: PromiseView
    reason: Reason | None = None


class TieOutput(FeedItem):
    """The NPC has formed a new tie."""

    type: Literal["tie"] = "tie"
    to: str
    closeness: float
    reason: Reason


class MeetingOutput(FeedItem):
    """The NPC sought out another, with no word from the game."""

    type: Literal["meeting"] = "meeting"
    event: str
    kind: str
    other: str
    place: str | None
    reason: Reason | None = None
    """The want or the grudge that steered it, if any."""


class ExchangeOutput(FeedItem):
    """What was said at a meeting near players, for the game to show."""

    type: Literal["exchange"] = "exchange"
    event: str
    """The meeting's."""
    other: str
    place: str | None
    players: tuple[str, ...]
    lines: tuple[ExchangeLine, ...]
    told: tuple[str, ...]
    """The events that the lines tell of."""


class _OfAStep(FeedItem):
    want: str
    step: str
    reason: Reason


class _OfADeed(_OfAStep):
    kind: str
    target: str | None
    object: str | None
    place: str | None


class DeedOutput(_OfADeed):
    """The NPC acted on a plan."""

    type: Literal["deed"] = "deed"
    event: str
    text: str
    """A sentence that says what it did."""
    unnoticed: bool
    witnesses: tuple[str, ...]


class StepOutput(_OfADeed):
    """A step is `held_back`, is `pending` the game's word, was `refused`, or is `waiting` again."""

    type: Literal["step"] = "step"
    status: StepStatus


class QuestOutput(_OfAStep):
    type: Literal["quest"] = "quest"
    player: str
    status: QuestStatus
    promise: str | None
    due: str | None


class SuspicionOutput(FeedItem):
    """The NPC has found a loss, or has changed its mind about who is behind it."""

    type: Literal["suspicion"] = "suspicion"
    event: str
    """That of finding it."""
    cause: str | None
    object: str | None
    suspect: str | None
    reason: Reason


class StageOutput(FeedItem):
    """An arc has moved, or a one-way step awaits the game's confirmation, or no longer does."""

    type: Literal["stage"] = "stage"
    player: str
    arc: str
    stage: str
    status: Literal["entered", "pending", "withdrawn"]
    reason: Reason


CareLevel = Literal["sure", "unsure"]


class CareOutput(FeedItem):
    """A player may be in danger. `npc` is the one who was spoken to, if any."""

    type: Literal["care"] = "care"
    player: str
    event: str
    level: CareLevel


class DiaryOutput(FeedItem):
    """The NPC has written a day's entry."""

    type: Literal["diary"] = "diary"
    date: str


class StoryOutput(FeedItem):
    """A side story is ready."""

    type: Literal["story"] = "story"
    id: str
    player: str


class LoadOutput(FeedItem):
    """A save was loaded: what the feed said before this may no longer have happened."""

    type: Literal["load"] = "load"
    slot: str
    generation: int


class ErasedOutput(FeedItem):
    """It stands where an item about an erased player stood, so that the feed has no gap."""

    type: Literal["erased"] = "erased"


Output = Annotated[
    ReplyOutput
    | MessageOutput
    | BondOutput
    | WantOutput
    | PromiseOutput
    | TieOutput
    | MeetingOutput
    | ExchangeOutput
    | AsideOutput
    | DeedOutput
    | StepOutput
    | QuestOutput
    | SuspicionOutput
    | StageOutput
    | CareOutput
    | DiaryOutput
    | StoryOutput
    | LoadOutput
    | ErasedOutput,
    Field(discriminator="type"),
]
if TYPE_CHECKING:
    OutputType = str
else:
    OutputType = Literal[tuple(each.model_fields["type"].default for each in get_args(get_args(Output)[0]))]


def people_in(output: Output) -> tuple[str | None, ...]:
    """Those whom it is for or about, beside its NPC."""
    match output:
        case BondOutput():
            return (output.toward,)
        case PromiseOutput():
            return output.promise.by, output.promise.to
        case TieOutput():
            return (output.to,)
        case ExchangeOutput():
            return output.players
        case DeedOutput():
            return output.target, *output.witnesses
        case StepOutput():
            return (output.target,)
        case SuspicionOutput():
            return (output.suspect,)
    return (getattr(output, "player", None),)
