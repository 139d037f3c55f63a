"""Reading a chat log in any format. The whole file is checked first, so that a bad one imports nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path

from townsfolk.memory.base.words import normalise
from townsfolk.tools.importers.chats.log import WORDS, ChatLine, ChatLog
from townsfolk.tools.importers.chats.structured import read_json_chat, read_table_chat
from townsfolk.tools.importers.files import plain_text_of, within
from townsfolk.tools.importers.headings import read_headed_table
from townsfolk.tools.importers.parts import parts_of
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import convert_each, parse
from townsfolk.world.chats.plain import WrittenLine, read_plain_chat
from townsfolk.world.chats.times import DateOrder, is_serial, read_times

_STRAY_MARKS = ' .,;:!?*-"“”。，、；：！？'
REGULARS_COMPARED = 10
_OPENS_WITH_A_TIME = re.compile(r"[\d./年月日号 -]{0,12}\d:\d\d")


def read_chat_log(
    path: Path, order: DateOrder | None = None, speakers: Sequence[str] = (), year: int | None = None
) -> ChatLog:
    text, log = plain_text_of(path), ChatLog()
    with within(path):
        written = _lines_in(text, path.suffix.lower(), speakers, log.notes)
        spoken = [line for line in written if not (isinstance(line.text, str) and not line.text.strip())]
        if not spoken:
            raise Invalid(
                'There are no lines of speech here. Write one a line, like "Ann: Hello" or '
                '"2026-03-02 09:00 Ann: Hello".'
            )
        if len(spoken) < len(written):
            log.notes.append(f"Lines without words, left out: {len(written) - len(spoken)}.")
        times = read_times([(line.place, line.at) for line in spoken], order, year)
        if any(str(line.at or "").strip() and not at for line, at in zip(spoken, times, strict=True)):
            log.notes.append('Times of day that follow no date, or only a day such as "today", are not used.')
        if not any(times) and (
            timed := sum(bool(_OPENS_WITH_A_TIME.match(str(line.text))) for line in spoken)
        ):
            log.notes.append(
                f"Lines whose words open with a time, which is kept as words and dates nothing: {timed}. "
                'To use it, write "2026-03-02 09:00 Ann: Hello".'
            )
        if serial := next(
            ((line.at, at) for line, at in zip(spoken, times, strict=True) if is_serial(line.at)), None
        ):
            log.notes.append("Numbers are read as a spreadsheet's dates: {} is {}.".format(*serial))
        spellings = _spellings_in(spoken, log.notes)
        placed = ((line.place, (line, at)) for line, at in zip(spoken, times, strict=True))
        convert_each(placed, lambda each: _add(log, *each, spellings))
    return log


def _lines_in(text: str, suffix: str, speakers: Sequence[str], notes: list[str]) -> list[WrittenLine]:
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return read_json_chat(text, notes)
    if table := read_headed_table(text, WORDS["fields"], {"speaker", "text"}):
        return read_table_chat(table, notes)
    if suffix in (".csv", ".tsv"):
        raise Invalid("A table of a chat needs the columns Speaker and Text. Add a header with both.")
    return read_plain_chat(text, speakers, notes)


def _plainly(speaker: str) -> str:
    spaced = " ".join(normalise(speaker).split())
    return spaced.strip(_STRAY_MARKS) or spaced


def _spellings_in(lines: Sequence[WrittenLine], notes: list[str]) -> dict[str, str]:
    """Names that differ only in case, spaces or a stray mark are one. The first clean spelling wins."""
    written = dict.fromkeys(line.speaker.strip() for line in lines if isinstance(line.speaker, str))
    spellings: dict[str, str] = {}
    for name in sorted(written, key=lambda name: name != name.strip(_STRAY_MARKS)):
        if (chosen := spellings.setdefault(_plainly(name), name)).casefold() != name.casefold():
            notes.append(f"{name!r} is read as {chosen!r}.")
    for name, other in _near_misses(lines, spellings):
        notes.append(f"{name!r} speaks once, and is read as someone other than {other!r}.")
    return spellings


def _near_misses(lines: Sequence[WrittenLine], spellings: dict[str, str]) -> Iterator[tuple[str, str]]:
    turns = Counter(spellings[_plainly(line.speaker)] for line in lines if isinstance(line.speaker, str))
    regulars = [name for name, count in turns.most_common(REGULARS_COMPARED) if count > 1]
    for name in (name for name, count in turns.items() if count == 1):
        yield from ((name, other) for other in get_close_matches(name, regulars, n=1))


def _add(log: ChatLog, line: WrittenLine, at: datetime | None, spellings: dict[str, str]) -> None:
    speaker = line.speaker
    if isinstance(speaker, str):
        speaker = spellings[_plainly(speaker)]
    for part in parts_of(line.text) if isinstance(line.text, str) else [line.text]:
        given = {"speaker": speaker, "text": part, "at": at}
        log.lines.append(parse(ChatLine, {name: value for name, value in given.items() if value is not None}))
    if line.is_npc:
        log.npcs[log.lines[-1].speaker] = None
