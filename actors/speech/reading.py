"""What a line of speech was understood to do. It is read once, and recorded with its event."""

from typing import Annotated, Literal

from pydantic import (
    Field,
    StrictBool,
    StrictFloat,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from townsfolk.actors.fields import LONGEST_NAME, Id, Name
from townsfolk.memory.units import Model, Unit

MOST_TOUCHES = 200
MOST_FACTS = 50


def _plain_value(value: object, check: ValidatorFunctionWrapHandler) -> object:
    try:
        return check(value)
    except ValidationError:
        raise ValueError(
            f"Give true, false, a number, or one line of up to {LONGEST_NAME} characters."
        ) from None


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
]
"""`reason` gives grounds, `dodge` declines to answer, `entitlement` takes the hearer for granted, and
`identity` tells the hearer that it is someone or something else."""
Emotion = Literal["anger", "fear", "sadness", "joy", "surprise"]
Aim = Literal["listener", "speaker", "other"]
Pledge = Literal["return", "deed"]


FactValue = Annotated[
    StrictBool | Annotated[int, Field(gt=-(2**63), lt=2**63, strict=True)] | StrictFloat | Name,
    WrapValidator(_plain_value),
]


class StatedFact(Model):
    key: Id
    """Such as `name`, `home` or `likes:apples`."""
    value: FactValue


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

    @property
    def hostile(self) -> bool:
        return "insult" in self.acts or "threat" in self.acts
