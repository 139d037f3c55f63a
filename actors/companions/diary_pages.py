"""Reading the diary: its records in words, with today's names."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from townsfolk.actors.companions.diary_outcomes import is_apology
from townsfolk.actors.companions.diary_sample import part_of_day
from townsfolk.actors.companions.diary_talk import has_words, report_of
from townsfolk.actors.dialogue.rendering.diary_mentions import SETTLING
from townsfolk.actors.model.companion_definition import Diary
from townsfolk.actors.model.companion_views import Cover, DiaryEntryView, PassageView
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.diary import DiaryEntry, Passage
from townsfolk.actors.model.wording.narration import COURTESIES, doing, run_together, subject_of, themes_named
from townsfolk.actors.model.wording.phrases import phrase
from townsfolk.memory.base.units import HOUR
from townsfolk.memory.lifecycle.tiers import is_routine
from townsfolk.memory.model.memories import SPEECH, Memory

FELT_FROM = 0.15
"""Valence times importance, summed, from which a day was a good or a bad one."""
LETDOWN = 0.5
"""How bitter a broken promise is, at the least."""
MOST_REFLECTIONS = 2
DEEDS_IN_A_SCENE = 4
LATER_FROM = HOUR // 2

Scene = list[Passage]
"""Passages that are told together: one that matters, or one person's routine in a part of the day."""


def cover_of(npc: Npc) -> Cover:
    diary = npc.spec.companion.diary or Diary()
    return Cover(
        title=diary.title or phrase(npc.language, "diary.title", me=npc.spec.name), paper=diary.paper
    )


