"""What a designer gets for trying a line, and for seeing what players miss."""

from townsfolk.actors.model.feed import CareLevel
from townsfolk.actors.model.fields import Id, Text
from townsfolk.actors.model.messages import Origin
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.views import Reply
from townsfolk.memory.base.units import Model


class RehearsedLine(Model):
    text: Text
    player: Id | None = None
    """By default a stranger."""


class BestAnswer(Model):
    origin: Origin
    text: str
    score: float


class Rehearsal(Model):
    reading: Reading
    best_answer: BestAnswer | None
    """Of all that the NPC knows and may tell. A designer's line or a set answer may still go before it."""
    reply: Reply


class UnansweredQuestion(Model):
    """Questions that mean the same. It does not say who asked."""

    count: int
    texts: tuple[str, ...]
    """The commonest wordings first, up to ten."""
    npcs: dict[str, int]
    """How often each was asked."""
    last_asked: str


class CareItem(Model):
    seq: int
    at: str
    level: CareLevel
    player: str
    npc: str | None
    event: str
    text: str | None
    """Null if the line is no longer on record, as after a load."""


class ScenarioQuery(Model):
    player: Id
