"""Who and what a line is about: those whom it names, or those that "she" or "how much?" points to."""

from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.patterns.cues import characters_before, holds, only_trades
from townsfolk.actors.model.purport import TRADING, Move
from townsfolk.actors.model.state.thread import Focus, dealings_with
from townsfolk.actors.model.state.tie import Tie, closest_first
from townsfolk.actors.model.things import Naming
from townsfolk.memory.base.values import replace
from townsfolk.memory.base.words import has_phrase, is_chinese, normalise, terms

MOST_SUBJECTS = 4
BARE_IN_CHINESE = 7
"""Characters in a question that has dropped its subject, as Chinese does for "it"."""

_RESPONDING: frozenset[Move | None] = frozenset(
    ("why", "more", "doubt", "source", "again", "nod", "decline", "sympathy", "grounds", "no_grounds")
)
_ELSEWHERE: frozenset[Move | None] = frozenset(("weather", "here", "health", "news", "lately"))


def named_in(npc: Npc, text: str, favoured: tuple[str, ...] = ()) -> tuple[str, ...]:
    """NPCs, and things that it knows. Of several that one word could name, the likeliest is taken."""

    def likelihood(naming: Naming) -> tuple[object, ...]:
        who, known = naming.entry.party.id, naming.entry.description
        is_own = bool(known.known_to) if known else npc.records.get(Tie, who) is not None
        return naming.share, who in favoured, is_own

    by_place: dict[int, list[Naming]] = {}
    for naming in npc.profile.gazetteer.named_in(text):
        party = naming.entry.party
        if party.id != npc.id and (party.type == "npc" or npc.description_of(party.id)):
            by_place.setdefault(naming.place, []).append(naming)
    likeliest = [max(by_place[place], key=likelihood) for place in sorted(by_place)]
    # A part of a name that is given in full names nothing else.
    in_full = {term for each in likeliest if each.share == 1 for term in terms(each.entry.party.name)}
    named = [
        each.entry.party.id
        for each in likeliest
        if each.share == 1 or in_full.isdisjoint(terms(each.entry.party.name))
    ]
    return tuple(dict.fromkeys(named))[:MOST_SUBJECTS]


def subjects_in(npc: Npc, focus: Focus | None, text: str, move: Move | None) -> tuple[str, ...]:
    before = focus.subjects if focus else ()
    if named := named_in(npc, text, before) or _called_by_tie(npc, text) or _called_by_title(npc, text):
        return named
    if not before or not points_back(text, move):
        return ()
    plain = normalise(text)
    things = tuple(each for each in before if npc.description_of(each))
    if move in TRADING:
        return things
    if holds("he_or_she", plain):
        return tuple(each for each in before if each not in things) or things
    return before if move in _RESPONDING else things


def points_back(text: str, move: Move | None) -> bool:
    plain = normalise(text)
    if move in _ELSEWHERE:
        return False
    if move in _RESPONDING or holds("he_or_she", plain) or holds("pointing", plain):
        return True
    if move in TRADING:
        # "How much is a helmet?" is not about the axe. One haggles only over what is on the counter.
        return move == "haggle" or only_trades(text)
    has_a_person = holds("first_person", plain) or holds("second_person", plain)
    is_bare = len(plain) <= BARE_IN_CHINESE if is_chinese(plain) else len(plain.split()) <= 2
    return is_bare and not has_a_person and move != "other"


def note_subjects(turn: Turn, player: str, text: str) -> None:
    """For a line of either side that asks for no reply."""
    dealings = dealings_with(turn, player)
    focus = dealings.focus or Focus()
    if named := named_in(turn, text, focus.subjects):
        turn.records.put(replace(dealings, focus=Focus(turn.now, named, focus.said)))


def _called_by_tie(npc: Npc, text: str) -> tuple[str, ...]:
    """As in "your brother"."""
    if not holds("second_person", normalise(text)):
        return ()
    called = (
        tie.to
        for tie in closest_first(npc)
        if tie.label and any(has_phrase(text, each) for each in ways_to_call(tie.label))
    )
    return tuple(who for who in called if npc.profile.gazetteer.entry(who))[:MOST_SUBJECTS]


def _called_by_title(npc: Npc, text: str) -> tuple[str, ...]:
    """沈大夫 is its tie 沈伯安."""
    surnames = characters_before("title", text)
    ties = closest_first(npc) if surnames else ()
    entries = filter(None, (npc.profile.gazetteer.entry(tie.to) for tie in ties))
    return tuple(each.party.id for each in entries if each.party.name[0] in surnames)[:1]


def ways_to_call(label: str) -> tuple[str, ...]:
    """How a player speaks of one whom the NPC has this tie to."""
    return (f"你{label}", f"你的{label}", f"您{label}") if is_chinese(label) else (f"your {label}",)
