"""The settled facts that bear on a talk."""

from collections.abc import Collection

from townsfolk.actors.dialogue.prompts.items import Items, as_text
from townsfolk.actors.dialogue.prompts.shape import BriefItem
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import holds
from townsfolk.actors.model.wording.phrases import phrase, phrases
from townsfolk.memory.base.records import Circle, Query
from townsfolk.memory.base.words import has_phrase, normalise, terms
from townsfolk.memory.model.facts import ALIVE, HOLDS, LIKES, NAME, PLACE, Fact
from townsfolk.memory.model.memories import Mode

MOST_FACTS = 12
"""They are never trimmed, so they must be few."""
WORDS_AROUND_A_FACT = 2
"""A line with no more terms than these beside a fact's own says nothing else."""
_DETAILS = (PLACE, HOLDS)
"""These facts are a deed's place and object, and blur with it."""


def fact_items(
    npc: Npc, player: str, talk: str, involved: Collection[str], items: Items, mode: Mode
) -> list[BriefItem]:
    """`involved` are the people in what was recalled."""
    words = set(terms(talk))

    def bears(fact: Fact) -> bool:
        if fact.key == ALIVE and fact.latest.value is not True:
            return fact.about in involved or has_phrase(talk, npc.name_of(fact.about))
        if fact.latest.source.how == "heard" or (fact.key == PLACE and not holds("where", normalise(talk))):
            return False
        if fact.key.startswith(HOLDS):
            return not words.isdisjoint(terms(_subject(fact)))
        if fact.about != player:
            return has_phrase(talk, npc.name_of(fact.about))
        if fact.key == NAME or (fact.key.startswith(LIKES) and holds("liking", normalise(talk))):
            return True
        return not words.isdisjoint(terms(f"{_subject(fact)} {_worded(npc, fact, '')}"))

    people = (player, *involved, *npc.players_named(talk))
    queries = (Query(circle=Circle.COMMON), *(Query(subject=who) for who in people))
    held = {fact.filing().key: fact for query in queries for fact in npc.records.find(Fact, query)}
    bearing = [fact for _, fact in sorted(held.items()) if bears(fact) and _may_hear(npc, fact, player, mode)]
    found: list[BriefItem] = []
    for fact in sorted(bearing, key=lambda fact: (fact.key != NAME, -fact.latest.at, -fact.latest.turn)):
        text = _worded(npc, fact, npc.name_of(fact.about))
        source = npc.memory.held(npc.memory.id_for(fact.latest.event)) if fact.latest.event else None
        if (
            len(found) == MOST_FACTS
            or items.gives_away(text)
            or (source and source.has_line and items.has(source.id))
        ):
            continue
        if (
            source
            and source.has_line
            and len(set(terms(source.gist)) - set(terms(text))) <= WORDS_AROUND_A_FACT
        ):
            items.note_spoken(source, ())
        if items.is_new(text):
            found.append(BriefItem(text=as_text(text), event=fact.latest.event))
    return found


def _may_hear(npc: Npc, fact: Fact, player: str, mode: Mode) -> bool:
    latest = fact.latest
    if not npc.may_tell(latest.access, player):
        return False
    if latest.access.speech:
        return fact.about == player or npc.rules.society.share_speech
    if mode == "verbatim" or latest.event is None or not fact.key.startswith(_DETAILS):
        return True
    source = npc.memory.of_event(latest.event)
    return source is not None and npc.memory.clarity(source) == "clear"


def _subject(fact: Fact) -> str:
    return fact.key.partition(":")[2]


def _worded(npc: Npc, fact: Fact, who: str) -> str:
    value = fact.latest.value
    key = f"brief.fact.{fact.key.partition(':')[0]}" + (
        f"_{str(value).lower()}" if isinstance(value, bool) else ""
    )
    if isinstance(value, bool):
        value = phrase(npc.language, "brief.yes" if value else "brief.no")
    key = key if key in phrases(npc.language) else "brief.fact.other"
    text = phrase(npc.language, key, who=who, key=fact.key, subject=_subject(fact), value=value)
    return npc.teller.as_told(text, fact.latest.source)
