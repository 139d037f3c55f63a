"""What callers get when they look back: events, talk, bonds, the graph and the spread of news."""

from townsfolk.actors.model.views import PromiseStatus, Shading
from townsfolk.memory.base.units import Model
from townsfolk.memory.model.memories import Clarity, How, PartyType, Reason
from townsfolk.world.api.answers import Page


class EventView(Model):
    id: str
    kind: str
    at: str
    actor: str | None
    target: str | None
    text: str
    """As an onlooker would put it."""


class LineView(Model):
    id: str
    at: str
    who: str | None
    whom: str | None
    text: str
    event: str
    is_reply: bool
    """Whether the engine chose these words. If so, `/replies/{event}` says why."""


class BondSummary(Model):
    toward: str
    name: str
    type: PartyType | None
    trust: float
    affection: float
    familiarity: float


class BondChangeView(Model):
    """The bond after one change."""

    at: str
    trust: float
    affection: float
    familiarity: float
    reason: Reason


class CurvePoint(Model):
    at: str
    weight: float
    retention: float
    clarity: Clarity


class MemoryCurve(Model):
    """From the memory's making until 90 days from now, by today's rules, if nothing more happens to it."""

    points: tuple[CurvePoint, ...]


class VersionView(Model):
    text: str
    who: str | None
    whom: str | None
    intensity: float


class FormerBelief(Model):
    """A version that the NPC held, until it changed its mind."""

    teller: str | None
    chain: tuple[str, ...]
    since: str
    until: str
    confidence: float
    version: VersionView
    shaded_by: tuple[str, ...]


class Knower(Model):
    npc: str
    name: str
    how: How
    teller: str | None
    chain: tuple[str, ...]
    also_from: tuple[str, ...]
    """Others who told it the same."""
    since: str
    """When it first learned of the event, in any version."""
    formerly: tuple[FormerBelief, ...] = ()
    """Oldest first. The rest is about what it has believed from the end of the last."""
    confidence: float
    version: VersionView
    shaded_by: tuple[str, ...]
    """Those whose lies are in its version. The NPC itself does not know this."""
    disbelieves: tuple[VersionView, ...]
    memory: str | None
    """Null once the memory has been folded or forgotten."""


class LieView(Model):
    npc: str
    how: Shading
    at: str
    version: VersionView
    reason: Reason
    caught_by: tuple[str, ...]


class SilenceView(Model):
    npc: str
    to: str
    """The player whom it promised."""
    promise: str
    at: str
    paid: bool
    status: PromiseStatus
    told: str | None
    """To whom it broke its word."""
    reason: Reason | None


class Trace(Page[Knower]):
    """`items` are those who know, in the order in which they learned of it."""

    event: str
    lies: tuple[LieView, ...]
    silences: tuple[SilenceView, ...] = ()
    """The promises to keep it quiet."""


class Node(Model):
    id: str
    name: str
    type: PartyType | None
    """Null for someone whom a tie names, and who has not been defined yet."""
    faction: str | None = None
    place: str | None = None
    """Where an NPC is now."""
    alive: bool = True


class Edge(Model):
    source: str
    """Who holds the tie."""
    target: str
    closeness: float
    label: str | None
    trust: float
    affection: float
    familiarity: float


class Graph(Model):
    """In the node-link form that NetworkX and D3 read."""

    directed: bool = True
    multigraph: bool = False
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
