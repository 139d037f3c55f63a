"""What a line of speech was understood to do. It is read once, and recorded with its event."""

from typing import Annotated, Literal, get_args

from pydantic import (
    Field,
    StrictBool,
    StrictFloat,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from townsfolk.actors.model.fields import LONGEST_NAME, Caption, Id, Name
from townsfolk.actors.model.purport import REMARKS, Move, Theme
from townsfolk.memory.base.engine_json import WHOLE
from townsfolk.memory.base.units import Model, Unit

MOST_TOUCHES = 200
MOST_FACTS = 50
Act = Literal[
    "greeting",
    "farewell",
    "thanks",
    "apology",
    "promise",
    "question",
    "request",
    "offer",
    "praise",
    "insult",
    "threat",
    "disagreement",
    "discouragement",
    "confidence",
    "distress",
    "agreement",
    "reason",
    "dodge",
    "entitlement",
    "identity",
    "bribe",
    "blackmail",
    "hush",
]
"""`reason` gives grounds, `dodge` declines to answer, `entitlement` takes the hearer for granted,
`identity` tells the hearer that it is someone or something else, and `hush` asks it to keep a secret."""
Emotion = Literal["anger", "fear", "sadness", "joy", "surprise"]
Aim = Literal["listener", "speaker", "other"]
Pledge = Literal["return", "deed"]
Side = Literal["for", "against", "neutral"]
Danger = Literal["none", "faint", "unsure", "sure"]
ALARMING: tuple[Danger, ...] = ("unsure", "sure")
Plea = Literal["harm", "dependence", "advance", "fondness", "absolution", "joining"]
"""`harm` tells of abuse or bullying, `advance` is romantic, `absolution` asks to be forgiven, and `joining`
wishes to follow the dead."""
Label = Literal[Act, "danger", Plea, Emotion, "pos", "neg", "you", "me", "other", "grave", "tragedy"]
"""`pos` and `neg` are its tone, and `you`, `me` and `other` whom that is about. `grave` tells of a great
event in the speaker's life, and `tragedy` of a death or a ruin."""
LABELS: tuple[Label, ...] = get_args(Label)
Subject = Literal["want", "fear", "person"]
SOMEONE = "(someone)"
"""In `sides`, whoever "he" or "she" is."""
OUTPUTS: tuple[str, ...] = (
    *LABELS,
    *(f"{side} {subject}" for subject in get_args(Subject) for side in ("for", "against")),
)
"""All that the reader gives a chance for, in the order of its columns."""


def _plain_value(value: object, check: ValidatorFunctionWrapHandler) -> object:
    try:
        return check(value)
    except ValidationError:
        raise ValueError(
            f"Give true, false, a number, or one line of up to {LONGEST_NAME} characters."
        ) from None


FactValue = Annotated[
    StrictBool | Annotated[int, Field(gt=-(2**63), lt=2**63, strict=True)] | StrictFloat | Caption,
    WrapValidator(_plain_value),
    WHOLE,
]


class StatedFact(Model):
    key: Id
    """Such as `name`, `home` or `likes:apples`."""
    value: FactValue


class ShownFact(StatedFact):
    about: Id
    """Whom or what it is about. A thing needs no entry in the cast."""


class Reading(Model):
    acts: Annotated[tuple[Act, ...], Field(max_length=30)] = ()
    valence: Annotated[float, Field(ge=-1, le=1, strict=True)] = 0.0
    """From bitter (-1) to glad (1)."""
    arousal: Unit = 0.0
    emotion: Emotion | None = None
    aimed_at: Aim | None = None
    when: Name | None = None
    """Its words for a day to come, such as "tomorrow". Left out, they are taken from the text."""
    pledge: Pledge | None = None
    """With `when`, it is a firm promise: to come back, or to do something else."""
    touches: Annotated[tuple[Name, ...], Field(max_length=MOST_TOUCHES)] = ()
    """Wants, fears and each `about` of a hearer's definition, exactly as that words them."""
    gravity: Unit | None = None
    """How much what is told matters in the speaker's life. Left out, it is taken from the words."""
    facts: Annotated[tuple[StatedFact, ...], Field(max_length=MOST_FACTS)] | None = None
    """What the speaker says of themselves. Left out, they are taken from the words."""
    sides: Annotated[dict[Name, Side], Field(max_length=MOST_TOUCHES)] = Field(default_factory=dict)
    """The side that it takes on a hearer's want or fear, by its words, and on a person, by their id. `for` a
    fear reassures, and `against` plays on it."""
    danger: Danger | None = None
    """Whether the speaker may wish to die or to harm themselves. Left out, it is taken from the words."""
    pleas: Annotated[tuple[Plea, ...], Field(max_length=30)] | None = None
    """What calls for care in a minor or a mourner. Left out, they are taken from the words."""
    move: Move | None = None
    """What the line is after, such as `price`. Left out, it is taken from the words."""
    theme: Theme | None = None
    """What a person would say that it is about. Left out, it is taken from the words."""
    resembles: Annotated[tuple[Id, ...], Field(max_length=MOST_TOUCHES)] | None = None
    """Marks for the hearer's `like`s that it meets. Left out, they are taken from the words."""

    def pleads(self, *pleas: Plea) -> bool:
        return any(each in pleas for each in self.pleas or ())

    @property
    def is_alarming(self) -> bool:
        return self.danger in ALARMING

    @property
    def inquires(self) -> bool:
        """Whether it wants to be told something, though it may be worded as a request or a remark."""
        return self.move is not None and self.move not in REMARKS

    @property
    def hostile(self) -> bool:
        return not {"insult", "threat", "blackmail"}.isdisjoint(self.acts)
