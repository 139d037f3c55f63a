"""Reading a chat as people paste it: "Name: words", with or without a time."""

import re
from collections import Counter
from collections.abc import Sequence

from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.base.words import is_chinese
from townsfolk.world.api.errors import Invalid
from townsfolk.world.chats.headings import Opening, headed
from townsfolk.world.chats.times import (
    BEFORE_THE_CLOCK,
    CLOCK,
    DAY,
    DECORATION,
    EPOCH,
    LONGEST_TIME,
    WEEKDAY,
    is_clock_alone,
    is_day,
)

MOST_WORDS_IN_A_NAME = 4
LONGEST_SURE_CHINESE_NAME = 3

_LABELS = table_in(__package__, "words.toml")["labels"]
_BRACKETED = r"[\[(（【](?=[^\])）】]{0,60}?\d[-/.:年]\d|[^\])）】]{0,60}?\d{4})([^\])）】]{1,60})[\])）】]"
_LEADING_TIME = re.compile(
    rf"(?:{_BRACKETED}|((?:{WEEKDAY})?(?:{DAY})(?:{BEFORE_THE_CLOCK}(?:{CLOCK}))?|{CLOCK}|{EPOCH}))"
    r"\s*(?:[-–|]\s)?\s*"
)
_SPEAKER = re.compile(
    rf"(?:[-•] )?[*_]{{0,2}}([^:：*\s][^:：*]{{0,39}}?)[*_]{{0,2}}\s*(?:{_BRACKETED})?\s*[:：](?!//)(?:\*\*)?"
)
_ANGLED_SPEAKER = re.compile(r"[<【]([^<>【】]{1,40})()[>】][:：]?")
_NO_NAME = re.compile(r"[!?,;\"“”。！？，；「」]")
_REST_OF_A_TIME = re.compile(r"\d[.:/h]\d|\s[-–|]\s|^[A-Z]{1,3}[SD]?T\s")
_DIRECTION = re.compile(r"(.+?)\s*([(（][^()（）]+[)）])")


@immutable
class WrittenLine:
    """As the file has it, before any check."""

    place: str
    speaker: object
    text: object
    at: object = None
    is_npc: bool | None = None
    """None when the file does not say."""


def read_plain_chat(
    text: str, speakers: Sequence[str], notes: list[str], option: str = "--speaker NAME"
) -> list[WrittenLine]:
    """A line that names no speaker carries on the one above. `option` is how the user can give `speakers`."""
    rows = {number: row.lstrip("\u200e") for number, row in enumerate(text.split("\n"), 1) if row.strip()}
    by_headings = headed(rows)
    rows, openings = by_headings or (rows, _openings_in(rows, speakers, option))
    lines: list[WrittenLine] = []
    texts: list[list[str]] = []
    left_out: list[int] = []
    days: list[int] = []
    day, is_timed = "", any(opening.at for opening in openings.values())
    for number, row in rows.items():
        if opening := openings.get(number):
            at = f"{day} {opening.at or ''}" if not opening.at or is_clock_alone(opening.at) else opening.at
            lines.append(WrittenLine(f"line {number}", opening.speaker, "", at))
            texts.append([opening.words])
            day = ""
        elif by_headings and texts and not any(texts[-1]):
            texts[-1].append(row.strip())
        elif len(row) <= LONGEST_TIME and is_day(row.strip(DECORATION)):
            day = row.strip(DECORATION)
            days.append(number)
        elif not lines or (is_timed and not by_headings and _LEADING_TIME.match(row)):
            left_out.append(number)
        else:
            texts[-1].append(row.strip())
    if left_out:
        notes.append(
            f"Lines that nobody speaks, left out: {len(left_out)}, the first being line {left_out[0]}."
        )
    if days:
        notes.append(f"Lines read as the date of what follows: {len(days)}, the first being line {days[0]}.")
    if carried := sum(max(0, sum(map(bool, words)) - 1) for words in texts):
        notes.append(f"Lines without a name, joined to the line above: {carried}.")
    return [
        replace(line, text="\n".join(filter(None, words))) for line, words in zip(lines, texts, strict=True)
    ]


def _openings_in(rows: dict[int, str], speakers: Sequence[str], option: str) -> dict[int, Opening]:
    found = {number: opening for number, row in rows.items() if (opening := _opening_of(row.strip()))}
    wanted = {name.casefold() for name in speakers}
    for number, each in found.items():
        if each.speaker.casefold() not in wanted and (directed := _DIRECTION.fullmatch(each.speaker)):
            found[number] = Opening(directed[1], f"{directed[2]} {each.words}", each.at)
        if each.at and not speakers and _REST_OF_A_TIME.search(each.speaker):
            raise Invalid(
                f"line {number}: {each.speaker!r} seems to hold a part of the time. Write times like "
                f"2026-03-02 09:00, or name each speaker with {option}."
            )
    if speakers:
        found = {number: each for number, each in found.items() if each.speaker.casefold() in wanted}
        if silent := wanted - {each.speaker.casefold() for each in found.values()}:
            raise Invalid(f"No line opens with {min(silent)!r} and a colon. Check the spelling in {option}.")
        return found
    if 2 * len(timed := {number: each for number, each in found.items() if each.at}) > len(found):
        names = {each.speaker for each in timed.values()}
        return {number: each for number, each in found.items() if each.speaker in names}
    turns = Counter(each.speaker.casefold() for each in found.values())
    once = {number: each.speaker for number, each in found.items() if turns[each.speaker.casefold()] == 1}
    for number, name in once.items():
        if _is_prose(name):
            del found[number]
        elif name.casefold() in _LABELS or (
            len(turns) > 2 and (_could_be_prose(name) or _could_be_listed(found, number))
        ):
            raise Invalid(
                f"line {number}: {name!r} could be a speaker or a part of the text. "
                f"Name each speaker with {option}."
            )
    return found


def _opening_of(row: str) -> Opening | None:
    time = _LEADING_TIME.match(row)
    rest = row[time.end() :] if time else row
    if not (name := _ANGLED_SPEAKER.match(rest) or _SPEAKER.match(rest)):
        return None
    words = rest[name.end() :]
    is_within_a_number = name[1][-1].isdigit() and words[:1].isdigit()
    at = (time[1] or time[2]) if time else name[2]
    return None if is_within_a_number else Opening(name[1].strip(), words.strip(), at or None)


def _is_prose(name: str) -> bool:
    return len(name.split()) > MOST_WORDS_IN_A_NAME or _NO_NAME.search(name) is not None


def _could_be_prose(name: str) -> bool:
    if is_chinese(name):
        return len(name) > LONGEST_SURE_CHINESE_NAME or name.endswith(("说", "道", "问"))
    return len(name.split()) > 1 or not name[0].isalpha()


def _could_be_listed(openings: dict[int, Opening], number: int) -> bool:
    """As in "Iron: 3 bars"."""
    above = openings.get(number - 1)
    return openings[number].words[:1].isdigit() or (above is not None and above.words.endswith((":", "：")))
