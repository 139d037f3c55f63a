"""What a player has told the NPC, statement by statement, with their corrections made."""

import re
from collections import Counter
from collections.abc import Iterable

from townsfolk.actors.dialogue.answering.passages import Passage, clauses_in
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import asks, holds, is_request_to_tell, substance
from townsfolk.actors.model.patterns.markup import spoken_in
from townsfolk.actors.model.patterns.stated import facts_in
from townsfolk.actors.model.wording.persons import PATTERNS, returned
from townsfolk.actors.perception.focus import named_in
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import is_chinese, keywords, normalise, terms
from townsfolk.memory.model.memories import Memory

FRAGMENT_TERMS = 3
"""A correction with no more terms than these replaces only a part of the statement before."""
WORDS_AROUND_A_FACT = 1
SAME_POINT = 0.25
"""Share of its terms that a revision has in common with what it revises."""
LONGEST_CORRECTION = 60
"""Characters. A longer statement that opens with "no" or "actually" is only talk."""

_NAME: re.Pattern[str] = PATTERNS["name"]


def statements_in(npc: Npc, lines: Iterable[Memory]) -> list[Passage]:
    """Oldest first. One that only states a keyed fact is left to that fact."""
    found: list[Passage] = []
    goes_on = False
    pause = npc.memory.player_time(npc.rules.tiers.visit_idle)
    for line in sorted(lines, key=lambda each: (each.at, each.turn)):
        for place, sentence in enumerate(clauses_in(spoken_in(line.account.text or ""))):
            text = without_lead_in(sentence)
            if line.only_asks or asks(normalise(sentence)) or is_request_to_tell(sentence):
                goes_on = False
                continue
            if not substance(text):
                continue
            # What is left of "Thanks, Mel!" tells nothing.
            if text != sentence and text.istitle() and not PATTERNS["correction"].match(sentence):
                continue
            before = found[-1] if goes_on and line.at - found[-1].order[0] < pause else None
            goes_on = True
            memories: tuple[str, ...] = (line.id,)
            if before and PATTERNS["correction"].match(sentence) and (amended := _amended(before.text, text)):
                text, memories, before = amended, (line.id, *found.pop().memories), before.follows
            passage = Passage("told", text, returned(text), memories, named_in(npc, text), before)
            found.append(
                replace(
                    passage,
                    is_of_player=True,
                    revises=any(PATTERNS[each].search(sentence) for each in ("revising", "slip"))
                    or bool(PATTERNS["correction"].match(sentence) and len(sentence) < LONGEST_CORRECTION),
                    order=(line.at, line.turn, place),
                    is_outdated=line.status == "superseded" and bool(facts_in(sentence)),
                )
            )
    return [each for each in found if each.is_outdated or not _is_only_a_fact(each)]


def replaces(later: Passage, earlier: Passage, asked: frozenset[str]) -> bool:
    """Whether it speaks to the same point: in nearly the same words, or saying that things have changed."""
    first, second = set(terms(earlier.text)), set(terms(later.text))
    shared = first & second or {each for each in earlier.terms & later.terms if later.revises}
    if later.order <= earlier.order or not shared or not of_one_person((later, earlier)):
        return False
    if later.revises and (shared - asked or first & asked <= second):
        return len(shared) >= SAME_POINT * min(len(first), len(second))
    is_denied = bool(PATTERNS["negation"].search(later.text)) != bool(
        PATTERNS["negation"].search(earlier.text)
    )
    return (is_denied and shared in (first, second)) or _differ_in_a_value(later.text, earlier.text)


def end_otherwise(later: Passage, earlier: Passage) -> bool:
    """ "My cloak is red" and "my cloak is blue". Only of two that both answer a question can one hold."""
    first, second = (PATTERNS["last_value"].fullmatch(each.text) for each in (later, earlier))
    return later.order > earlier.order and bool(first and second and first[1] == second[1])


def _differ_in_a_value(later: str, earlier: str) -> bool:
    """As "I need twelve swords" and "I need eight swords" do."""
    first, second = (terms(_NAME.sub(" ", PATTERNS["number"].sub(" ", each))) for each in (later, earlier))
    return first == second


def with_its_person(question: str, passages: Iterable[Passage]) -> tuple[Passage, str] | None:
    """A question may pick someone out by one thing that was told of them, and ask another.

    Returns the statement that it picks them by, and the question with that one's subject in its place.
    """
    if not (picked := PATTERNS["the_one_who"].search(question)):
        return None
    wanted = set(terms(picked[0])) | set(re.findall(r"\d+", picked[0]))
    told = [each for each in passages if each.origin == "told" and _person_in(each)]
    holders = Counter(term for each in told for term in each.terms)

    def fit(passage: Passage) -> float:
        return sum((1 + term[0].isdigit()) / holders[term] for term in wanted & passage.terms)

    if (premise := max(told, key=fit, default=None)) is None or not fit(premise):
        return None
    return premise, question[: picked.start()] + _person_in(premise) + question[picked.end() :]


def of_one_person(statements: Iterable[Passage]) -> bool:
    return len({_person_in(each).replace("的", "").lower() for each in statements} - {""}) <= 1


def _person_in(statement: Passage) -> str:
    found = PATTERNS["own_people_zh"].search(f"我{statement.text}") or PATTERNS["own_people"].search(
        statement.text
    )
    return found[0] if found else ""


def without_lead_in(sentence: str) -> str:
    lead_in = PATTERNS["lead_in"].match(sentence)
    is_set_off = lead_in and (lead_in[0].strip().lower() != "no" or lead_in.end() == len(sentence))
    return sentence[lead_in.end() :] if lead_in and is_set_off else sentence


def _amended(statement: str, correction: str) -> str | None:
    """ "I need twelve swords" and "eight swords" make "I need eight swords". None if it stands by itself."""
    fragment = re.split(r", not |，不是", correction.rstrip(".!。！"))[0].removeprefix("是")
    if len(terms(fragment)) > FRAGMENT_TERMS or holds("first_person", normalise(fragment)):
        return None
    old, new = (list(PATTERNS["number"].finditer(each)) for each in (statement, fragment))
    if old and new:
        unit = fragment[new[0].end() :].strip()[:3]
        wrong = next((each for each in old if statement[each.end() :].strip().startswith(unit)), None)
        return statement[: wrong.start()] + new[0][0] + statement[wrong.end() :] if wrong else None
    names = list(_NAME.finditer(statement))
    if names and not is_chinese(fragment) and (name := _NAME.search(f"to {fragment}")):
        return statement[: names[-1].start()] + name[0] + statement[names[-1].end() :]
    return None


def _is_only_a_fact(statement: Passage) -> bool:
    facts = facts_in(statement.text)
    stated = {term for fact in facts for term in terms(f"{fact.key} {fact.value}")}
    is_followed = is_chinese(statement.text) and len(keywords(statement.text)) > len(facts) + 1
    rest = set(terms(statement.text)) - stated
    return bool(facts) and not is_followed and len(rest) <= WORDS_AROUND_A_FACT * len(facts)
