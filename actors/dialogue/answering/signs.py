"""What speaks for a passage as the answer to a question, and what against it."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import filterfalse
from math import log
from typing import NamedTuple

import numpy as np

from townsfolk.actors.dialogue.answering.inquiry import Inquiry
from townsfolk.actors.dialogue.answering.passages import Choice, Passage
from townsfolk.actors.dialogue.understanding.chances import Sense
from townsfolk.actors.dialogue.understanding.concerns import Likeness
from townsfolk.actors.dialogue.understanding.purport import Purport
from townsfolk.actors.dialogue.understanding.weights import unit
from townsfolk.actors.model.patterns.cues import holds, without
from townsfolk.actors.model.purport import MARKS, MOVES, THEMES, Move
from townsfolk.actors.model.wording.persons import PATTERNS
from townsfolk.memory.base.data_files import table_in
from townsfolk.memory.base.words import characters, is_chinese, normalise, terms
from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.question import unframed
from townsfolk.memory.search.word_index import CHARACTER_WEIGHT, UNKNOWN_PAIR_WEIGHT

WEIGHTS: dict[str, float] = table_in(__package__, "weights.toml")
STAND_IN = 0.2
"""Without vectors, the likeness of a passage that shares no word; one that shares all lacks as much."""
SOME_THEME = 0.3
BY_A_WORD = 0.85
NEAR_IN_MEANING = 0.15
FEW_HOLDERS = 2
ENOUGH_LEAD_IN = 2
ENOUGH_NEWS = 4
"""Terms beyond the question's own from which a passage tells something."""

_MARK_OF_MOVE: dict[Move, str] = {
    "price": "price",
    "whereabouts": "where",
    "why": "cause",
    "work": "work",
    "hours": "when",
}
_OF_THE_NPC = np.isin(
    MOVES, ("life", "taste", "work", "family", "about_self", "hours", "wants", "fears", "back", "name")
)
_OF_THE_PLAYER = np.isin(MOVES, ("told", "about_me", "my_name"))
_IS_THEME = np.arange(len(MARKS)) < len(THEMES)
_LISTED: dict[str, str] = table_in(__package__, "theme_words.toml")
_THEME_WORDS = [
    (set(terms(" ".join(filterfalse(is_chinese, words)))), list(filter(is_chinese, words)))
    for words in (_LISTED.get(mark, "").split() for mark in MARKS)
]
_WIDER = {"music": "pastime", "stories": "pastime", "crime": "danger", "birthday": "age"}
_IMPLIES = np.array([[_WIDER.get(narrow) == wide for narrow in MARKS] for wide in MARKS])


class Signs(NamedTuple):
    """Each is from 0 to 1. Those of meaning need an embedder that has a trained reader."""

    always: float
    meaning: float
    alike_words: float
    alike_themes: float
    words: float
    words_missed: float
    """Of the question's, those that another passage holds."""
    words_unknown: float
    """Those that none holds."""
    setting_words: float
    """Those that only the rest of its thing or entry holds."""
    lead_in_words: float
    """The rest of the line shares a word with it."""
    rarest_word: float
    """It holds a word of the question's that hardly another passage does."""
    price_missed: float
    names_missed: float
    owned_missed: float
    """The question is about "my dog" or "your sister", and the passage has no such word."""
    best_in_meaning: float
    themes_missed: float
    detail_missed: float
    gives_a_name: float
    news: float
    on_subject: float
    off_subject: float
    on_thread: float
    off_thread: float
    said_before: float
    defines: float
    own_life: float
    players_life: float
    not_own_life: float
    not_players_life: float
    unasked_life: float
    unasked_player: float
    unasked_thing: float
    leaning_pair: float
    next_pair: float
    linked_pair: float
    own_themes: float
    """Of the last passage alone, which is the one that holds the answer."""
    theme_alone: float
    """Its themes are met and its words are not, which the signs above overrate."""
    repeats_it: float
    outdated: float

    @property
    def score(self) -> float:
        return round(sum(WEIGHTS[name] * sign for name, sign in zip(self._fields, self, strict=True)), 3)


