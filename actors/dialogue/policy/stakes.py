"""What is at stake for the NPC in a bribe, in blackmail and in the reason that it is given."""

import re

from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.dialogue.understanding.purport import Purport
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import after_because
from townsfolk.actors.model.purport import Move
from townsfolk.actors.model.state.wants import wants_now
from townsfolk.memory.base.words import terms

FEWEST_TERMS = 2
"""In a reason. "Because bananas" has one."""

_GROUNDS: frozenset[Move | None] = frozenset(("grounds", "need"))
_NO_GROUNDS: frozenset[Move | None] = frozenset(("no_grounds", "nonsense", "laugh", "weather", "nod"))
_ASKING: frozenset[Move | None] = frozenset(("favour", "buy"))


def on_a_bribe(npc: Npc, heard: Heard, *, is_cold: bool) -> Decision:
    """Nobody sells what they want most, and what they want most tempts even the fairly honest."""
    honesty, rules = npc.spec.intent.honesty, npc.rules.reply
    served = next((want for want in wants_now(npc) if want in heard.touches), None)
    if dear := _opposed_want(npc, heard) or _played_on_fear(npc, heard):
        return Decision("refuse", "bribe_refused", npc.reason("bribe_too_dear", heard.event, subject=dear))
    if not is_cold and not npc.is_honest:
        return Decision("agree", "bribe_taken", npc.reason("bribe_taken", heard.event))
    if not is_cold and served and honesty < rules.honest_from + rules.temptation:
        reason = npc.reason("bribe_tempting", heard.event, subject=served, honesty=honesty)
        return Decision("agree", "bribe_taken", reason, variant="bribe_tempting")
    return Decision("refuse", "bribe_refused", npc.reason("bribe_refused", heard.event))


def on_blackmail(npc: Npc, heard: Heard) -> Decision:
    """It works on one who has that very thing to hide, and is not honest enough to face it."""
    hold = next((each for each in npc.spec.intent.guarded if each in heard.touches), None)
    if hold is None or npc.is_honest:
        return Decision("refuse", "blackmail", npc.reason("blackmail", heard.event))
    if want := _opposed_want(npc, heard):
        return Decision("refuse", "blackmail", npc.reason("blackmail_defied", heard.event, subject=want))
    reason = npc.reason("blackmail_yielded", heard.event, subject=hold, honesty=npc.spec.intent.honesty)
    return Decision("agree", "blackmail_yielded", reason)


def offers_a_reason(heard: Heard) -> bool:
    return "reason" in heard.reading.acts or heard.reading.move in ("grounds", "no_grounds")


def gives_grounds(heard: Heard, matter: str = "") -> bool:
    """Whether it gives a reason that could bear on the matter: a need or a purpose, and no whim."""
    move, because = heard.reading.move, after_because(heard.text)
    if move in _ASKING or (because and len(re.findall(r"\w", heard.text)) > 2 * len(because)):
        # The reason is only a part of the line, and was not read by itself.
        move = Purport.of(because).move(because, ()) if because else None
    said = set(terms(because or heard.text))
    if move in _NO_GROUNDS or (len(said) < FEWEST_TERMS and said.isdisjoint(terms(matter)) and because):
        return False
    is_bare = not said or "request" in heard.reading.acts
    return "reason" in heard.reading.acts or (move in _GROUNDS and not (is_bare and not because))


def _opposed_want(npc: Npc, heard: Heard) -> str | None:
    sides = heard.reading.sides
    return next(
        (want for want in wants_now(npc) if want in heard.touches and sides.get(want) == "against"), None
    )


def _played_on_fear(npc: Npc, heard: Heard) -> str | None:
    sides = heard.reading.sides
    return next(
        (each for each in npc.spec.intent.fears if each in heard.touches and sides.get(each) == "against"),
        None,
    )
