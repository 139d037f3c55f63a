from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.units import HOUR
from townsfolk.memory.search.time_words import stretch_in

CALENDAR = Calendar(ZoneInfo("Asia/Shanghai"))
NOW = CALENDAR.moment(datetime(2026, 4, 15, 1))  # A Wednesday here, and still Tuesday in UTC.


@pytest.mark.parametrize(
    ("texts", "first", "last"),
    [
        (("What did I buy yesterday?", "昨天买了什么", "last night"), "2026-04-14", "2026-04-14"),
        (
            ("the day before yesterday", "前天", "two days ago", "两天前", "on Monday", "周一"),
            "2026-04-13",
            "2026-04-13",
        ),
        (("last week", "上周发生了什么", "上个星期"), "2026-04-06", "2026-04-12"),
        (("last Wednesday", "上周三"), "2026-04-08", "2026-04-08"),
        (("last month", "上个月", "in March", "三月份", "March 2026", "今年3月"), "2026-03-01", "2026-03-31"),
        (("last spring", "去年春天", "the spring of 2025"), "2025-03-01", "2025-05-31"),
        (("this spring", "in the spring", "今年春天"), "2026-03-01", "2026-05-31"),
        (("last winter", "去年冬天"), "2025-12-01", "2026-02-28"),
        (("in May", "五月"), "2025-05-01", "2025-05-31"),
        (("on 4 June", "June 4th, 2025", "6月4日", "六月四号", "2025-06-04"), "2025-06-04", "2025-06-04"),
        (("last year", "去年", "in 2025", "2025年"), "2025-01-01", "2025-12-31"),
        (("three months ago", "三个月前", "3个月以前"), "2025-12-31", "2026-01-30"),
        (("in the past 3 days", "最近三天"), "2026-04-12", "2026-04-15"),
        (("twenty-one days ago", "21天前", "３月２５日"), "2026-03-25", "2026-03-25"),
        (("last weekend", "上周末"), "2026-04-11", "2026-04-12"),
        (("since March",), "2026-03-01", "2026-04-15"),
        (("on 29 February",), "2024-02-29", "2024-02-29"),
    ],
)
def test_a_stretch_is_read_in_the_worlds_time_zone(texts, first, last):
    for text in texts:
        stretch = stretch_in(text, CALENDAR, NOW)
        assert (text, str(CALENDAR.date(stretch.start)), str(CALENDAR.date(stretch.end - 1))) == (
            text,
            first,
            last,
        )


@pytest.mark.parametrize(
    "text",
    [
        "May I come in?",
        "the spring by the mill",
        "Did they march?",
        "31 February",
        "in 0000",
        "以前天天下雨",
        "你去过月亮湾吗",
        "Did you fall?",
        "下周五",
        "明年三月",
        "明年春天",
        "the last day of the siege",
    ],
)
def test_other_words_name_no_time(text):
    assert stretch_in(text, CALENDAR, NOW) is None


def test_short_days_are_counted_as_a_player_lives_them():
    stretch = stretch_in("three days ago", CALENDAR, NOW, day=HOUR)
    assert stretch.start < NOW - 3 * HOUR < stretch.end < NOW - 2 * HOUR
