"""Whether a line takes on the quest that the NPC has put to the player, or turns it down."""

from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.intent import quests
from townsfolk.actors.intent.occasions import prospect_of
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import substance
from townsfolk.actors.model.purport import Move
from townsfolk.actors.model.state.thread import Dealings

_NEUTRAL: tuple[Move | None, ...] = (None, "nod", "other", "buy", "tell_self")
"""Moves that a yes may be read as."""
_NO = {"disagreement", "dodge", "farewell"}


def on_an_offer(npc: Npc, heard: Heard, dealings: Dealings) -> Decision | None:
    """A bare yes or no counts only straight after the asking."""
    errand, reading = quests.on_offer(npc, dealings.player), heard.reading
    if errand is None or (prospect := prospect_of(npc, errand.step, errand.player)) is None:
        return None
    acts, name = set(reading.acts), npc.name_of(errand.player)
    is_next = dealings.thread is not None and dealings.thread.turn == errand.turn
    is_plain = "question" not in acts and not reading.inquires
    is_willing = "disagreement" not in acts and reading.pledge != "return"
    is_yes = is_willing and reading.move == "accept"
    if is_willing and is_plain and reading.move in _NEUTRAL:
        # Of what says nothing else, only a promise may name a thing: "I'll bring you some tomorrow".
        is_bare = substance(heard.text) < npc.rules.talk.real_exchange_words
        is_yes = ("promise" in acts and (is_next or is_bare)) or (is_next and is_bare and "agreement" in acts)
    if is_yes and not quests.is_open_to(prospect, errand.player):
        reason = npc.reason("quest_released", heard.event, name=name)
        return Decision("answer", "quest_declined", reason, errand.step, variant="quest.needless")
    if is_yes:
        reason = npc.reason("quest_accepted", heard.event, name=name)
        return Decision("agree", "quest_accepted", reason, errand.step)
    is_no = (reading.move == "decline" and (is_next or not heard.about)) or (
        is_next and is_plain and bool(acts & _NO)
    )
    if is_no and errand.status == "offered" and ("farewell" not in acts or reading.move == "decline"):
        return Decision(
            "answer", "quest_declined", npc.reason("quest_declined", heard.event, name=name), errand.step
        )
    return None
