"""A numpy array that grows, with one value for each document."""

from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", bound=np.generic)

Mask = NDArray[np.bool_]
Slots = NDArray[np.intp]
Figures = NDArray[np.float64]


class Column(Generic[T]):
    def __init__(self, dtype: type[T]) -> None:
        self._buffer: NDArray[T] = np.zeros(1, dtype=dtype)
        self._length = 0

    def __len__(self) -> int:
        return self._length

    @property
    def values(self) -> NDArray[T]:
        """A view, good until the next append."""
        return self._buffer[: self._length]

    def append(self, value: float) -> None:
        if self._length == len(self._buffer):
            self._buffer = np.concatenate((self._buffer, self._buffer))
        self._buffer[self._length] = value
        self._length += 1