def entry_view(
    npc: Npc, entry: DiaryEntry, passages: Sequence[Passage], *, is_whole: bool = False
) -> DiaryEntryView:
    """Its mood too comes from the passages shown, so that it gives nothing else away."""
    scenes = _scenes(npc, passages)
    views = (
        PassageView(
            at=npc.calendar.iso(scene[0].at),
            text=scene[0].words or text,
            event=scene[0].memory.event,
            count=sum(each.count for each in scene),
            voice="model" if scene[0].words else "built_in",
        )
        for scene, text in zip(scenes, _told(npc, scenes), strict=True)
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
    """Each by itself, for a model, which must not be shown one reader's passage within another's."""
    return _told(npc, [[each] for each in passages])


def _scenes(npc: Npc, passages: Sequence[Passage]) -> list[Scene]:
    scenes: list[Scene] = []
    latest: dict[Hashable, Scene] = {}
    for passage in passages:
        key = passage.memory.account.who, part_of_day(npc, passage.at)
        scene = latest.get(key)
        if scene and _belongs(npc, passage, scene):
            scene.append(passage)
        else:
            scenes.append([passage])
            latest[key] = scenes[-1]
    return scenes


def _belongs(npc: Npc, passage: Passage, scene: Scene) -> bool:
    first = scene[0]
    if passage.words or first.words or not _is_everyday(npc, passage) or not _is_of_the_day(npc, first):
        return False
    if _is_courtesy(npc, passage):
        return True
    deeds = sum(each.memory.account.kind != SPEECH for each in scene)
    return _is_everyday(npc, first) and deeds < DEEDS_IN_A_SCENE


def _is_everyday(npc: Npc, passage: Passage) -> bool:
    has_outcome = passage.memory.status != "active"
    return _is_of_the_day(npc, passage) and not (has_outcome or _is_weighty(npc, passage))


def _is_of_the_day(npc: Npc, passage: Passage) -> bool:
    """Whether someone did it that day, before the NPC's eyes."""
    memory = passage.memory
    return bool(memory.account.actor) and not memory.source.chain and not _is_late(npc, passage)


def _is_late(npc: Npc, passage: Passage) -> bool:
    memory = passage.memory
    is_earlier = npc.calendar.date(memory.at).isoformat() != passage.date
    return is_earlier and not memory.hearing and not memory.id.endswith(SETTLING)


def _is_courtesy(npc: Npc, passage: Passage) -> bool:
    """A hello, a goodbye or talk of nothing, which goes without saying beside anything else."""
    memory, account = passage.memory, passage.memory.account
    is_idle = account.kind == SPEECH and not themes_named(npc.teller, [memory.theme])
    is_bare = account.whom == npc.id and not account.text and _is_everyday(npc, passage)
    return is_bare and (is_idle or account.kind in COURTESIES)


def _told(npc: Npc, scenes: Sequence[Scene]) -> Iterator[str]:
    # What has an outcome needs no reflection, and "it still stings" would be untrue of what was mended.
    weighty = [first for first, *_ in scenes if _is_weighty(npc, first) and first.memory.status == "active"]
    weighty.sort(key=lambda each: -each.memory.importance)
    before, lead, reflections = None, None, Counter[str]()
    last_open = next((first for first, *_ in reversed(scenes) if first.memory.status == "open"), None)
    for scene in scenes:
        first, memory = scene[0], scene[0].memory
        follows_talk = before and has_words(before.memory) and before.memory.account.who == memory.account.who
        lead_before, lead = lead, _lead(npc, first, before)
        again = bool(follows_talk) and lead == "then" and has_words(memory)
        # "Then" at every turn would make a list of it.
        lead = None if lead == "then" and (again or lead_before == "then") else lead
        clauses = _clauses(npc, scene, again=again)
        if lead:
            clauses[0] = phrase(npc.language, f"diary.{lead}", what=clauses[0])
        before = before if _is_late(npc, first) or _is_letdown(first) else scene[-1]
        sentences = [npc.teller.finished(each, memory.account) for each in clauses]
        if _needs_outcome(npc, memory, scenes) and (memory.status != "open" or first is last_open):
            sentences.append(phrase(npc.language, f"diary.outcome.{memory.status}"))
        elif first in weighty[:MOST_REFLECTIONS]:
            feeling = _feeling(npc, memory)
            sentences.append(
                npc.drawn_line(f"diary.reflection.{feeling}", first.date, skip=reflections[feeling])
            )
            reflections[feeling] += 1
        yield npc.teller.joined(sentences)


def _lead(npc: Npc, passage: Passage, before: Passage | None) -> str | None:
    if _is_late(npc, passage):
        return "late"
    if _is_letdown(passage):
        return None
    part = part_of_day(npc, passage.at)
    if before is None or part != part_of_day(npc, before.at):
        return part
    if passage.at - before.at >= LATER_FROM:
        return "later"
    return "then" if passage.memory.about == before.memory.about else None


def _is_letdown(passage: Passage) -> bool:
    """What failed to happen has no time of day."""
    return passage.memory.id.endswith(SETTLING) and passage.memory.status == "broken"


def _needs_outcome(npc: Npc, memory: Memory, scenes: Sequence[Scene]) -> bool:
    """Not if its own words tell it, or those of a later passage."""
    if memory.status == "active" or memory.id.endswith(SETTLING) or is_apology(npc, memory):
        return False
    return not any(
        (kind.effect, memory.status) in (("kept", "kept"), ("apology", "mended"))
        for other in (each.memory for scene in scenes for each in scene)
        if other.at >= memory.at and other.account.parties == memory.account.parties
        if (kind := npc.rules.kinds.get(other.account.kind))
    )


def _clauses(npc: Npc, scene: Scene, *, again: bool) -> list[str]:
    """What was done and talked of, in one breath, and then what was said."""
    teller, memory = npc.teller, scene[0].memory
    actor = memory.account.actor
    if not _is_everyday(npc, scene[0]) or actor is None:
        return [_clause(npc, scene[0], again=again)]
    telling = [each for each in scene if not _is_courtesy(npc, each)]
    doings = []
    if telling and actor.type == "player" and _is_courtesy(npc, scene[0]):
        doings.append(doing(teller, actor, phrase(npc.language, "summary.came", who=teller.name_of(actor))))
    talks: dict[str | None, list[Memory]] = {}
    for each in telling or scene:
        account = each.memory.account
        if account.kind != SPEECH:
            doings.append(doing(teller, actor, teller.placed(teller.clause(account), account), each.count))
        elif not account.text:
            talks.setdefault(account.whom, []).append(each.memory)
    doings += [doing(teller, actor, _talk(npc, lines)) for lines in talks.values()]
    lines = (each for each in scene if has_words(each.memory))
    said = (
        _clause(npc, each, again=bool(place) or (again and not doings)) for place, each in enumerate(lines)
    )
    return [*run_together(teller, doings), *said]


def _talk(npc: Npc, lines: Sequence[Memory]) -> str:
    """Talk whose words were not kept."""
    account, themes = lines[0].account, themes_named(npc.teller, (each.theme for each in lines))
    if account.actor and account.whom == npc.id:
        who = npc.teller.name_of(account.actor)
        if lines[0].weight_class == "conflict":
            return phrase(npc.language, "diary.hard_words", who=who)
        if themes:
            return phrase(npc.language, "diary.talked_to_me", who=who, themes=themes)
    clause = npc.teller.plainly(account)
    return phrase(npc.language, "diary.talked", what=clause, themes=themes) if themes else clause


def _clause(npc: Npc, passage: Passage, *, again: bool) -> str:
    teller, language, memory, account = npc.teller, npc.language, passage.memory, passage.memory.account
    if memory.id.endswith(SETTLING) and account.actor and account.target:
        is_to_me = account.whom == npc.id
        whom = phrase(language, "first.object") if is_to_me else teller.name_of(account.target)
        form = "let_down" if _is_letdown(passage) else "came_back"
        return phrase(language, f"diary.{form}", who=subject_of(teller, account.actor), whom=whom)
    if has_words(memory):
        clause = report_of(npc, memory, again=again) or teller.clause(account)
        clause = phrase(language, "diary.repeated", what=clause) if passage.count > 1 else clause
    elif account.kind == SPEECH:
        clause = _talk(npc, [memory])
    else:
        clause = "".join(doing(teller, account.actor, teller.clause(account), passage.count))
    clause = teller.placed(teller.as_told(clause, memory.source, account), account)
    if memory.status == "mended" and is_apology(npc, memory):
        return phrase(
            language, f"diary.made_up{'' if memory.source.how == 'lived' else '_others'}", what=clause
        )
    return clause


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


def _valence(passage: Passage) -> float:
    """A promise is glad news only until it is broken."""
    memory = passage.memory
    return -max(abs(memory.valence), LETDOWN) if memory.status == "broken" else memory.valence


def _mood(npc: Npc, passages: Sequence[Passage]) -> str:
    weighty = [each for each in passages if _is_weighty(npc, each)]
    felt = [_valence(each) * each.memory.importance for each in weighty]
    is_good, is_bad = (sum(max(0.0, sign * each) for each in felt) >= FELT_FROM for sign in (1, -1))
    is_good |= any(each.memory.status == "mended" for each in passages)
    if is_good or is_bad:
        return "mixed" if is_good and is_bad else "good" if is_good else "bad"
    return "ordinary" if felt else "quiet"
