"""Choosing the passage that answers a question, or the two that do so together, if any is good enough."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations

from scipy.special import logsumexp

from townsfolk.actors.dialogue.answering.inquiry import Inquiry
from townsfolk.actors.dialogue.answering.passages import Choice, Passage
from townsfolk.actors.dialogue.answering.signs import Question
from townsfolk.actors.dialogue.answering.told import end_otherwise, of_one_person, replaces
from townsfolk.actors.dialogue.understanding.chances import Sense
from townsfolk.actors.dialogue.understanding.concerns import Likeness
from townsfolk.actors.model.messages import Answer
from townsfolk.actors.model.npc import Npc
from townsfolk.memory.base.words import is_chinese
from townsfolk.memory.model.memories import Mode

NEARLY_AS_LIKELY = 2.5
EXPECTED_FROM = -1.0
"""The score that will do where there mostly is an answer, as when a player asks what they have said."""
_EXPECTED = frozenset((("told", "told"), ("family", "life"), ("work", "life")))
CERTAIN = 5.0
MOST_PASSAGES = 3
LONGEST_IN_ENGLISH, LONGEST_IN_CHINESE = 220, 70
"""Characters, past which an answer becomes a speech."""


def answer_to(
    npc: Npc, inquiry: Inquiry, senses: Mapping[str, Sense], likeness: Likeness, mode: Mode
) -> Answer | None:
    question = Question(inquiry, senses, likeness)
    if inquiry.move == "more":
        return answer_from(npc, onward) if (onward := _onward(inquiry, question)) else None
    scores = {
        each: question.signs(each).score
        for each in choices(inquiry, question)
        if inquiry.move != "why" or each[-1] is not question.last
    }
    if not scores:
        return None
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    if inquiry.move == "describe" and (definition := _definition(inquiry, question)):
        best, scores[definition] = definition, max(scores[best], CERTAIN)
    if mode == "human" and _has_blurred(npc, best[-1]):
        facts = (each for each in others if each[-1].origin == "fact" and scores[each] > 0)
        best = next((each for each in facts if best[-1].memories[0] in each[-1].memories), best)
    score = scores[best]
    if best[-1].origin == "told":
        # A score is the log of the odds that the answer is there. It may be in any that are added.
        rivals = [
            each
            for each in others
            if scores[each] >= score - NEARLY_AS_LIKELY
            and (
                each[-1].memories == best[-1].memories
                or scores.get(each[-1:], score) >= score - 2 * NEARLY_AS_LIKELY
            )
        ]
        best = _finished(_filled_out(best, rivals), inquiry)
        score = float(logsumexp([score, *(scores[each] for each in rivals if set(each) <= set(best))]))
    elif best[-1].origin == "lore":
        rivals = [
            each
            for each in others
            if scores[each] >= score - NEARLY_AS_LIKELY and each[-1].memories == best[0].memories
        ]
        best = _finished(_filled_out(best, rivals), inquiry)
    elif best[0].defines and inquiry.move == "describe":
        best = next((each for each in scores if each[0] is best[0] and each[-1].follows is best[0]), best)
    if score <= (EXPECTED_FROM if (inquiry.move, best[-1].origin) in _EXPECTED else 0):
        return None
    best = _latest(best, inquiry, question)
    if inquiry.premise and inquiry.premise not in best and best[-1].origin == "told":
        best = next(filter(_is_short, ((inquiry.premise, *best), best)), best)
    return answer_from(npc, best, round(score, 3))


def answer_from(npc: Npc, choice: Choice, score: float = 0.0) -> Answer:
    said, last = [each.words for each in choice], choice[-1]
    return Answer(
        last.origin,
        npc.teller.joined(said if last.origin != "told" else _going_on(npc, said)),
        score,
        tuple(dict.fromkeys(memory for each in reversed(choice) for memory in each.memories)),
        tuple(dict.fromkeys(who for each in choice for who in each.about)),
        tuple(each.mark for each in choice),
    )


def _has_blurred(npc: Npc, passage: Passage) -> bool:
    """A fact that the line stated never does, and is then the better answer."""
    line = npc.known(passage.memories[0]) if passage.origin == "told" else None
    return line is not None and npc.memory.clarity(line) != "clear"


def _definition(inquiry: Inquiry, question: Question) -> Choice:
    """For "who is Finn?", which asks nothing more than the name."""
    about_them = (each for each in inquiry.passages if each.defines and each.about == inquiry.subjects[:1])
    return tuple(each for each in about_them if each.terms >= question.weights.keys())[:1]


def _going_on(npc: Npc, clauses: list[str]) -> list[str]:
    """The first reads on from "you told me"."""
    first, *rest = clauses
    return [first + npc.teller.word("stop"), *map(npc.teller.finished, rest)]


def choices(inquiry: Inquiry, question: Question) -> Iterator[Choice]:
    passages = inquiry.passages
    yield from ((each,) for each in passages)
    following = ((each.follows, each) for each in passages if each.follows and each.follows in passages)
    told = permutations((each for each in passages if each.origin == "told"), 2)
    for pair in dict.fromkeys((*following, *told)):
        if _join(*pair, question) and _is_short(pair):
            yield pair


def _is_short(choice: Choice) -> bool:
    longest = LONGEST_IN_CHINESE if is_chinese(choice[0].words) else LONGEST_IN_ENGLISH
    return len(choice) <= MOST_PASSAGES and sum(len(each.words) for each in choice) <= longest


def _filled_out(best: Choice, others: Iterable[Choice]) -> Choice:
    """People tell a thing over several sentences. Adds those that go with it and may hold the answer."""
    for other in others:
        added = tuple(each for each in (other if other[-1].leans else other[-1:]) if each not in best)
        goes_with_it = any(
            one.goes_on_from(another)
            or another.follows is one
            or any(len(term) > 1 for term in one.terms & another.terms)
            for one in added
            for another in best
        )
        if (
            goes_with_it
            and other[-1].origin == best[-1].origin
            and of_one_person((*best, *added))
            and _is_short((*best, *added))
        ):
            best = tuple(sorted((*best, *added), key=lambda each: each.order))
    return best


def _finished(best: Choice, inquiry: Inquiry) -> Choice:
    """With the rest of the thought: "I have a dog" goes on with "she's a greyhound"."""
    for each in sorted(inquiry.passages, key=lambda each: each.order):
        if (
            each.leans
            and each.follows is best[-1]
            and each.memories == best[-1].memories
            and _is_short((*best, each))
        ):
            best = (*best, each)
    return best


def _join(first: Passage, second: Passage, question: Question) -> bool:
    """Whether they may state one fact: the second goes on from the first, or has the same subject."""
    if second.goes_on_from(first):
        return True
    wanted = question.weights.keys()
    return (
        first.origin == second.origin == "told"
        and any(len(term) > 1 for term in (first.terms - second.terms) & wanted)
        and any(len(term) > 1 for term in (first.terms & second.terms) - wanted)
    )


def _onward(inquiry: Inquiry, question: Question) -> Choice:
    """For "tell me more": what goes on from the last thing said, or else concerns the same subject."""
    last, subjects = question.last, set(inquiry.subjects[:1])
    unsaid = [
        each for each in inquiry.passages if each.mark not in inquiry.focus.said and not each.is_of_player
    ]
    return (
        *(each for each in unsaid if last and each.follows is last),
        *(each for each in unsaid if subjects.intersection(each.about)),
        *filter(question.is_on_thread, unsaid),
        *(each for each in unsaid if last and each.origin == last.origin == "life" and not subjects),
    )[:1]


def _latest(choice: Choice, inquiry: Inquiry, question: Question) -> Choice:
    """Of two statements on one subject, the later holds."""
    told = sorted((each for each in inquiry.passages if each.is_of_player), key=lambda each: each.order)
    for later in told if choice[-1].is_of_player else ():
        standing = tuple(
            each
            for each in choice
            if not (
                replaces(later, each, frozenset(question.weights))
                or (later in choice and end_otherwise(later, each))
            )
        )
        if standing != choice:
            choice = standing if later in standing else (later,)
    return choice
