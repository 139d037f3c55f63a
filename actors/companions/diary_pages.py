"""Reading the diary: its records in words, with today's names."""

from collections import Counter
from collections.abc import Iterator, Sequence

from townsfolk.actors.companions.diary_sample import part_of_day
from townsfolk.actors.model.companion_definition import Diary
from townsfolk.actors.model.companion_views import Cover, DiaryEntryView, PassageView
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.diary import DiaryEntry, Passage
from townsfolk.actors.model.wording.phrases import counted, phrase
from townsfolk.memory.lifecycle.tiers import is_routine
from townsfolk.memory.model.memories import SPEECH, Memory

FELT_FROM = 0.15
"""Valence times importance, summed, from which a day was a good or a bad one."""
MOST_REFLECTIONS = 4
FURTHER = ("more", "also", "told")
"""Ways to quote someone who has been quoted that day already."""


def cover_of(npc: Npc) -> Cover:
    diary = npc.spec.companion.diary or Diary()
    return Cover(
        title=diary.title or phrase(npc.language, "diary.title", me=npc.spec.name), paper=diary.paper
    )


def entry_view(
    npc: Npc, entry: DiaryEntry, passages: Sequence[Passage], *, is_whole: bool = False
) -> DiaryEntryView:
    """Its mood too comes from the passages shown, so that it gives nothing else away."""
    views = (
        PassageView(
            at=npc.calendar.iso(each.at),
            text=each.words or text,
            event=each.memory.event,
            count=each.count,
            voice="model" if each.words else "built_in",
        )
        for each, text in zip(passages, worded(npc, passages), strict=True)
    )
    note = phrase(npc.language, "diary.sampled", used=entry.used, total=entry.total)
    return DiaryEntryView(
        date=entry.date,
        opening=npc.drawn_line(f"diary.opening.{_mood(npc, passages)}", entry.date),
        passages=tuple(views),
        note=note if is_whole and entry.used < entry.total else None,
        used=entry.used if is_whole else None,
        total=entry.total if is_whole else None,
        written_at=npc.calendar.iso(entry.written_at),
    )


def worded(npc: Npc, passages: Sequence[Passage]) -> Iterator[str]:
    weighty = sorted(
        (each for each in passages if _is_weighty(npc, each)), key=lambda each: -each.memory.importance
    )
    part, reflections = None, Counter[str]()
    lines_from = Counter[str | None]()
    for passage in passages:
        memory, before = passage.memory, part
        clause = _clause(npc, passage, lines_from[memory.account.who])
        lines_from[memory.account.who] += _is_quoted(memory)
        if npc.calendar.date(memory.at).isoformat() != passage.date and not memory.hearing:
            clause = phrase(npc.language, "diary.late", what=clause)
        elif (part := part_of_day(npc, passage.at)) != before:
            clause = phrase(npc.language, f"diary.{part}", what=clause)
        sentences = [npc.teller.finished(clause, memory.account)]
        if passage in weighty[:MOST_REFLECTIONS]:
            feeling = _feeling(npc, memory)
            sentences.append(
                npc.drawn_line(f"diary.reflection.{feeling}", passage.date, skip=reflections[feeling])
            )
            reflections[feeling] += 1
        yield npc.teller.joined(sentences)


def _clause(npc: Npc, passage: Passage, quoted_before: int) -> str:
    memory = passage.memory
    account = memory.account
    if _is_quoted(memory) and quoted_before and account.whom == npc.id and not memory.source.chain:
        clause = npc.teller.quoting(account, f"diary.further.{FURTHER[quoted_before % len(FURTHER)]}")
    else:
        clause = npc.teller.placed(npc.teller.learned(account, memory.source), account)
    if passage.count == 1:
        return clause
    if _is_quoted(memory):
        return phrase(npc.language, "diary.repeated", what=clause)
    return counted(npc.language, "summary.times", passage.count, what=clause)


def _is_quoted(memory: Memory) -> bool:
    return memory.account.kind == SPEECH and bool(memory.account.text)


def _is_weighty(npc: Npc, passage: Passage) -> bool:
    return not is_routine(npc.memory, passage.memory)


def _feeling(npc: Npc, memory: Memory) -> str:
    if memory.source.how == "heard":
        return "heard"
    if memory.account.who == npc.id:
        return "own"
    if memory.account.kind == SPEECH:
        return "told" if memory.valence >= 0 else "troubled"
    if not memory.valence:
        return "noted"
    return ("glad" if memory.valence > 0 else "bitter") + ("" if memory.source.how == "lived" else "_to_see")


def _mood(npc: Npc, passages: Sequence[Passage]) -> str:
    felt = [each.memory.valence * each.memory.importance for each in passages if _is_weighty(npc, each)]
    is_good, is_bad = (sum(max(0.0, sign * each) for each in felt) >= FELT_FROM for sign in (1, -1))
    if is_good or is_bad:
        return "mixed" if is_good and is_bad else "good" if is_good else "bad"
    return "ordinary" if felt else "quiet"
