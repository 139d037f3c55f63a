"""A summary in a few sentences: who came and how often, what was done and talked of, and how things stood."""

from collections import Counter
from collections.abc import Sequence

from townsfolk.actors.model.wording.accounts import Teller
from townsfolk.actors.model.wording.narration import (
    COURTESIES,
    Doing,
    doing,
    listed,
    run_together,
    subject_of,
    themes_named,
)
from townsfolk.actors.model.wording.phrases import counted, phrase
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.values import replace
from townsfolk.memory.model.memories import SPEECH, Digest, Memory, Tally

DEEDS_TOLD = 5
MUCH_TALK = 10
"""Lines from which the two talked a good deal."""
TONE_MARGIN = 0.03
"""Mean valence beyond which dealings count as friendly or as tense."""
STEADY_SHARE = 0.5
"""Share of a period's days with contact from which it counts as steady."""
STEADY_DAYS = 3


def summary_text(teller: Teller, calendar: Calendar, memory: Memory, digest: Digest) -> str:
    language, owner = teller.language, teller.speaker or ""
    met = digest.days_met(owner)
    talk = [each for each in digest.tallies if each.account.kind == SPEECH and each.is_visit_to(owner)]
    # The NPC's side of a conversation goes without saying.
    deeds = [
        each
        for each in digest.tallies
        if each not in talk and (each.account.kind, each.account.who) != (SPEECH, owner)
    ]
    deeds = deeds if deeds or talk else list(digest.tallies)
    told = sorted(deeds, key=lambda each: (each.heard, each.account.kind in COURTESIES))[:DEEDS_TOLD]
    told.sort(key=lambda each: _place_in_the_telling(teller, memory, each))
    clauses = _dealings(teller, memory, digest, [each for each in told if not each.heard])
    if talk:
        clauses.append(_talk(teller, talk))
    heard = run_together(teller, (_deed(teller, each) for each in told if each.heard))
    clauses += [phrase(language, "summary.heard", what=each) for each in heard]
    if rest := sum(each.count for each in deeds if each not in told):
        clauses.append(counted(language, "summary.rest", rest))
    if met and (standing := _standing(owner, memory, digest)):
        clauses.append(phrase(language, f"summary.standing.{standing}"))
    first = calendar.date(calendar.bounds(digest.first, "week")[0])
    month = phrase(language, f"month.{first.month}")
    clauses[0] = phrase(
        language, f"summary.{digest.span}", year=first.year, month=month, day=first.day, what=clauses[0]
    )
    accounts = [each.account for each in digest.tallies]
    return teller.joined(teller.finished(each, *accounts) for each in clauses)


def _place_in_the_telling(teller: Teller, memory: Memory, tally: Tally) -> tuple[bool, bool, bool, bool]:
    """The person's doings first, and those with the NPC before others. An apology follows its cause."""
    account, kind = tally.account, teller.kinds.get(tally.account.kind)
    return (
        not memory.about or account.who != memory.about.id,
        account.whom != teller.speaker,
        account.kind != "greet",
        kind is not None and kind.effect in ("apology", "farewell"),
    )


def _dealings(teller: Teller, memory: Memory, digest: Digest, deeds: Sequence[Tally]) -> list[str]:
    language, about, days = teller.language, memory.about, len(digest.days_met(teller.speaker or ""))
    doings = [_deed(teller, each) for each in deeds]
    if not days or about is None or about.type == "entity" or digest.span == "visit":
        return run_together(teller, doings)
    who, numbers = subject_of(teller, about), phrase(language, "summary.numbers").split()
    if days > 1:
        often = numbers[days] if days < len(numbers) else days
        return [
            phrase(language, f"summary.met.{about.type}", who=who, days=often),
            *run_together(teller, doings),
        ]
    came = doing(teller, about, phrase(language, "summary.came", who=who))
    return run_together(teller, [came, *doings] if about.type == "player" or not doings else doings)


def _deed(teller: Teller, tally: Tally) -> Doing:
    account, things = tally.account, [thing for thing, _ in tally.things]
    is_every_gift = sum(count for _, count in tally.things) == tally.count
    if is_every_gift and len(things) in (1, tally.count):
        clause = teller.plainly(replace(account, object=listed(teller, things)))
        return doing(teller, account.actor, clause, tally.count // len(things))
    subject, rest = doing(teller, account.actor, teller.plainly(account), tally.count)
    if things:
        rest = phrase(teller.language, "summary.among", what=rest, things=listed(teller, things))
    return Doing(subject, rest)


def _talk(teller: Teller, talk: Sequence[Tally]) -> str:
    counts = sum((Counter(dict(each.themes)) for each in talk), Counter[str]())
    if themes := themes_named(teller, (theme for theme, _ in counts.most_common())):
        return phrase(teller.language, "summary.talk.about", themes=themes)
    is_much = sum(each.count for each in talk) >= MUCH_TALK
    return phrase(teller.language, f"summary.talk.{'much' if is_much else 'little'}")


def _standing(owner: str, memory: Memory, digest: Digest) -> str | None:
    """None where too little passed between the two to say."""
    visits = [each for each in digest.tallies if each.is_visit_to(owner)]
    if not memory.about or memory.about.type == "entity":
        return None
    if digest.rift or sum(each.count for each in visits) <= 1:
        return digest.rift
    # Sad talk is low in valence too, and is no friction.
    if memory.valence < -TONE_MARGIN and any(each.account.kind != SPEECH for each in visits):
        return "tense"
    met, tone = digest.days_met(owner), "friendly" if memory.valence > TONE_MARGIN else "civil"
    is_steady = len(met) >= max(STEADY_DAYS, STEADY_SHARE * (met[-1] - met[0] + 1))
    return f"{tone}_steady" if is_steady else tone
