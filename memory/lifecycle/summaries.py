"""Folding many small memories into one record that keeps the conclusion, and who did what to whom."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from townsfolk.memory.base.calendar import Span
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.words import keywords
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import (
    SPEECH,
    SUMMARY,
    Access,
    Account,
    Digest,
    Hold,
    Memory,
    Source,
    Tally,
)

TOPICS_KEPT = 4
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
    # A summary mixes open and private things, so only the player it is about may hear it.
    players = (about.id,) if about and about.type == "player" else ()
    stems_from = sorted({player for member in members for player in member.access.players})
    ways = {member.source.how for member in members}
    return Memory(
        id=summary_id,
        tier="session" if span == "visit" else "long_term",
        account=Account(SUMMARY, actor=about),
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
    roles = Account(memory.account.kind, memory.account.actor, memory.account.target)
    return memory.digest or Digest(
        span="visit",
        first=memory.at,
        last=memory.at,
        tallies=(Tally(roles, memory.source.how == "heard", 1),),
        days=(keeper.calendar.day_number(memory.at),),
        valence=memory.valence,
        samples=(memory.event,) if memory.event else (),
    )


def _merge(keeper: Keeper, span: Span | Literal["visit"], members: Sequence[Memory]) -> Digest:
    digests = [_digest_of(keeper, member) for member in members]
    tallies: dict[tuple[str, str | None, str | None, bool], Tally] = {}
    for tally in (tally for digest in digests for tally in digest.tallies):
        key = (tally.account.kind, tally.account.who, tally.account.whom, tally.heard)
        tallies[key] = replace(tally, count=tally.count + tallies[key].count) if key in tallies else tally
    samples = dict.fromkeys(sample for digest in digests for sample in digest.samples)
    return Digest(
        span=span,
        first=min(digest.first for digest in digests),
        last=max(digest.last for digest in digests),
        tallies=tuple(sorted(tallies.values(), key=lambda tally: -tally.count)),
        days=tuple(sorted({day for digest in digests for day in digest.days})),
        valence=round(sum(digest.valence for digest in digests), 3),
        samples=tuple(samples)[: keeper.rules.tiers.samples],
        topics=_topics(members) if span == "visit" else (),
    )


def _topics(members: Sequence[Memory]) -> tuple[str, ...]:
    """Only a visit's summary has topics: once routine is folded for good, its details are gone."""
    said = (member.account.text or "" for member in members if member.account.kind == SPEECH)
    counts = Counter(word for text in said for word in keywords(text))
    return tuple(word for word, count in counts.most_common(TOPICS_KEPT) if count > 1)
