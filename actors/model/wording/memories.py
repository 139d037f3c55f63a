"""The wording of whole memories: summaries, and what is left of a memory as it blurs."""

from townsfolk.actors.model.fields import Language
from townsfolk.actors.model.wording.accounts import Teller, without_details
from townsfolk.actors.model.wording.phrases import counted, phrase
from townsfolk.actors.model.wording.topics import topic_in
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.units import DAY, HOUR
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import SPEECH, Clarity, Digest, Memory, Tally

DAYS_IN_A_WEEK = 7
TALLIES_TOLD = 4
TONE_MARGIN = 0.03
"""Mean valence beyond which dealings count as friendly or as tense."""
STEADY_SHARE = 0.5
"""Share of a period's days with contact from which it counts as steady."""
STEADY_DAYS = 3
_AGES = (("years", 365 * DAY), ("months", 30 * DAY), ("weeks", 7 * DAY), ("days", DAY), ("hours", HOUR))
_COUNTED_IN_DAYS = 14 * DAY


def memory_text(teller: Teller, calendar: Calendar, memory: Memory) -> str:
    if memory.digest:
        return _summary(teller, calendar, memory, memory.digest)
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


def _summary(teller: Teller, calendar: Calendar, memory: Memory, digest: Digest) -> str:
    language = teller.language
    # The NPC's side of a conversation goes without saying.
    theirs = [
        each for each in digest.tallies if (each.account.kind, each.account.who) != (SPEECH, teller.speaker)
    ]
    tallies = theirs or list(digest.tallies)
    parts = [_tally(teller, tally) for tally in tallies[:TALLIES_TOLD]]
    if rest := sum(tally.count for tally in tallies[TALLIES_TOLD:]):
        parts.append(counted(language, "summary.rest", rest))
    if digest.topics:
        parts.append(phrase(language, "summary.topics", topics=teller.word("list").join(digest.topics)))
    if memory.about and sum(tally.count for tally in tallies if not tally.heard) > 1:
        parts.append(_conclusion(teller, memory, digest))
    first = calendar.date(calendar.bounds(digest.first, "week")[0])
    month = phrase(language, f"month.{first.month}")
    period = phrase(language, f"summary.{digest.span}", year=first.year, month=month, day=first.day)
    return phrase(language, "summary.whole", period=period, what=teller.word("semicolon").join(parts))


def _tally(teller: Teller, tally: Tally) -> str:
    what = counted(teller.language, "summary.times", tally.count, what=teller.plainly(tally.account))
    return phrase(teller.language, "summary.heard", what=what) if tally.heard else what


def _conclusion(teller: Teller, memory: Memory, digest: Digest) -> str:
    tone = (
        "friendly" if memory.valence > TONE_MARGIN else "tense" if memory.valence < -TONE_MARGIN else "civil"
    )
    days, period = len(digest.days), digest.days[-1] - digest.days[0] + 1
    if days < STEADY_DAYS or days < STEADY_SHARE * period:
        return teller.word(tone)
    return teller.word(tone) + teller.word("comma") + teller.word("steady")
