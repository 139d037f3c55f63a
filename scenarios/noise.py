"""Background noise. It is drawn by the day, so it is the same however time is passed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

from townsfolk.actors.model.kinds import Kind
from townsfolk.memory.base.units import DAY, SECOND
from townsfolk.memory.model.memories import SPEECH, Party
from townsfolk.scenarios.format.steps import Noise
from townsfolk.world.api.errors import Fault, Invalid, suggestion
from townsfolk.world.api.requests import EventSpec

_ROUTINE_EFFECTS = (None, "farewell", "apology")


@dataclass(frozen=True, slots=True)
class Background:
    noise: Noise
    seed: int
    since: int
    actors: tuple[str, ...]
    targets: tuple[str, ...]

    def between(self, after: int, until: int) -> Iterator[list[EventSpec]]:
        """A day's events at a time."""
        for day in range((after - self.since) // DAY, (until - self.since) // DAY + 1):
            yield [event for at, event in self._day(day) if after < at <= until]

    def _day(self, day: int) -> Iterator[tuple[int, EventSpec]]:
        dice, shares = Random(f"{self.seed}/{self.since}/{day}"), self.noise.shares
        seconds = sorted(dice.randint(1, DAY // SECOND) for _ in range(self.noise.per_day))
        for number, second in enumerate(seconds):
            at = self.since + day * DAY + second * SECOND
            (kind,), target = dice.choices(list(shares), list(shares.values())), dice.choice(self.targets)
            yield (
                at,
                EventSpec(
                    id=f"noise-{self.since // SECOND}-{day}-{number}",
                    kind=kind,
                    actor=dice.choice([each for each in self.actors if each != target]),
                    target=target,
                    text=dice.choice(self.noise.lines) if kind == SPEECH else None,
                    at=datetime.fromtimestamp(at / SECOND, UTC),
                ),
            )


def background(
    noise: Noise, seed: int, now: int, cast: Mapping[str, Party], kinds: Mapping[str, Kind]
) -> Background | None:
    faults = [
        Fault((field, position), f"The cast has nobody with this id.{suggestion(who, cast)}")
        for field, people in (("actors", noise.actors), ("targets", noise.targets))
        for position, who in enumerate(people)
        if who not in cast
    ]
    for kind in noise.shares:
        if kind not in kinds:
            faults.append(Fault(("kinds", kind), f"There is no kind {kind!r}.{suggestion(kind, kinds)}"))
        elif kinds[kind].effect not in _ROUTINE_EFFECTS:
            faults.append(Fault(("kinds", kind), "Deaths and promises cannot be noise. Script them."))
    if faults:
        raise Invalid(faults)
    if not noise.per_day:
        return None
    npcs, players = (
        tuple(who for who, party in cast.items() if party.type == type) for type in ("npc", "player")
    )
    actors = noise.actors or players or npcs
    targets = tuple(who for who in noise.targets or npcs if set(actors) != {who})
    if not targets:
        raise Invalid("Noise needs two people. Add a player to the cast, or name `actors` and `targets`.")
    return Background(noise, seed, now, actors, targets)
