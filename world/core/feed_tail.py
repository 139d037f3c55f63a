"""The end of a world's feed as it is stored, so that those who follow it need not read the store."""

from collections import deque
from collections.abc import Sequence
from itertools import islice

from townsfolk.actors.model.feed import Output

OUTPUTS_KEPT = 1000


class FeedTail:
    def __init__(self) -> None:
        self._outputs: deque[Output] = deque(maxlen=OUTPUTS_KEPT)
        self.last = 0

    def start_at(self, last: int) -> None:
        self._outputs.clear()
        self.last = last

    def extend(self, outputs: Sequence[Output]) -> None:
        self._outputs.extend(outputs)
        self.last = outputs[-1].seq

    def drop(self, up_to: int) -> None:
        while self._outputs and self._outputs[0].seq <= up_to:
            self._outputs.popleft()

    def after(self, seq: int, limit: int) -> list[Output] | None:
        """None if it does not reach back so far."""
        start = len(self._outputs) - max(0, self.last - seq)
        return None if start < 0 else list(islice(self._outputs, start, start + limit))
