"""The stages of one search. Each changes the scores of all documents at once, and age enters none."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from townsfolk.memory.base.units import DAY
from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.base.words import has_phrase, is_chinese, normalise
from townsfolk.memory.search.column import Figures, Mask, Slots
from townsfolk.memory.search.documents import Document
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.index import SearchIndex
from townsfolk.memory.search.question import Question
from townsfolk.memory.search.scale import Scale
from townsfolk.memory.search.scope import Scope
from townsfolk.memory.search.word_index import Term, rarity

SCORE_DIGITS = 4
"""Scores are rounded so that the last bits of a float never decide an order."""
TERMS_IN_FULL = 16
"""A long query is matched in full by as much weight as its most telling words have."""
SHORTNESS = 0.3
"""Similarity that is discounted, divided by a line's terms: a short line is somewhat like anything."""
IN_THE_STRETCH = 0.2
"""What it adds to a match that it happened at the time asked about."""
ASKS_THE_SAME = 0.3
"""Share of the query's words that a question must hold to be convincing."""
WEIGHTY = 0.05
"""What full importance adds: weighty memories are few, so one is seldom alike by chance."""
FAMILIAR = 0.25
"""What it adds to the best match that the NPC has met all of the query's words, against none."""
KNOWN_BY_CHANCE = 0.25
"""Share of a query's words that the NPC has met even when it never happened."""
FEW_MEMORIES = 50
"""Below so many, that share shrinks: to an NPC that has heard little, most words are new."""
MANY_WORDS = 1.75
"""Times that words count in a conversation: no one memory holds most, and some line is like anything."""
UNRELATED_ASSUMED = 5
"""Unrelated memories added to an average, as a few may all be on one subject."""
FAR_BEHIND = 0.9
"""Conviction by which a weak match may trail the best: beside an exact answer, a stray word is noise."""
LONG_TEXT = 15
"""Terms past which a text's vector says little about any one of its remarks."""
LENDERS = 300
"""The best matches, which lend score to the lines around them."""
SEEDS = 5
LEAST_SEED = 0.7
"""Share of the best score that a match needs for its links to be followed."""
LEAST_LINKED = 0.1
"""Share of the best score that must reach a memory for links alone to bring it up."""
TOLD_SHARE = 0.5
"""Share of a stretch's boost for what comes just after it: people tell of a thing some days later."""
TOLD_AFTERWARDS = 4 * DAY
"""Time in which that halves."""
OWN_REPLY_SHARE = 0.5
"""The engine's replies only repeat what the NPC knows, and must not come before it."""
SORTED_AT_FIRST = 128


@immutable
class Meaning:
    vectors: Vector
    """One row for each of a question's passages."""
    scale: Scale


@immutable
class Match:
    slot: int
    document: Document
    score: float
    direct: bool
    """Whether it matches by itself, and not only through its exchange or its links."""


@immutable
class StageScores:
    """How things stood after one stage."""

    stage: str
    scores: Figures
    admitted: Mask


