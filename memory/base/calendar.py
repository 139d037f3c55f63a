"""Days, weeks, months and years in a world's time zone."""

from bisect import bisect_left
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import count
from typing import Literal

from townsfolk.memory.base.units import DAY, SECOND
from townsfolk.memory.base.values import immutable

Span = Literal["week", "month", "year"]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_remembered = lru_cache(maxsize=256)
"""All the NPCs of one moment ask the same."""


@immutable
class Calendar:
    zone: tzinfo = UTC

    def moment(self, when: datetime) -> int:
        """A time without an offset is read in this zone."""
        aware = when if when.tzinfo else when.replace(tzinfo=self.zone)
        return (aware - _EPOCH) // _MILLISECOND

    def local(self, moment: int) -> datetime:
        return (_EPOCH + moment * _MILLISECOND).astimezone(self.zone)

    @_remembered
    def iso(self, moment: int) -> str:
        return self.local(moment).isoformat(timespec="milliseconds" if moment % SECOND else "seconds")

    def midnight(self, day: date) -> int:
        """The one at which a day starts."""
        return self.moment(datetime.combine(day, time()))

    def date_of_day(self, number: int) -> date:
        return (_EPOCH + timedelta(days=number)).date()

    def date(self, moment: int) -> date:
        return self.local(moment).date()

    @_remembered
    def day_number(self, moment: int, length: int = DAY) -> int:
        """Counts days of the given length; ordinary days turn at local midnight."""
        offset = self.local(moment).utcoffset() or timedelta()
        return (moment + offset // _MILLISECOND) // length

    def day_start(self, moment: int, length: int) -> int:
        offset = self.local(moment).utcoffset() or timedelta()
        return moment - (moment + offset // _MILLISECOND) % length

    def start_of_day(self, number: int, length: int) -> int:
        """Of the day that `day_number` gives this number."""
        return self.reaching(_EPOCH.replace(tzinfo=None) + number * length * _MILLISECOND)[0]

    def reaching(self, shown: datetime) -> list[int]:
        """When local clocks show this time: twice if they go back, and as they jump if it is skipped."""
        first, second = (self.moment(shown.replace(fold=fold)) for fold in (0, 1))
        if first <= second:
            return sorted({first, second})
        around = range(second, first + 1)
        return [around[bisect_left(around, shown, key=lambda each: self.local(each).replace(tzinfo=None))]]

    def next_reaching(self, moment: int, time_of_day: time) -> int:
        """The first moment from `moment` on at which local clocks reach this time."""
        days = (self.date(moment) + timedelta(days=ahead) for ahead in count())
        moments = (each for day in days for each in self.reaching(datetime.combine(day, time_of_day)))
        return next(each for each in moments if each >= moment)

    @_remembered
    def next_time(self, moment: int, time_of_day: time) -> int:
        """Like `next_reaching`, for what is done once a day however the clocks change."""
        today = self.date(moment)
        candidate = self.moment(datetime.combine(today, time_of_day))
        if candidate >= moment:
            return candidate
        return self.moment(datetime.combine(today + timedelta(days=1), time_of_day))

    @_remembered
    def bounds(self, moment: int, span: Span) -> tuple[int, int]:
        """The start and end of a period. Weeks are cut at a month's edge, so that periods nest."""
        day = self.date(moment)
        if span == "year":
            first, after = day.replace(month=1, day=1), day.replace(year=day.year + 1, month=1, day=1)
        else:
            first = day.replace(day=1)
            after = (first + timedelta(days=31)).replace(day=1)
        if span == "week":
            monday = day - timedelta(days=day.weekday())
            first, after = max(first, monday), min(after, monday + timedelta(weeks=1))
        return self.midnight(first), self.midnight(after)
