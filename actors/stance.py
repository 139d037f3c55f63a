"""How an NPC takes one line: settled by its wants, fears, honesty and bond, before any words are chosen."""

from dataclasses import dataclass
from typing import Literal

from townsfolk.actors.bonds import Bond, hurt_by
from townsfolk.actors.definition import Secret
from townsfolk.actors.messages import Cue
from townsfolk.actors.npc import Npc
from townsfolk.actors.speech.reading import Reading
from townsfolk.actors.views import Stance
from townsfolk.actors.wording.accounts import without_details
from townsfolk.memory.model import Mode, Reason

Manner = Literal["warm", "plain", "cold"]

_COURTESIES = ("apology", "thanks", "praise", "promise", "offer", "farewell", "greeting")


@dataclass(frozen=True, slots=True)
class Heard:
    """A line that wants an answer."""

    event: str
    turn: int
    text: str
    reading: Reading
    touches: tuple[str, ...]
    cues: tuple[Cue, ...]
    mode: Mode


@dataclass(frozen=True, slots=True)
class Decision:
    stance: Stance
    situation: str
    """Names the set of lines to speak from."""
    reason: Reason
    subject: str = ""
    """The only part of a want, fear or secret that the voice is given."""


def manner_toward(npc: Npc, bond: Bond) -> Manner:
    rules = npc.rules.reply
    if bond.trust < rules.cold_trust or hurt_by(npc, bond) >= rules.grudge:
        return "cold"
    return "warm" if bond.trust >= rules.warm_trust else "plain"


def take_stance(npc: Npc, heard: Heard, bond: Bond) -> Decision:
    intent, reading = npc.spec.intent, heard.reading

    def decided(stance: Stance, situation: str, subject: str = "") -> Decision:
        values = {"subject": subject, "trust": f"{bond.trust:g}"}
        return Decision(stance, situation, npc.reason(situation, heard.event, **values), subject)

    if "distress" in reading.acts:
        return decided("answer", "distress")
    if reading.hostile:
        return decided("refuse", "threat") if "threat" in reading.acts else decided("disagree", "insult")
    if secret := next((each for each in intent.secrets if each.about in heard.touches), None):
        return _guard(npc, heard, bond, secret.about, secret)
    if fear := next((each for each in intent.fears if each in heard.touches), None):
        return _guard(npc, heard, bond, fear, None)
    if want := next((each for each in intent.wants if each in heard.touches), None):
        if _opposes(reading):
            return decided("refuse" if "request" in reading.acts else "disagree", "against_want", want)
        return decided("answer" if "question" in reading.acts else "agree", "toward_want", want)
    if "request" in reading.acts:
        if steered := _steered_by_memory(npc, bond):
            return steered
        if manner_toward(npc, bond) == "cold":
            return decided("refuse", "request_refused")
        if bond.trust >= npc.rules.reply.favour_trust:
            return decided("agree", "request_granted")
        return decided("ask", "request_doubted")
    if "disagreement" in reading.acts:
        return decided("disagree", "disagreement")
    if "question" in reading.acts:
        return decided("answer", "question")
    if (reading.gravity or 0) >= npc.rules.talk.costly_gravity:
        return decided("answer", "sad_news" if reading.valence <= 0 else "glad_news")
    if "confidence" in reading.acts:
        return decided("answer", "confidence")
    return decided("answer", next((act for act in _COURTESIES if act in reading.acts), "remark"))


def _steered_by_memory(npc: Npc, bond: Bond) -> Decision | None:
    """A debt, a wrong or the NPC's own word outweighs the trust of the day. The heaviest decides."""
    for memory in npc.memory.anchors(bond.toward):
        if npc.memory.weight(memory) < npc.rules.reply.steering_weight:
            break
        if not npc.may_tell(memory.access, bond.toward):
            continue
        owes_word = memory.status == "open" and memory.account.who == npc.id
        done_to_me = (memory.account.who, memory.account.whom) == (
            bond.toward,
            npc.id,
        ) and not memory.has_line
        if owes_word or (done_to_me and memory.status == "active" and memory.valence):
            what = npc.teller.plainly(without_details(memory.account))
            if owes_word or memory.valence > 0:
                if manner_toward(npc, bond) != "cold":
                    return Decision("agree", "request_granted", npc.reason("owed", memory.event, what=what))
            else:
                return Decision("refuse", "request_refused", npc.reason("wronged", memory.event, what=what))
    return None


def _opposes(reading: Reading) -> bool:
    if "offer" in reading.acts:
        return False
    if "discouragement" in reading.acts or "disagreement" in reading.acts:
        return True
    return reading.valence < 0 or ("request" in reading.acts and reading.valence == 0)


def _guard(npc: Npc, heard: Heard, bond: Bond, subject: str, secret: Secret | None) -> Decision:
    rules, honesty = npc.rules.reply, npc.spec.intent.honesty
    stance: Stance
    if bond.trust >= rules.confide_trust:
        stance, situation, words = (
            ("confide", "verbatim", secret.truth) if secret else ("confide", "fear", subject)
        )
    elif honesty >= rules.honest_from:
        stance, situation, words = "refuse", "guarded", ""
    elif secret and secret.cover:
        stance, situation, words = "lie", "verbatim", secret.cover
    else:
        stance, situation, words = "deflect", "evasive", ""
    reason = npc.reason(stance, heard.event, subject=subject, trust=f"{bond.trust:g}", honesty=honesty)
    return Decision(stance, situation, reason, words)
