"""What there is to keep of an NPC and one player. It holds only what that player may hear of."""

from collections.abc import Iterator
from itertools import groupby, zip_longest

from townsfolk.actors.companions.diary_pages import cover_of, entry_view
from townsfolk.actors.companions.firsts import firsts_with
from townsfolk.actors.dialogue.policy.stance import tone_toward
from townsfolk.actors.dialogue.rendering.address import address_of
from townsfolk.actors.dialogue.rendering.diary_mentions import open_to
from townsfolk.actors.model.companion_definition import Keepsake
from townsfolk.actors.model.companion_views import BondPoint, Dated, DiaryEntryView, KeepsakeView, Quoted
from townsfolk.actors.model.conditions import Tone
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import substance
from townsfolk.actors.model.state.bond import BondChange
from townsfolk.actors.model.state.diary import DiaryEntry
from townsfolk.actors.model.wording.memories import told
from townsfolk.actors.model.wording.phrases import phrase, phrases
from townsfolk.actors.model.wording.set_lines import with_names
from townsfolk.actors.relationships.bonds import bond_now
from townsfolk.actors.safety.care import is_painful
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.actors.safety.open_stages import silent_stage
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.memory.base.records import Query, position
from townsfolk.memory.base.values import replace
from townsfolk.memory.lifecycle.selection import sameness
from townsfolk.memory.lifecycle.tiers import is_routine
from townsfolk.memory.model.memories import SPEECH, Line, Memory


def transcript_with(npc: Npc, player: str) -> list[Line]:
    """What they said to each other, or with each other in the room."""
    lines = npc.records.find(Line, Query(subject=player))
    allow = taboos_toward(npc, player).allow if npc.is_minor(player) else bool
    return [
        line
        for line in lines
        if line.account.whom in (npc.id, player, None)
        and npc.may_tell(line.access, player)
        and (line.account.who == player or (line.account.who == npc.id and allow(line.words)))
    ]


def transcript_text(npc: Npc, player: str) -> str:
    """A line's further rows are indented, so that none can pose as another's."""
    parts = [_title(npc, player)]
    for day, lines in groupby(transcript_with(npc, player), key=lambda line: _date(npc, line)):
        parts.append(f"\n{day or phrase(npc.language, 'keepsake.undated')}")
        for line in lines:
            clock = f"{npc.calendar.local(line.at):%H:%M} " if day else ""
            words = "\n    ".join(line.words.splitlines())
            parts.append(
                clock
                + phrase(npc.language, "keepsake.line", name=npc.name_of(line.account.who or ""), words=words)
            )
    return "\n".join(parts) + "\n"


def keepsake_of(npc: Npc, player: str) -> KeepsakeView:
    lines, discretion = transcript_with(npc, player), Discretion(npc, player)
    held = npc.records.find(Memory, Query(subject=player))
    changes = npc.records.find(BondChange, Query(subject=player))
    days, tone = _days_together(npc, player, lines, held, changes), tone_toward(npc, bond_now(npc, player))
    diary = tuple(_from_the_diary(npc, player, days))
    name = address_of(npc, player)
    return KeepsakeView(
        title=_title(npc, player),
        npc_name=npc.spec.name,
        player_name=npc.name_of(player),
        days_together=len(days),
        first_day=min(days, default=None),
        last_day=max(days, default=None),
        lines=len(lines),
        bond=npc.drawn_line(f"keepsake.bond.{tone if days else 'stranger'}", player, name=name),
        bond_over_time=_bond_over_time(npc, player, changes),
        exchanges=tuple(_best_exchanges(npc, player, lines, discretion)),
        memories=tuple(_remembered(npc, player, held, discretion)),
        firsts=tuple(
            _first(npc, player, each)
            for each in firsts_with(npc, player, lines)
            if _is_fit(npc, each, discretion)
        ),
        diary_cover=cover_of(npc) if diary else None,
        diary=diary,
        dedication=_dedication(npc, player, tone),
    )


def _is_fit(npc: Npc, memory: Memory, discretion: Discretion) -> bool:
    return discretion.may_hear(memory) and not is_painful(npc, memory.id)


def _dedication(npc: Npc, player: str, tone: Tone) -> str:
    """The designer's; or its last words, once it has said them."""
    ended = silent_stage(npc, player)
    given = ((npc.spec.companion.keepsake or Keepsake()).dedication, ended.stage.opening if ended else None)
    if words := next(filter(taboos_toward(npc, player).allow, filter(None, given)), None):
        return with_names(words, address_of(npc, player), npc.spec.name)
    return npc.drawn_line(f"keepsake.dedication.{tone}", player, name=npc.name_of(player))


