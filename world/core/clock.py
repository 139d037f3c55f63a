"""A running clock's link to real time. It is not stored, so a world stands still while its server is down."""

from datetime import UTC, datetime

import trio

from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.units import DAY, SECOND
from townsfolk.world.api.requests import FIRST_YEAR, LAST_YEAR

END_OF_TIME = Calendar().moment(datetime(LAST_YEAR + 1, 1, 1, tzinfo=UTC))
LONGEST_JUMP = 3653 * DAY
"""Ten years, so that a mistyped date cannot age a world beyond repair."""


class Clock:
    def __init__(self, now: int, rate: float) -> None:
        self.rate = rate
        self._world_time = now
        self._real_time = trio.current_time()

    def reading(self) -> int:
        """Where the world should be by now."""
        elapsed = (trio.current_time() - self._real_time) * self.rate * SECOND
        return min(END_OF_TIME, self._world_time + int(elapsed))

    def real_time_of(self, moment: int) -> float:
        return self._real_time + (moment - self._world_time) / (self.rate * SECOND)


def jump_fault(now: int, target: int) -> str | None:
    if target - now > LONGEST_JUMP:
        return "This would move the clock more than 10 years in one request. Check the date, or go in steps."
    return f"The clock ends with the year {LAST_YEAR}. Stay before that." if target > END_OF_TIME else None


def year_fault(calendar: Calendar, time: datetime) -> str | None:
    """The journal keeps a time in the world's zone, from where it must be readable again."""
    year = calendar.local(calendar.moment(time)).year
    if FIRST_YEAR <= year <= LAST_YEAR:
        return None
    return f"In the world's time zone this is the year {year}. Use one from {FIRST_YEAR} to {LAST_YEAR}."