class _Likenesses(NamedTuple):
    meaning: float
    tokens: Vector
    """For each of the question's, how like it the passage's nearest is."""
    marks: Vector


class Question:
    def __init__(self, inquiry: Inquiry, senses: Mapping[str, Sense], likeness: Likeness) -> None:
        """What has no sense goes by its words alone."""
        self._inquiry, self._senses, self._likeness = inquiry, senses, likeness
        self._plain = plain = normalise(inquiry.text)
        purport = self._purport(inquiry.text)
        self._asked = np.maximum(
            purport.marks, (np.array(MARKS) == _MARK_OF_MOVE.get(inquiry.move)) * purport.moves.max()
        )
        says_i, says_you = holds("first_person", plain), holds("second_person", unframed(plain))
        self._of_npc = float(purport.moves[_OF_THE_NPC].sum()) * (says_you or not says_i)
        self._of_player = max(
            float(purport.moves[_OF_THE_PLAYER].sum()),
            float(holds("ones_own", plain) or bool(inquiry.premise)),
        )
        self._names = {term for name in PATTERNS["name"].findall(inquiry.text) for term in terms(name)}
        owned = (
            *PATTERNS["own_people_zh"].findall(plain.replace("你", "我")),
            *PATTERNS["own_people"].findall(plain),
        )
        self._owned = {term for each in owned for term in terms(each)}
        self._wants_a_name = max(float(self._asked[MARKS.index("name")]), holds("asks_for_a_name", plain))
        self._lead_in = set(terms(inquiry.lead_in))
        self._compared: dict[str, _Likenesses] = {}
        said = {each.mark: each for each in inquiry.passages}
        self.last = said.get(inquiry.focus.said[-1]) if inquiry.is_follow_up and inquiry.focus.said else None
        """What the NPC has just said, if the question follows on from that."""

    @cached_property
    def weights(self) -> dict[str, float]:
        """Its terms, each by how few passages hold it. They add up to 1."""
        passages, text = self._inquiry.passages, without("asking", unframed(self._plain))
        holders = Counter(term for each in passages for term in each.terms)
        shares = dict.fromkeys(characters(text), CHARACTER_WEIGHT)
        for term in terms(text):
            is_chance_pair = len(term) > 1 and is_chinese(term) and not holders[term]
            shares[term] = UNKNOWN_PAIR_WEIGHT if is_chance_pair else 1.0
        rarities = {
            term: share * log(2 + len(passages) / max(1, holders[term])) for term, share in shares.items()
        }
        return {term: rarity / sum(rarities.values()) for term, rarity in rarities.items()}

    def signs(self, choice: Choice) -> Signs:
        inquiry, first, last = self._inquiry, choice[0], choice[-1]
        held, compared = first.terms | last.terms, [self._compare(each) for each in choice]
        marks = np.maximum(compared[0].marks, compared[-1].marks)
        met, missed = self._asked * marks, self._asked * (1 - marks)
        words = self._share(held)
        is_on_subject = not set(inquiry.subjects).isdisjoint((*first.about, *last.about))
        is_on_thread = is_on_subject or any(map(self.is_on_thread, choice))
        is_own, is_pair = last.origin in ("life", "want"), len(choice) > 1
        is_next = is_pair and last.goes_on_from(first)
        return Signs(
            always=1,
            meaning=max(each.meaning for each in compared),
            alike_words=float(np.maximum(compared[0].tokens, compared[-1].tokens).mean()),
            alike_themes=float(unit(np.sqrt(self._asked[_IS_THEME])) @ unit(np.sqrt(marks[_IS_THEME]))),
            words=words,
            words_missed=self._share(self._known) - words,
            words_unknown=sum(self.weights.values()) - self._share(self._known),
            setting_words=self._share(held | last.setting) - words,
            lead_in_words=min(1, len(self._lead_in & held) / ENOUGH_LEAD_IN),
            rarest_word=not self._rare.isdisjoint(held),
            price_missed=float(inquiry.move == "price")
            * (1 - float(compared[-1].marks[MARKS.index("price")])),
            names_missed=bool(self._names - held) and not is_on_subject,
            owned_missed=bool(self._owned - held) and not is_on_subject,
            best_in_meaning=max(
                0, 1 + (max(each.meaning for each in compared) - self._best_meaning) / NEAR_IN_MEANING
            ),
            themes_missed=min(1, float(missed[_IS_THEME].sum())),
            detail_missed=float(missed[~_IS_THEME].max()),
            gives_a_name=self._wants_a_name
            * any(each not in inquiry.text for each in PATTERNS["name"].findall(last.text)),
            news=min(1, len(set(terms(last.text)) - self.weights.keys()) / ENOUGH_NEWS),
            on_subject=is_on_subject,
            off_subject=bool(inquiry.subjects) and not is_on_thread,
            on_thread=inquiry.is_follow_up and is_on_thread,
            off_thread=inquiry.is_follow_up and not is_on_thread,
            said_before=last.mark in inquiry.focus.said,
            defines=is_on_subject and first.defines and inquiry.move in ("describe", "wares", "character"),
            own_life=self._of_npc * is_own,
            players_life=self._of_player * last.is_of_player,
            not_own_life=self._of_npc * last.is_of_player,
            not_players_life=self._of_player * (not last.is_of_player),
            unasked_life=(1 - self._of_npc) * (is_own and not is_on_thread),
            unasked_player=(1 - self._of_player) * last.is_of_player,
            unasked_thing=last.is_for_sale and not is_on_subject and inquiry.move != "wares",
            leaning_pair=is_next and last.leans,
            next_pair=is_next and not last.leans,
            linked_pair=is_pair and not is_next,
            own_themes=min(1, float((self._asked * compared[-1].marks).sum())),
            theme_alone=(1 - words)
            * float(met[_IS_THEME].sum() / max(self._asked[_IS_THEME].sum(), SOME_THEME)),
            repeats_it=len(self.weights.keys() & set(terms(last.text))) / max(1, len(set(terms(last.text)))),
            outdated=first.is_outdated or last.is_outdated,
        )

    def is_on_thread(self, passage: Passage) -> bool:
        if (last := self.last) is None:
            return False
        shared = (term for term in passage.terms & last.terms if len(term) > 1)
        return passage is last or passage.follows is last or last.follows is passage or any(shared)

    @cached_property
    def _best_meaning(self) -> float:
        return max(self._compare(each).meaning for each in self._inquiry.passages)

    @cached_property
    def _rare(self) -> set[str]:
        holders = Counter(
            term for each in self._inquiry.passages for term in each.terms & self.weights.keys()
        )
        return {term for term, count in holders.items() if count <= FEW_HOLDERS and len(term) > 1}

    def _share(self, held: frozenset[str]) -> float:
        return sum(weight for term, weight in self.weights.items() if term in held)

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(term for each in self._inquiry.passages for term in each.terms)

    def _purport(self, text: str) -> Purport:
        purport = Purport.of(text, self._senses[text].purport if text in self._senses else None)
        held = set(terms(text))
        has_word = np.array(
            [
                not held.isdisjoint(stems) or any(each in text for each in words)
                for stems, words in _THEME_WORDS
            ]
        )
        return purport._replace(marks=np.maximum(purport.marks, BY_A_WORD * has_word))

    def _compare(self, passage: Passage) -> _Likenesses:
        if passage.text not in self._compared:
            asked, given = self._senses.get(self._inquiry.text), self._senses.get(passage.text)
            by_words = STAND_IN + (1 - 2 * STAND_IN) * self._share(passage.terms)
            meaning = (
                self._likeness.of(self._inquiry.text, asked.vector, given.vector)
                if asked and given
                else by_words
            )
            tokens = np.array([by_words], np.float32)
            if (
                asked
                and given
                and asked.sketch is not None
                and given.sketch is not None
                and asked.sketch.size
                and given.sketch.size
            ):
                tokens = (asked.sketch.astype(np.float32) @ given.sketch.T).max(axis=1)
            marks = self._purport(passage.text).marks
            self._compared[passage.text] = _Likenesses(
                meaning, tokens, np.maximum(marks, (_IMPLIES * marks).max(axis=1))
            )
        return self._compared[passage.text]
