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
]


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
    touches: Annotated[tuple[Name, ...], Field(max_length=MOST_TOUCHES)] = ()
    """Wants, fears and the `about` of secrets, exactly as a hearer's definition words them."""
    gravity: Unit | None = None
    """How much what is told matters in the speaker's life. Left out, it is taken from the words."""
    facts: Annotated[tuple[StatedFact, ...], Field(max_length=MOST_FACTS)] | None = None
    """What the speaker says of themselves. Left out, they are taken from the words."""

    @property
    def hostile(self) -> bool:
        return "insult" in self.acts or "threat" in self.acts
