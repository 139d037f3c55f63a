"""Running several doings together in one sentence, for summaries and diaries."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from townsfolk.actors.model.wording.accounts import Teller
from townsfolk.actors.model.wording.phrases import counted, phrase, phrases
from townsfolk.memory.model.memories import Party

THEMES_TOLD = 3
COURTESIES = ("greet", "farewell")


class Doing(NamedTuple):
    """A clause with its subject apart, so that a run of them names it once and needs no "he" or "she"."""

    subject: str
    """Empty if the clause does not open with its actor."""
    rest: str


def subject_of(teller: Teller, party: Party) -> str:
    person = "first" if party.id == teller.speaker else "second" if party.id == teller.listener else None
    return phrase(teller.language, f"{person}.subject") if person else teller.name_of(party)


def doing(teller: Teller, actor: Party | None, clause: str, times: int = 1) -> Doing:
    subject = subject_of(teller, actor) + teller.word("space") if actor else ""
    if not clause.startswith(subject) or clause.startswith(
        subject + phrase(teller.language, "summary.owning")
    ):
        subject = ""
    form = "summary.times" if subject else "summary.times_after"
    rest = clause.removeprefix(subject)
    return Doing(subject, counted(teller.language, form, times, what=rest) if times > 1 else rest)


def run_together(teller: Teller, doings: Iterable[Doing]) -> list[str]:
    """One clause for each run with the same subject: "Ann came by, greeted me and gave me a pie"."""
    clauses: list[str] = []
    for subject, run in groupby(doings, key=lambda each: each.subject):
        rests = [each.rest for each in run]
        last = phrase(teller.language, "summary.and_did")
        clauses += [subject + _series(rests, teller.word("comma"), last)] if subject else rests
    return clauses


def listed(teller: Teller, items: Sequence[str]) -> str:
    return _series(items, teller.word("list"), teller.word("and"))


def themes_named(teller: Teller, themes: Iterable[str | None]) -> str:
    """The first few that have a name. Empty if none has."""
    names = filter(None, (phrases(teller.language).get(f"theme.{each}") for each in themes))
    return listed(teller, list(dict.fromkeys(names))[:THEMES_TOLD])


def _series(items: Sequence[str], between: str, before_last: str) -> str:
    return before_last.join(filter(None, (between.join(items[:-1]), *items[-1:])))