def _from_the_diary(npc: Npc, player: str, days: set[str]) -> Iterator[DiaryEntryView]:
    """The days on which most happened between the two."""
    entries = [entry for entry in npc.records.find(DiaryEntry) if entry.date in days]
    pages = {
        entry.date: [each for each in open_to(npc, entry.date, player) if not is_painful(npc, each.memory.id)]
        for entry in entries
    }

    def weight(entry: DiaryEntry) -> float:
        memories = (each.memory for each in pages[entry.date])
        return max(
            (each.importance for each in memories if each.about and each.about.id == player), default=0
        )

    ranked = sorted((entry for entry in entries if pages[entry.date]), key=weight, reverse=True)
    for entry in sorted(ranked[: npc.rules.companions.kept_entries], key=lambda each: each.date):
        yield entry_view(npc, entry, pages[entry.date])


def _title(npc: Npc, player: str) -> str:
    title, name = (npc.spec.companion.keepsake or Keepsake()).title, npc.name_of(player)
    if title and taboos_toward(npc, player).allow(title):
        return with_names(title, name, npc.spec.name)
    return phrase(npc.language, "keepsake.title", me=npc.spec.name, name=name)


def _date(npc: Npc, held: Line | Memory) -> str | None:
    return None if held.hold.founding else npc.calendar.date(held.at).isoformat()


def _days_together(
    npc: Npc, player: str, lines: list[Line], held: list[Memory], changes: list[BondChange]
) -> set[str]:
    lived = [each for each in held if each.source.how == "lived"]
    dated: list[Line | Memory] = [
        *(each for each in lines if each.account.who == player),
        *(each for each in lived if not each.digest and not each.has_line),
    ]
    days = set(filter(None, (_date(npc, each) for each in dated)))
    # A summary does not say which of its days were hearsay or the NPC's own messages.
    met = {npc.calendar.day_number(change.at) for change in changes if change.reason.code == "contact"}
    for digest in filter(None, (each.digest for each in lived)):
        deeds = [each for each in digest.tallies if each.account.kind != SPEECH]
        is_sure = deeds == list(digest.tallies) and all(
            not each.heard and npc.id in (each.account.who, each.account.whom) for each in deeds
        )
        sure = (day for day in digest.days if is_sure or (deeds and day in met))
        days.update(npc.calendar.date_of_day(day).isoformat() for day in sure)
    return days


def _bond_over_time(npc: Npc, player: str, changes: list[BondChange]) -> tuple[BondPoint, ...]:
    today = bond_now(npc, player)
    moments = [
        *((each.at, each.trust, each.affection) for each in changes),
        (npc.now, today.trust, today.affection),
    ]
    by_day = {npc.calendar.date(moment[0]): moment for moment in moments}
    return tuple(
        BondPoint(at=npc.calendar.iso(at), trust=trust, affection=affection)
        for at, trust, affection in by_day.values()
    )


def _best_exchanges(
    npc: Npc, player: str, lines: list[Line], discretion: Discretion
) -> Iterator[tuple[Quoted, ...]]:
    """Those in which the player said what mattered most, and not in anger or distress."""
    exchanges: dict[tuple[str | None, str], list[Line]] = {}
    for line, answer in zip_longest(lines, lines[1:]):
        is_theirs = line.account.who == player and substance(line.words)
        if is_theirs and (memory := npc.memory.held(line.id)) and _is_fit(npc, memory, discretion):
            is_answered = answer and answer.account.who == npc.id and _date(npc, answer) == _date(npc, line)
            if not (answer and any(is_painful(npc, each) for each in answer.quotes)):
                exchanges.setdefault(sameness(memory), [line, answer] if answer and is_answered else [line])
    ranked = sorted(
        exchanges.values(), key=lambda each: (-each[0].importance, -len(each), -substance(each[0].words))
    )
    for exchange in sorted(ranked[: npc.rules.companions.best_exchanges], key=lambda each: position(each[0])):
        yield tuple(_quoted(npc, line) for line in exchange)


def _quoted(npc: Npc, line: Line) -> Quoted:
    who = line.account.who or ""
    return Quoted(date=_date(npc, line), who=who, name=npc.name_of(who), text=line.words)


def _remembered(npc: Npc, player: str, held: list[Memory], discretion: Discretion) -> Iterator[Dated]:
    """As clearly as it remembers them today."""
    worthy = (
        each
        for each in held
        if not each.digest
        and (each.locked or each.hold.precious or not is_routine(npc.memory, each))
        and npc.memory.clarity(each) in (("clear",) if each.has_line else ("clear", "fuzzy"))
        and _is_fit(npc, each, discretion)
    )
    weightiest = sorted(worthy, key=npc.memory.weight, reverse=True)[: npc.rules.companions.kept_memories]
    for memory in sorted(weightiest, key=position):
        text = told(npc.addressing(player), npc.calendar, memory, npc.memory.clarity(memory))
        yield Dated(date=_date(npc, memory), text=text)


def _first(npc: Npc, player: str, memory: Memory) -> Dated:
    account, key = memory.account, f"keepsake.first.{memory.account.kind}"
    what = npc.addressing(player).sentence(replace(account, target=None) if memory.has_line else account)
    label = phrase(npc.language, key if key in phrases(npc.language) else "keepsake.first.other")
    return Dated(date=_date(npc, memory), label=label, text=what)
