"""A player names a culprit, or charges the NPC itself."""

from townsfolk.actors.dialogue.policy.heard import Decision, Heard
from townsfolk.actors.model.conditions import Tone
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import clauses_of, holds, sentences
from townsfolk.actors.model.state.bond import Bond
from townsfolk.actors.perception.focus import named_in
from townsfolk.actors.perception.subjects import is_dear
from townsfolk.actors.society.disputes import Dispute
from townsfolk.actors.society.suspicion import latest_loss
from townsfolk.memory.base.words import has_phrase


def on_a_charge(npc: Npc, heard: Heard, bond: Bond, tone: Tone) -> Decision | None:
    if heard.reading.move == "confront":
        return _on_being_charged(npc, heard, bond)
    loss = latest_loss(npc) if heard.reading.move == "accuse" else None
    if loss is None or (accused := _accused_in(npc, heard)) is None:
        return None
    name, trust = npc.name_of(accused), f"{bond.trust:g}"
    if accused == loss.suspect:
        return Decision(
            "answer",
            "accusation",
            npc.reason("accusation_shared", heard.event, name=name),
            name,
            variant="charge.shared",
        )
    has_no_better = loss.suspect is None and not is_dear(npc, accused)
    dispute = npc.records.get(Dispute, loss.cause or "")
    is_borne_out = dispute is not None and any(each.account.who == accused for each in dispute.rivals)
    if tone != "cold" and (has_no_better or is_borne_out or bond.trust >= npc.rules.reply.favour_trust):
        reason = npc.reason("accusation_believed", heard.event, name=name, trust=trust)
        return Decision("answer", "accusation", reason, name, accused, variant="charge.believed")
    reason = npc.reason("accusation_doubted", heard.event, name=name, trust=trust)
    return Decision("disagree", "accusation", reason, name, variant="charge.doubted")


def _accused_in(npc: Npc, heard: Heard) -> str | None:
    """The first who is named in a clause that clears nobody."""
    clauses = [clause for sentence in sentences(heard.text) for clause in clauses_of(sentence)]
    clearing = [each for each in clauses if holds("clearing", each)]
    named = (
        who
        for who in named_in(npc, heard.text) or heard.about
        if (party := npc.party_of(who)) and party.type == "npc"
    )
    return next(
        (who for who in named if not any(has_phrase(each, npc.name_of(who)) for each in clearing)), None
    )


def _on_being_charged(npc: Npc, heard: Heard, bond: Bond) -> Decision | None:
    """None if the line calls to mind a wrong that it did openly, which it then owns."""
    wrongs = [
        each
        for each in npc.in_mind(bond.toward, heard.text, tags=("recent", "long_term"))
        if each.account.who == npc.id
        and each.valence < 0
        and each.scores.consequence >= npc.rules.society.repute_from
    ]
    hidden = [each for each in wrongs if not npc.may_tell(each.access, bond.toward)]
    if any(cue.id == each.id for cue in heard.cues for each in wrongs if each not in hidden):
        return None
    if not hidden:
        return Decision(
            "disagree", "confronted", npc.reason("charge_denied", heard.event), variant="charge.denied"
        )
    reason = npc.reason("charge_dodged", heard.event, honesty=npc.spec.intent.honesty)
    if npc.is_honest:
        return Decision("refuse", "confronted", reason, variant="guarded")
    return Decision("lie", "confronted", reason, variant="charge.denied")
