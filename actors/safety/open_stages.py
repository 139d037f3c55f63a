"""Where an NPC's hidden beliefs and arcs stand with one player. Nothing here writes."""

from collections.abc import Iterator
from dataclasses import field
from typing import ClassVar, Literal, NamedTuple

from townsfolk.actors.model.companion_definition import Arc, Belief, Stage, arcs_in
from townsfolk.actors.model.conditions import Manner
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.safety.taboos import Taboos, taboos_toward
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.model.memories import Reason


@immutable
class Conviction(Record):
    """One hidden belief about one player."""

    shelf: ClassVar[str] = "conviction"
    hot: ClassVar[bool] = True
    player: str
    belief: str
    level: float
    counted: dict[str, int] = field(default_factory=dict)
    """How often each piece of evidence has counted, by a fingerprint of its condition."""
    last_day: dict[str, int] = field(default_factory=dict)
    """The number of the day on which each last counted."""
    reasons: tuple[Reason, ...] = ()

    def filing(self) -> Filing:
        return Filing(f"{self.player}/{self.belief}", self.player)


@immutable
class Arrival:
    stage: str
    at: int
    reason: Reason
    one_way_at: int | None = None
    """The place of a one-way stage, which holds even if the stage is renamed."""

    def place_in(self, arc: Arc) -> int:
        """0 for a stage that is gone."""
        return arc.place_of(self.stage) or min(self.one_way_at or 0, len(arc.stages) - 1)


@immutable
class Course(Record):
    """One player's way through one arc."""

    shelf: ClassVar[str] = "course"
    hot: ClassVar[bool] = True
    player: str
    arc: str
    since: int
    path: tuple[Arrival, ...] = ()
    """The stages past the first that lead to today's. A step back takes one off."""
    moves: int = 0
    pending: str | None = None
    declined_at: int | None = None
    unsaid: Literal["opening", "ask"] | None = None
    answers: str | None = None
    """The line that brought about what is unsaid, which is then answer enough."""

    def filing(self) -> Filing:
        return Filing(f"{self.player}/{self.arc}", self.player)


class Position(NamedTuple):
    name: str
    arc: Arc
    course: Course
    place: int
    furthest: int
    """The last place that is open to this player."""
    is_held_back: bool
    """Whether they had got further before they were marked as a minor. The arc then stands still."""

    @property
    def stage(self) -> Stage:
        return self.arc.stages[self.place]

    @property
    def ahead(self) -> Stage | None:
        return self.arc.stages[self.place + 1] if self.place < self.furthest else None

    @property
    def pending(self) -> Stage | None:
        return self.ahead if self.ahead and self.ahead.id == self.course.pending else None


def is_closed_to(npc: Npc, player: str, belief: Belief) -> bool:
    return belief.romantic and npc.is_minor(player)


def conviction_of(npc: Npc, player: str, name: str) -> Conviction:
    belief = npc.spec.companion.beliefs[name]
    held = None if is_closed_to(npc, player, belief) else npc.records.get(Conviction, f"{player}/{name}")
    return held or Conviction(player, name, belief.start)


def positions_of(npc: Npc, player: str) -> dict[str, Position]:
    """A stage that the definition no longer has, or that is not for a minor, gives way to the one before."""
    positions = {}
    for name, arc in arcs_in(npc.spec.companion, npc.language).items():
        course = npc.records.get(Course, f"{player}/{name}") or Course(player, name, npc.now)
        places = (arrival.place_in(arc) for arrival in reversed(course.path))
        furthest = (
            _last_for_a_minor(taboos_toward(npc, player), name, arc)
            if npc.is_minor(player)
            else len(arc.stages) - 1
        )
        place = next(filter(None, places), 0)
        positions[name] = Position(name, arc, course, min(place, furthest), furthest, place > furthest)
    return positions


def silent_stage(npc: Npc, player: str) -> Position | None:
    return next((each for each in positions_of(npc, player).values() if each.stage.silent), None)


def unsaid_to(npc: Npc, player: str) -> list[Position]:
    positions = positions_of(npc, player).values()
    return [each for each in positions if each.course.unsaid and not each.is_held_back]


def attitude_toward(npc: Npc, player: str) -> Manner | None:
    """A stage's manner comes before a belief's."""
    return next(_manners(npc, player), None)


def _manners(npc: Npc, player: str) -> Iterator[Manner]:
    yield from (each.stage.manner for each in positions_of(npc, player).values() if each.stage.manner)
    for name, belief in npc.spec.companion.beliefs.items():
        if not is_closed_to(npc, player, belief):
            level = conviction_of(npc, player, name).level
            yield from (attitude.manner for attitude in belief.attitudes if attitude.holds(level))


def _last_for_a_minor(taboos: Taboos, name: str, arc: Arc) -> int:
    """The care is always on, so a stage that reads as romance counts even if nobody has marked it."""
    taboos = replace(taboos, matters=("romance",))
    for place, stage in enumerate(arc.stages[1:]):
        if stage.romantic or not taboos.allow(name, stage.id, stage.ask, stage.opening):
            return place
    return len(arc.stages) - 1
