"""What a step has gathered since its last commit, beside its records."""

from collections import Counter
from dataclasses import dataclass, field

from townsfolk.actors.model.feed import Output
from townsfolk.actors.runtime.mailbox import Letter
from townsfolk.memory.model.memories import Line, Memory
from townsfolk.memory.search.documents import meaning_of
from townsfolk.memory.search.embedder import Vector


@dataclass
class Harvest:
    outputs: list[Output] = field(default_factory=list)
    vectors: dict[str, Vector] = field(default_factory=dict)
    messages: Counter[str] = field(default_factory=Counter)
    """Those that were posted, by type."""
    letters: int = 0
    starts_replay: bool = False
    _weights: dict[str, float] = field(default_factory=dict)

    def await_vector(self, text: str, weight: float = 1.0) -> None:
        self._weights[text] = max(weight, self._weights.get(text, 0.0))

    def await_vectors_of(self, letter: Letter) -> None:
        for record in letter.changes.values():
            if isinstance(record, (Memory, Line)) and (
                text := meaning_of(record, letter.profile.rules.tiers)
            ):
                self.await_vector(text, record.importance)

    @property
    def backlog(self) -> dict[str, float]:
        return {text: weight for text, weight in self._weights.items() if text not in self.vectors}
