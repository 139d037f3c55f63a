"""What an NPC was given to know: its own life, things, lore and facts."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from townsfolk.actors.dialogue.answering.passages import Passage, clauses_in
from townsfolk.actors.dialogue.understanding.chances import WORDS_ALONE
from townsfolk.actors.dialogue.understanding.danger import sounds_romantic
from townsfolk.actors.model.hours import WEEKDAYS
from townsfolk.actors.model.messages import Origin
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.tie import closest_first
from townsfolk.actors.model.state.wants import names_a_hidden_want, open_wants
from townsfolk.actors.model.things import Description
from townsfolk.actors.model.wording.persons import (
    as_aim,
    in_own_words,
    is_a_noun,
    mid_sentence,
    with_own_name,
)
from townsfolk.actors.model.wording.phrases import capitalised, phrase, phrases
from townsfolk.actors.model.wording.set_lines import with_names
from townsfolk.actors.perception.focus import named_in
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.words import coverage, has_phrase, mentions, terms
from townsfolk.memory.model.facts import ALIVE, HOLDS, LIKES, NAME, PLACE, Fact, Value

SHORT_BIOGRAPHY = 4000
"""Characters."""
TIES_AT_HAND = 12
THINGS_AT_HAND = 12
LIKES_NAMED = 3


def life_of(npc: Npc, player: str, line: str = "") -> Iterator[Passage]:
    """A persona is a note about the NPC, and may name a fear that it would not.

    Of a long biography, the entries that share words with the line come first.
    """
    spec = npc.spec
    for said in in_own_words(spec.persona, spec.name) if spec.persona else ():
        is_feared = any(mentions(said, each, npc.rules.talk.touch_words) for each in spec.intent.fears)
        if not (is_feared or said in spec.biography):
            yield Passage("life", said, said, about=named_in(npc, said))
    entries = list(biography_of(npc, player))
    if sum(map(len, entries)) > SHORT_BIOGRAPHY:
        entries.sort(key=lambda entry: -coverage(line, entry))
    for entry in entries:
        yield from in_passages(npc, "life", entry)


def biography_of(npc: Npc, player: str) -> Iterator[str]:
    return (with_names(entry, npc.name_of(player), npc.spec.name) for entry in npc.spec.biography)


def fit_for(npc: Npc, player: str) -> Callable[..., bool]:
    """Tests texts of its own knowledge: they give away no secret or hidden want, and break no taboo."""
    discretion, is_decent = Discretion(npc, player), decent_for(npc, player)
    return lambda *texts: (
        is_decent(*texts)
        and not any(discretion.gives_away(text) or names_a_hidden_want(npc, text) for text in texts)
    )


def decent_for(npc: Npc, player: str) -> Callable[..., bool]:
    """For a minor, what only sounds romantic is left out too."""
    taboos, is_minor = taboos_toward(npc, player), npc.is_minor(player)
    return lambda *texts: (
        taboos.allow(*texts)
        and not (is_minor and any(sounds_romantic(WORDS_ALONE.chances(text)) for text in texts))
    )


def circumstances_of(npc: Npc, subjects: tuple[str, ...]) -> Iterator[Passage]:
    """Its ties, its day and its wants."""
    labelled = [tie for tie in closest_first(npc) if tie.label and npc.teller.names(tie.to)]
    for tie in sorted(labelled, key=lambda tie: tie.to not in subjects)[:TIES_AT_HAND]:
        if npc.profile.gazetteer.entry(tie.to):
            said = _worded(npc, "tie", who=npc.name_of(tie.to), label=tie.label)
            yield Passage("life", said, said, about=(tie.to,), defines=True)
    yield from day_of(npc)
    for want in open_wants(npc):
        said = _worded(npc, "want", aim=as_aim(want))
        yield Passage("want", said, said, about=named_in(npc, want))


def day_of(npc: Npc) -> Iterator[Passage]:
    for slot in npc.spec.schedule:
        if form := "_".join(name for name in ("activity", "place") if getattr(slot, name)):
            hours = {"start": f"{slot.start:%H:%M}", "end": f"{slot.end:%H:%M}"}
            place = slot.place and npc.teller.with_article(slot.place)
            said = _worded(npc, f"slot_{form}", activity=slot.activity, place=place, **hours)
            if slot.days:
                days = (phrase(npc.language, f"weekday.{WEEKDAYS.index(day) + 1}") for day in slot.days)
                said = _worded(npc, "slot_days", days=listed(npc, days), what=mid_sentence(said))
            yield Passage("life", said, said)


def things_at_hand(npc: Npc, text: str = "") -> list[str]:
    """Those that share words with the line, and then those that few but this NPC know."""
    asked, ranks = set(terms(text)), {}
    for entry in npc.profile.gazetteer.things():
        if known := npc.description_of(entry.party.id):
            ranks[entry.party.id] = (-len(asked & entry.terms), not known.known_to)
    return sorted(ranks, key=ranks.__getitem__)[:THINGS_AT_HAND]


def of_thing(npc: Npc, thing: str) -> Iterator[Passage]:
    if (known := npc.description_of(thing)) is None:
        return
    name, before, entry = npc.name_of(thing), None, npc.profile.gazetteer.entry(thing)
    passage = partial(
        Passage,
        "thing",
        about=(thing,),
        setting=entry.terms if entry else frozenset(),
        is_for_sale=price_of(npc, thing) is not None,
    )
    for clause in clauses_in(known.text or ""):
        said = npc.teller.finished(with_own_name(clause.rstrip(";；"), npc.spec.name))
        named = said if has_phrase(said, name) else _worded(npc, "described", thing=name, what=said)
        words, is_first = said if before else named, before is None
        yield (before := passage(named, words, follows=before, defines=is_first))
    for key, value in known.facts.items():
        said = fact_in_words(npc, the(npc, thing), key, value)
        yield passage(said, said)


def the(npc: Npc, thing: str) -> str:
    return npc.teller.with_article(npc.name_of(thing))


def price_of(npc: Npc, thing: str) -> Value | None:
    facts, keys = (npc.description_of(thing) or Description()).facts, npc.teller.word("price").split()
    return next((spoken(value) for key, value in facts.items() if key.casefold() in keys), None)


def spoken(value: Value) -> Value:
    """Game engines write 40.0 for 40."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def fact_in_words(npc: Npc, who: str, key: str, value: Value) -> str:
    """A key is a designer's word: a noun such as "price", or else reads on from "is", as "made of" does."""
    key = phrases(npc.language).get(f"key.{key}", key.replace("_", " "))
    if isinstance(value, bool):
        return _worded(npc, "is" if value else "is_not", who=who, key=key)
    return _worded(npc, "fact" if is_a_noun(key) else "fact_phrase", who=who, key=key, value=spoken(value))


