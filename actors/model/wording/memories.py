"""The wording of whole memories, and of what is left of one as it blurs."""

from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.wording.accounts import Teller, without_details
from townsfolk.actors.model.wording.phrases import counted, phrase
from townsfolk.actors.model.wording.summaries import summary_text
from townsfolk.actors.model.wording.topics import topic_in
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.units import DAY, HOUR
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import SPEECH, Clarity, Memory

DAYS_IN_A_WEEK = 7
_AGES = (("years", 365 * DAY), ("months", 30 * DAY), ("weeks", 7 * DAY), ("days", DAY), ("hours", HOUR))
_COUNTED_IN_DAYS = 14 * DAY


def memory_text(teller: Teller, calendar: Calendar, memory: Memory) -> str:
    if memory.digest:
        return summary_text(teller, calendar, memory, memory.digest)
    return teller.sentence(memory.account, memory.source)


def told(
    teller: Teller,
    calendar: Calendar,
    memory: Memory,
    clarity: Clarity,
    colour: str | None = None,
    cue: str = "",
) -> str:
    if clarity == "clear":
        return memory_text(teller, calendar, memory)
    if clarity == "fuzzy":
        return teller.finished(topic_of(teller, memory, colour, cue), memory.account)
    if memory.about is None:
        return phrase(teller.language, "memory.trace")
    return phrase(teller.language, "memory.trace_of", name=teller.name_of(memory.about))


def topic_of(teller: Teller, memory: Memory, colour: str | None = None, cue: str = "") -> str:
    """Who did what kind of thing to whom, and no more.

    `colour` is how a mood makes it seem, and `cue` the words that called it to mind.
    """
    if memory.digest:
        clause = phrase(
            teller.language, "memory.often", what=teller.plainly(memory.digest.tallies[0].account)
        )
    else:
        clause = teller.plainly(without_details(memory.account))
    if memory.account.kind == SPEECH and (topic := topic_in(teller, memory, cue)):
        clause = phrase(teller.language, "memory.topic", what=clause, topic=topic)
    if colour:
        clause = phrase(teller.language, f"memory.{colour}", what=clause)
    return teller.as_told(clause, memory.source, memory.account)


def age_of(language: Language, keeper: Keeper, memory: Memory) -> str:
    if memory.hold.founding:
        return phrase(language, "ago.once")
    return time_ago(language, keeper.now - memory.at, keeper.paced(DAY, memory.access))


def time_ago(language: Language, elapsed: int, day: int) -> str:
    """A purely relative label, counted in days of the given length."""
    elapsed = elapsed * DAY // day
    for unit, length in _AGES:
        if elapsed >= length and (unit != "weeks" or elapsed >= _COUNTED_IN_DAYS):
            return counted(language, f"ago.{unit}", elapsed // length)
    return phrase(language, "ago.moments")


def dated(language: Language, calendar: Calendar, at: int, now: int) -> str:
    """A label by the calendar: "yesterday", "last Wednesday", "4 June 2026, 6 months ago"."""
    day = calendar.date(at)
    days_ago = (calendar.date(now) - day).days
    if days_ago <= 1:
        return phrase(language, "dated.yesterday" if days_ago == 1 else "dated.today")
    if days_ago < DAYS_IN_A_WEEK:
        week = "this_week" if days_ago <= calendar.date(now).weekday() else "last_week"
        return phrase(language, f"dated.{week}", weekday=phrase(language, f"weekday.{day.isoweekday()}"))
    month, ago = phrase(language, f"month.{day.month}"), time_ago(language, days_ago * DAY, DAY)
    return phrase(language, "dated.earlier", year=day.year, month=month, day=day.day, ago=ago)
