"""What a line does to a bond. Only the speaker is judged: the NPC's own reply would feed on itself."""

from typing import NamedTuple

from townsfolk.actors.model.messages import Event
from townsfolk.actors.model.npc import Npc, Turn
from townsfolk.actors.model.patterns.cues import holds, substance
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.state.bond import stored_bond
from townsfolk.actors.model.state.thread import Dealings, dealings_with, times_probed
from townsfolk.actors.perception import habits
from townsfolk.actors.perception.subjects import (
    close_person,
    exposes_a_confidence,
    slights_only_another,
    subjects_of,
)
from townsfolk.memory.base.words import normalise
from townsfolk.memory.model.facts import fact_about


class Judgement(NamedTuple):
    trust: float
    affection: float
    code: str


def judge(turn: Turn, event: Event, reading: Reading, repeats: float) -> Judgement:
    rules, speaker, text = turn.rules.talk, event.account.who or "", event.account.text or ""
    dealings = dealings_with(turn, speaker)
    subjects = subjects_of(turn, text, reading, dealings)
    if exposes_a_confidence(turn, text, reading, dealings):
        return Judgement(rules.contempt, rules.contempt, "confidence_abused")
    if reading.hostile and not slights_only_another(turn, reading, text):
        return Judgement(rules.contempt, rules.contempt, "contempt")
    if slight := _slight(turn, event, reading, dealings, subjects):
        return Judgement(rules.slight, 0, slight)

    bond = stored_bond(turn, speaker)
    warm = not {"thanks", "praise"}.isdisjoint(reading.acts) and reading.move != "confront"
    affection = max(0.0, min(rules.warmth, rules.daily_affection - bond.talk_affection)) if warm else 0.0
    if repeats:
        return Judgement(0, affection, "warmth")
    if (reading.gravity or 0) >= rules.costly_gravity:
        lately = habits.count(turn, "say/costly", speaker, turn.id, event.at).alike
        return Judgement(rules.costly / (1 + turn.rules.bonds.repeat_discount * lately), affection, "costly")
    # A promise earns its trust by being kept.
    only_took = not {"request", "bribe"}.isdisjoint(reading.acts) or any(
        secret.about in subjects for secret in turn.spec.intent.secrets
    )
    if only_took or warm or reading.pledge or substance(text) < rules.real_exchange_words:
        return Judgement(0, affection, "warmth")
    trust = max(0.0, min(rules.real_exchange, rules.daily_trust - bond.talk_trust))
    return Judgement(trust, affection, "real_exchange")


def _slight(
    npc: Npc, event: Event, reading: Reading, dealings: Dealings, subjects: tuple[str, ...]
) -> str | None:
    if "distress" in reading.acts:
        return None
    if "identity" in reading.acts:
        return "told_otherwise"
    if "entitlement" in reading.acts and reading.move != "accept":
        return "taken_for_granted"
    if "bribe" in reading.acts and npc.is_honest:
        return "bribed"
    if close_person(npc, reading, "against", dealings):
        return "slighted_a_friend"
    if "dodge" in reading.acts and dealings.thread and dealings.thread.asked:
        return "dodged"
    would_confide = stored_bond(npc, dealings.player).trust >= npc.rules.reply.confide_trust
    if not would_confide and any(
        times_probed(npc, dealings, each) >= npc.rules.talk.free_probes for each in subjects
    ):
        return "probed"
    return "contradicted" if _contradicts(npc, event, reading) else None


def _contradicts(npc: Npc, event: Event, reading: Reading) -> bool:
    """Saying the opposite of a short while ago, as if nothing had changed."""
    if not reading.facts or holds("change", normalise(event.account.text or "")):
        return False
    lately = event.at - npc.memory.player_time(npc.rules.talk.contradiction_within)
    for stated in reading.facts:
        known = fact_about(npc.memory, event.account.who or "", stated.key)
        if known and known.latest.access.speech and lately < known.latest.at <= event.at:
            earlier, later = normalise(str(known.latest.value)), normalise(str(stated.value))
            if earlier not in later and later not in earlier:
                return True
    return False