def of_lore(npc: Npc, lore: str) -> Iterator[Passage]:
    return in_passages(npc, "lore", npc.lore[lore].text, lore)


def in_passages(npc: Npc, origin: Origin, text: str, *memories: str) -> Iterator[Passage]:
    before, setting = None, frozenset(terms(text))
    for place, clause in enumerate(clauses_in(text)):
        said = clause.rstrip(";；")
        said = npc.teller.finished(said if origin == "life" else with_own_name(said, npc.spec.name))
        about = named_in(npc, said)
        yield (
            before := Passage(origin, said, said, memories, about, before, order=(place,), setting=setting)
        )


def facts_about(npc: Npc, who: str, player: str) -> Iterator[Passage]:
    """Of an NPC or a thing. Where someone was, or what they held, blurs with the deed that showed it."""
    name = the(npc, who)
    for fact in _tellable(npc, who, player):
        latest = fact.latest
        source = npc.memory.of_event(latest.event) if latest.event else None
        is_clear = latest.event is None or (source is not None and npc.memory.clarity(source) == "clear")
        if fact.key == ALIVE:
            said = _worded(npc, "alive" if latest.value else "dead", who=name)
        elif fact.key == PLACE and is_clear:
            said = _worded(
                npc,
                "said_seen" if latest.source.chain else "seen",
                who=name,
                place=npc.teller.with_article(str(latest.value)),
            )
        elif fact.key == PLACE or fact.key.startswith((HOLDS, LIKES)) or latest.access.speech:
            continue
        else:
            said = fact_in_words(npc, name, fact.key, latest.value)
        told = npc.teller.finished(npc.teller.as_told(mid_sentence(said), latest.source))
        yield Passage("fact", said, told, about=(who,))


def of_player(npc: Npc, player: str) -> Iterator[Passage]:
    """Their name, home and likes, which never blur; and what the game has set."""
    facts = _tellable(npc, player, player)
    for fact in facts:
        if fact.key in (NAME, "home"):
            yield _told_fact(npc, fact.key, [fact], str(fact.latest.value))
        elif fact.key not in (ALIVE, PLACE) and not fact.key.startswith((HOLDS, LIKES)):
            yield _told_fact(npc, "other", [fact], str(fact.latest.value))
    for form, is_liked in (("likes", True), ("dislikes", False)):
        alike = (each for each in facts if each.key.startswith(LIKES) and each.latest.value is is_liked)
        latest = sorted(alike, key=lambda each: -each.latest.turn)
        if some := list(islice(latest, LIKES_NAMED)):
            yield _told_fact(npc, form, some, listed(npc, (each.key.removeprefix(LIKES) for each in some)))


def listed(npc: Npc, items: Iterable[str]) -> str:
    *first, last = items
    return npc.teller.word("and").join(filter(None, (npc.teller.word("list").join(first), last)))


def _told_fact(npc: Npc, form: str, facts: list[Fact], value: str) -> Passage:
    text, said = (_worded(npc, f"{side}.{form}", value=value, key=facts[0].key) for side in ("mine", "yours"))
    lines = tuple(npc.memory.id_for(each.latest.event) for each in facts if each.latest.event)
    order = (facts[0].latest.at, facts[0].latest.turn, 0)
    return Passage("fact", text, said, lines, is_of_player=True, order=order)


def _tellable(npc: Npc, who: str, player: str) -> list[Fact]:
    facts = npc.records.find(Fact, Query(subject=who))
    return [fact for fact in facts if npc.may_tell(fact.latest.access, player)]


def _worded(npc: Npc, form: str, /, **values: object) -> str:
    return capitalised(phrase(npc.language, f"knows.{form}", **values))
