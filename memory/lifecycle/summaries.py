"""Folding many small memories into one record that keeps the conclusion, and who did what to whom."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from townsfolk.memory.base.calendar import Span
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import (
    SUMMARY,
    Access,
    Account,
    Counts,
    Digest,
    Hold,
    Memory,
    Rift,
    Source,
    Tally,
)

THINGS_KEPT = 3
GIFT = "gift"
PLEASANTRIES = ("weather", "name")
"""Themes that are only politeness, and are not worth keeping."""
_WIDER: dict[str, Span] = {"visit": "week", "week": "month", "month": "year"}


def fold_due(keeper: Keeper) -> None:
    """Fold everything whose time has come. A late report may pass through several periods at once."""
    while due := keeper.records.find(Memory, Query(due_by=keeper.now)):
        fold(keeper, due)


def fold(keeper: Keeper, memories: Iterable[Memory]) -> None:
    """Replace memories with one summary for each person and period."""
    groups: dict[tuple[str, Span], list[Memory]] = defaultdict(list)
    for memory in memories:
        keeper.records.drop(memory)
        # What a visit's summary counts is folded one by one, and would be counted twice.
        if memory.digest and memory.digest.span == "visit":
            continue
        span = _WIDER[memory.digest.span] if memory.digest else "week"
        start, _ = keeper.calendar.bounds(memory.at, span)
        groups[keeper.id_for(SUMMARY, memory.about and memory.about.id, span, start), span].append(memory)
    for (summary_id, span), members in groups.items():
        earlier = keeper.records.get(Memory, summary_id)
        summary = summarise(keeper, summary_id, span, [earlier, *members] if earlier else members)
        keeper.records.put(
            replace(
                summary, fold_at=_next_folding(keeper, summary, span), locked=bool(earlier and earlier.locked)
            )
        )


def summarise(
    keeper: Keeper, summary_id: str, span: Span | Literal["visit"], members: Sequence[Memory]
) -> Memory:
    about = members[-1].about
    digest = _merge(keeper, span, members)
    if about and digest.met:
        digest = replace(digest, rift=_rift(keeper, about.id, digest, members))
    # A summary mixes open and private things, so only the player it is about may hear it.
    players = (about.id,) if about and about.type == "player" else ()
    stems_from = sorted({player for member in members for player in member.access.players})
    ways = {member.source.how for member in members}
    return Memory(
        id=summary_id,
        tier="session" if span == "visit" else "long_term",
        account=Account(SUMMARY, actor=about, text=digest.details),
        gist="",
        about=about,
        at=digest.first,
        turn=min(member.turn for member in members),
        event=None,
        source=Source(
            "lived" if "lived" in ways else "witnessed" if "witnessed" in ways else "heard",
            confidence=max(member.source.confidence for member in members),
        ),
        access=Access(
            "sealed",
            players=tuple(stems_from),
            speech=any(member.access.speech for member in members),
            only=players,
        ),
        hold=Hold(digest.last),
        valence=round(digest.valence / digest.count, 3),
        weight_class="cooperation",
        first_weight=keeper.rules.weight.curves.chatter.start,
        digest=digest,
    )


def _next_folding(keeper: Keeper, summary: Memory, span: Span) -> int | None:
    if span == "year":
        return None
    tiers = keeper.rules.tiers
    _, end = keeper.calendar.bounds(summary.at, _WIDER[span])
    return end + (tiers.weeks_last if span == "week" else tiers.months_last)


def _digest_of(keeper: Keeper, memory: Memory) -> Digest:
    if memory.digest:
        return memory.digest
    tally, day = _tally_of(keeper, memory), keeper.calendar.day_number(memory.at)
    return Digest(
        span="visit",
        first=memory.at,
        last=memory.at,
        tallies=(tally,),
        days=(day,),
        valence=memory.valence,
        samples=(memory.event,) if memory.event else (),
        met=(day,) if tally.is_visit_to(keeper.owner) else (),
    )


def _tally_of(keeper: Keeper, memory: Memory) -> Tally:
    """Details come only from what passed between the two, as the person may be shown the summary."""
    account, privacy = memory.account, memory.access.privacy
    tally = Tally(Account(account.kind, account.actor, account.target), memory.source.how == "heard", 1)
    if (
        memory.theme
        and memory.theme not in PLEASANTRIES
        and privacy != "sealed"
        and tally.is_visit_to(keeper.owner)
    ):
        return replace(tally, themes=((memory.theme, 1),))
    is_plain = memory.source.how == "lived" and privacy == "open" and not memory.touches
    if account.kind == GIFT and account.object and is_plain:
        return replace(tally, things=((account.object, 1),))
    return tally


def _merge(keeper: Keeper, span: Span | Literal["visit"], members: Sequence[Memory]) -> Digest:
    digests = [_digest_of(keeper, member) for member in members]
    tallies: dict[tuple[str, str | None, str | None, bool], Tally] = {}
    for tally in (tally for digest in digests for tally in digest.tallies):
        key = (tally.account.kind, tally.account.who, tally.account.whom, tally.heard)
        tallies[key] = _added(tallies[key], tally) if key in tallies else tally
    samples = dict.fromkeys(sample for digest in digests for sample in digest.samples)
    return Digest(
        span=span,
        first=min(digest.first for digest in digests),
        last=max(digest.last for digest in digests),
        tallies=tuple(sorted(tallies.values(), key=lambda tally: -tally.count)),
        days=tuple(sorted({day for digest in digests for day in digest.days})),
        valence=round(sum(digest.valence for digest in digests), 3),
        samples=tuple(samples)[: keeper.rules.tiers.samples],
        met=tuple(sorted({day for digest in digests for day in digest.days_met(keeper.owner)})),
    )


def _added(earlier: Tally, later: Tally) -> Tally:
    return replace(
        later,
        count=earlier.count + later.count,
        themes=_summed(earlier.themes, later.themes),
        things=_summed(earlier.things, later.things)[:THINGS_KEPT],
    )


def _summed(earlier: Counts, later: Counts) -> Counts:
    return tuple((Counter(dict(earlier)) + Counter(dict(later))).items()) if later else earlier


def _rift(keeper: Keeper, person: str, digest: Digest, members: Sequence[Memory]) -> Rift | None:
    """A wrong outlasts the routine around it, which alone would make a week with a theft look friendly."""
    lately = digest.last - keeper.rules.tiers.recent_lasts
    held = keeper.records.find(Memory, Query(subject=person, since=lately, until=digest.last + 1))
    wrongs = [each for each in (*held, *members) if _is_a_wrong(each)]
    if any(each.status != "mended" and each.at >= lately for each in wrongs):
        return "open"
    if any((each.resolved_at or 0) >= digest.first for each in wrongs if each.status == "mended"):
        return "mended"
    folded = sorted(filter(None, (each.digest for each in members)), key=lambda each: -each.last)
    return next((each.rift for each in folded if each.rift and each.last >= lately), None)


def _is_a_wrong(memory: Memory) -> bool:
    hurts = memory.weight_class in ("conflict", "betrayal") and memory.valence < 0
    return memory.source.how == "lived" and (hurts or memory.status in ("broken", "mended"))
