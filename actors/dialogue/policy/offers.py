"""Whether a line takes on the quest that the NPC has put to the player, or turns it down."""

from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.intent import quests
from townsfolk.actors.intent.occasions import prospect_of
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import clauses_of, substance
from townsfolk.actors.model.purport import Move
from townsfolk.actors.model.state.thread import Dealings
from townsfolk.memory.base.words import normalise

_NEUTRAL: tuple[Move | None, ...] = (None, "nod", "other", "buy", "tell_self")
"""Moves that a yes may be read as."""


def on_an_offer(npc: Npc, heard: Heard, dealings: Dealings) -> Decision | None:
    """A bare yes or no counts only straight after the asking."""
    errand = quests.on_offer(npc, dealings.player)
    if errand is None or (prospect := prospect_of(npc, errand.step, errand.player)) is None:
        return None
    name, is_next = (
        npc.name_of(errand.player),
        dealings.thread is not None and dealings.thread.turn == errand.turn,
    )
    is_yes = _says_yes(npc, heard, is_next=is_next)
    if is_yes and not quests.is_open_to(prospect, errand.player):
        reason = npc.reason("quest_released", heard.event, name=name)
        return Decision("answer", "quest_declined", reason, errand.step, variant="quest.needless")
    if is_yes:
        reason = npc.reason("quest_accepted", heard.event, name=name)
        return Decision("agree", "quest_accepted", reason, errand.step)
    if errand.status == "offered" and _says_no(heard, is_next=is_next):
        reason = npc.reason("quest_declined", heard.event, name=name)
        return Decision("answer", "quest_declined", reason, errand.step)
    return None


def _says_yes(npc: Npc, heard: Heard, *, is_next: bool) -> bool:
    reading = heard.reading
    if reading.move == "accept":
        return True
    if (
        reading.move not in _NEUTRAL
        or reading.pledge == "return"
        or {"question", "disagreement"} & set(reading.acts)
    ):
        return False
    is_bare = substance(heard.text) < npc.rules.talk.real_exchange_words
    if "promise" in reading.acts:
        return is_next or is_bare
    # "Yes, I heard about that" agrees to something else.
    only_agrees = not substance(heard.text) or (is_bare and len(clauses_of(normalise(heard.text))) == 1)
    return is_next and only_agrees and "agreement" in reading.acts


def _says_no(heard: Heard, *, is_next: bool) -> bool:
    reading = heard.reading
    if reading.move == "decline":
        return is_next or not heard.about
    is_plain = not (reading.inquires or {"question", "farewell"} & set(reading.acts))
    return is_next and is_plain and not {"disagreement", "dodge"}.isdisjoint(reading.acts)
