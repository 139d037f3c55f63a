"""What a line of speech was understood to do. It is read once, and recorded with its event."""

from typing import Annotated, Literal

from pydantic import Field

from townsfolk.actors.fields import Name
from townsfolk.memory.units import Model, Unit

MOST_TOUCHES = 200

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


class Reading(Model):
    acts: Annotated[tuple[Act, ...], Field(max_length=30)] = ()
    valence: Annotated[float, Field(ge=-1, le=1, strict=True)] = 0.0
    """From bitter (-1) to glad (1)."""
    touches: Annotated[tuple[Name, ...], Field(max_length=MOST_TOUCHES)] = ()
    """Wants, fears and the `about` of secrets, exactly as a hearer's definition words them."""
    gravity: Unit | None = None
    """How much what is told matters in the speaker's life. Left out, it is taken from the words."""

    @property
    def hostile(self) -> bool:
        return "insult" in self.acts or "threat" in self.acts