class Ranking:
    """Good until the index next changes."""

    def __init__(self, index: SearchIndex, question: Question, meaning: Meaning | None, scope: Scope) -> None:
        self._index, self._question, self._scope = index, question, scope
        self._rules, self._stages = scope.keeper.rules.recall, scope.stages
        self.visible = scope.visible(index) & ~self._barred()
        self._shown = self.visible & ~scope.faded(index)
        self._scores: Figures = np.zeros(len(index))
        self._admitted = self._nothing()
        self._terms: list[Term] = []
        self._words: Figures = np.zeros(len(index))
        self._similarity: Figures = np.zeros(len(index))
        self._measured = self._nothing()
        self._keyed, self._concerned = self._nothing(), self.visible
        self._meaning = meaning
        self._direct = self._admitted
        self.outcomes: list[StageScores] = []
        for stage, run in (
            ("meaning", self._by_meaning),
            ("words", self._by_words),
            ("names", self._by_names),
            ("gate", self._gate),
            ("exchange", self._by_exchange),
            ("statements", self._by_statements),
            ("time", self._by_time),
            ("links", self._by_links),
            ("weight", self._by_weight),
        ):
            if getattr(self._stages, stage):
                run()
                self.outcomes.append(StageScores(stage, self._scores, self._admitted & self._shown))

    def matches(self, scores: Figures | None = None, admitted: Mask | None = None) -> Iterator[Match]:
        """Best first, and newest first among equals. In human mode, what was said again shows once."""
        scores = np.round(self._scores if scores is None else scores, SCORE_DIGITS)
        said = set()
        for slot in self._best_first(
            scores, (self._admitted if admitted is None else admitted) & self._shown
        ):
            document = self._index.documents[slot]
            if self._scope.mode == "human" and document.is_line:
                if normalise(document.words) in said:
                    continue
                said.add(normalise(document.words))
            yield Match(slot, document, float(scores[slot]), bool(self._direct[slot]))

    def _best_first(self, scores: Figures, admitted: Mask) -> Iterator[int]:
        index, slots = self._index, np.flatnonzero(admitted)
        leading = _leading(slots, scores, SORTED_AT_FIRST)
        for is_rest in (False, True):
            chosen = np.setdiff1d(slots, leading) if is_rest else leading
            keys = [column.values[chosen] for column in (index.tiebreak, index.turn, index.at)]
            yield from map(int, chosen[np.lexsort((*keys, scores[chosen]))[::-1]])

    def _barred(self) -> Mask:
        barred, index = self._nothing(), self._index
        for slot in index.keyed:
            barred[slot] = not all(
                each.is_passed_by(self._question.text) for each in index.documents[slot].only_if
            )
        return barred

    def _admit(self, found: Mask) -> None:
        self._direct = self._admitted = self._admitted | (found & self.visible)

    def _by_meaning(self) -> None:
        if self._meaning is None or not self._meaning.scale.gain or not self._question.topic:
            return
        index, scale, far = self._index, self._meaning.scale, self._rules.far_meaning
        self._measured = index.measured.values & self.visible
        if self._scope.for_reply:
            self._measured &= index.firsthand.values
        above = scale.standard(index.similarities(self._meaning.vectors, scale.own(far))) - far
        self._scores = np.round(above, SCORE_DIGITS) * self._measured
        self._similarity = self._scores + far
        self._admit(self._scores > (self._rules.near_meaning - far) * self._stages.gate)

    def _by_words(self) -> None:
        index, rules = self._index, self._rules
        self._terms = index.words.look_up(self._question.topic, self.visible)
        for term in self._terms:
            self._words[term.slots] += term.weight / self._full_weight() * term.strengths
        # Without a vector, the words also stand in for the meaning.
        stand_in = np.minimum(self._words, 1) * rules.convincing * ~self._measured
        self._similarity = np.where(self._measured, self._similarity, stand_in)
        for slot in index.keyed:
            if self.visible[slot] and any(
                has_phrase(self._question.text, key) for key in index.documents[slot].keys
            ):
                self._keyed[slot], self._words[slot] = True, max(self._words[slot], 1.0)
        self._scores = np.maximum(self._scores + stand_in, rules.convincing * self._keyed)
        self._scores += rules.words_weight * self._words
        self._scores = np.where(index.voiced.values, OWN_REPLY_SHARE * self._scores, self._scores)
        self._admit(self._words > 0)

    def _full_weight(self) -> float:
        return sum(term.weight for term in self._terms[:TERMS_IN_FULL])

    def _by_names(self) -> None:
        """A name counts like a word, so one that is in every line counts for nothing."""
        names, total = self._index.names, int(np.count_nonzero(self.visible))
        if not self._question.names:
            return
        found = [names.concerning(name) & self.visible for name in self._question.names]
        weights = [rarity(int(np.count_nonzero(each)), total) for each in found]
        share = sum(each * weight for each, weight in zip(found, weights, strict=True))
        acted, self._concerned = self._nothing(), np.logical_or.reduce(found)
        if self._question.topic and any(name in self._scope.owner_name for name in self._question.names):
            self._concerned = self.visible
        for name in self._question.names:
            acted[names.acted_in(name)] = True
        added = self._rules.words_weight * share / (self._full_weight() + sum(weights))
        if self._question.topic:
            self._scores = (self._scores + added) * (1 + self._rules.actor_boost * acted)
        else:
            # Nothing else is asked, so what matters most about them comes first.
            self._scores = added * (1 + self._index.importance.values)
            self._admit(self._concerned)

    def _gate(self) -> None:
        if not self._question.topic:
            return
        is_long = self._index.words.lengths.values > LONG_TEXT
        passes = ~self._measured | is_long | (self._similarity > self._rules.far_meaning)
        if self._scope.convincing_only:
            passes &= self._may_convince() & (self._conviction() >= self._rules.convincing)
        elif self._scope.mode == "human":
            passes &= self._brought_to_mind(self._admitted & self._shown & passes)
        self._direct = self._admitted = self._admitted & (passes | self._keyed)

    def _brought_to_mind(self, candidates: Mask) -> Mask:
        """Nothing, unless one match convinces. Then the subject came up, and weak ones may be more of it."""
        is_conversation = len(self._question.passages) > 1 and len(self._terms) >= TERMS_IN_FULL
        conviction = self._conviction(is_conversation=is_conversation)
        candidates = candidates & self._may_convince()
        if not candidates.any():
            return self._nothing()
        beyond_chance = conviction - self._vagueness()
        best = next(self._best_first(np.round(beyond_chance, SCORE_DIGITS), candidates))
        familiarity = self._familiarity(self._index.documents[best]) * (MANY_WORDS if is_conversation else 1)
        if beyond_chance[best] + familiarity < self._rules.convincing:
            return self._nothing()
        least = min(conviction[candidates].max() - FAR_BEHIND, self._rules.convincing)
        brought: Mask = self._concerned & (conviction >= least)
        return brought

    def _conviction(self, *, is_conversation: bool = False) -> Figures:
        """How well each match stands by itself. Being the best of many is no sign that it happened."""
        index, rules, words = self._index, self._rules, np.minimum(self._words, 1)
        # Squared, as one shared word in three is mostly chance. Six in eighteen are not.
        shared = MANY_WORDS * words if is_conversation else words**2
        conviction: Figures = self._similarity + rules.convincing_words * shared
        conviction -= SHORTNESS / index.words.lengths.values * (self._measured & index.spoken.values)
        conviction += WEIGHTY * index.importance.values
        conviction += IN_THE_STRETCH * (self._within() & (words > 0))
        return conviction

    def _may_convince(self) -> Mask:
        # Any question is somewhat like any other.
        only_asks = (self._index.tells.values < 0) & (self._words < ASKS_THE_SAME)
        return self._concerned & ~only_asks

    def _familiarity(self, best: Document) -> float:
        """What never happened is mostly asked about in new words. So is anything, in another language."""
        if not self._terms or is_chinese(best.words) != is_chinese(self._question.topic):
            return 0.0
        known = sum(term.weight for term in self._terms if len(term.slots))
        by_chance = KNOWN_BY_CHANCE * min(1, int(np.count_nonzero(self.visible)) / FEW_MEMORIES)
        return FAMILIAR * (known / sum(term.weight for term in self._terms) - by_chance)

    def _vagueness(self) -> Figures:
        """For each line, how like the other lines the query is; for anything else, how like the rest.
        A query that is like them all has a near match among them by chance."""
        spoken, vagueness = self._index.spoken.values, np.zeros(len(self._index))
        for sort in (self._measured & spoken, self._measured & ~spoken):
            above = self._similarity[sort] - self._rules.far_meaning
            vagueness[sort] = (above.sum() - above) / (len(above) + UNRELATED_ASSUMED)
        return vagueness

    def _within(self) -> Mask:
        at, stretch = self._index.at.values, self._question.stretch
        return (at >= stretch.start) & (at < stretch.end) & self.visible if stretch else self._nothing()

    def _nothing(self) -> Mask:
        return np.zeros(len(self._index), dtype=np.bool_)

    def _by_exchange(self) -> None:
        exchanges, rules, scores = self._index.exchanges, self._rules, self._scores
        self._scores, self._admitted = scores.copy(), self._admitted.copy()
        for term in self._terms:
            slots, strengths = exchanges.nearby(term.slots, term.strengths, rules.nearby_words)
            self._scores[slots] += rules.words_weight * term.weight / self._full_weight() * strengths
        lenders = _leading(np.flatnonzero(scores), np.round(scores, SCORE_DIGITS), LENDERS)
        for sources, slots in exchanges.around(lenders):
            self._scores[slots] += rules.neighbour_share * scores[sources]
        questions, answers = exchanges.answers_to(lenders)
        self._scores[answers] += rules.answer_share * scores[questions]
        self._admitted[answers] |= self._direct[questions]
        questions, answers = exchanges.questions_before(lenders)
        self._admitted[questions] |= self._direct[answers]

    def _by_statements(self) -> None:
        boost = 1 + self._rules.statement_boost * self._index.tells.values
        if self._question.asks_when:
            boost = boost * (1 + self._rules.dated_boost * self._index.dated.values)
        self._scores = self._scores * boost

    def _by_time(self) -> None:
        if not (stretch := self._question.stretch):
            return
        index, question = self._index, self._question
        at = index.at.values
        within = self._within()
        if question.topic:
            afterwards = TOLD_SHARE * 0.5 ** (np.maximum(at - stretch.end, 0) / TOLD_AFTERWARDS)
            nearness = np.where(within, 1.0, afterwards * (at >= stretch.end))
            self._scores = (self._scores + IN_THE_STRETCH * within) * (1 + self._rules.time_boost * nearness)
            if not self._scope.is_strict:
                self._admitted = self._admitted | within
        elif question.names:
            self._direct = self._admitted = self._admitted & within
        else:
            # A line may also hold the very words: "last winter, the pass was closed".
            terms = index.words.look_up(stretch.words, self.visible)
            holding = (int(slot) for term in terms[:1] for slot in term.slots)
            told = [slot for slot in holding if has_phrase(index.documents[slot].words, stretch.words)]
            within[told] = True
            self._scores = within * (1 + index.importance.values)
            self._admit(within)

    def _by_links(self) -> None:
        best = list(islice(self.matches(admitted=self._direct), SEEDS))
        if not best or not self._question.topic:
            return
        seeds = {match.slot: match.score for match in best if match.score >= LEAST_SEED * best[0].score}
        self._scores, self._admitted = self._scores.copy(), self._admitted.copy()
        for slot, amount in self._index.associations.spread(seeds, self.visible).items():
            # What was asked about stays ahead of what is linked to it.
            raised = min(self._scores[slot] + self._rules.link_share * amount, LEAST_SEED * best[0].score)
            self._scores[slot] = max(self._scores[slot], raised)
            self._admitted[slot] |= amount >= LEAST_LINKED * best[0].score

    def _by_weight(self) -> None:
        """Not for a line that only stands beside a match, which would then pass it."""
        index = self._index
        importance = index.importance.values * (self._direct | ~index.spoken.values)
        self._scores = self._scores * (1 + self._rules.importance_boost * importance)


def _leading(slots: Slots, scores: Figures, count: int) -> Slots:
    """The best so many, with all that equal the last of them."""
    own, cut = scores[slots], len(slots) - count
    return slots[own >= np.partition(own, cut)[cut]] if cut > 0 else slots


def reranked(matches: Sequence[Match], opinions: Figures, share: float) -> list[Match]:
    """The first matches have an opinion each. Their scores keep their range, and so stay ahead."""
    read = matches[: len(opinions)]
    scores = np.array([match.score for match in read])
    if len(read) < 2 or not np.ptp(opinions):
        return list(matches)
    as_scores = scores.min() + np.ptp(scores) * (opinions - opinions.min()) / np.ptp(opinions)
    blended = np.round((1 - share) * scores + share * as_scores, SCORE_DIGITS)
    rescored = (replace(match, score=float(score)) for match, score in zip(read, blended, strict=True))
    return [*sorted(rescored, key=lambda match: -match.score), *matches[len(read) :]]
