"""What a run is asked for."""

from dataclasses import dataclass

from townsfolk.tools.evaluation.suite import History

SMALLEST = 10


@dataclass(frozen=True, slots=True)
class Sizes:
    scale: float
    database: str | None
    conversation: History | None

    def of(self, full: int) -> int:
        return max(SMALLEST, round(full * self.scale))
