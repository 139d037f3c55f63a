"""For "who did it?": what the NPC saw, has heard, suspects, or has put about."""

from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.dialogue.rendering.material import Option
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import holds, without
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.actors.society.lies import Lie
from townsfolk.actors.society.suspicion import FIND_LOSS, SUSPECT
from townsfolk.memory.base.records import Query
from townsfolk.memory.base.words import normalise, terms
from townsfolk.memory.model.memories import Memory

GRAVE_FROM = 0.5
"""The consequence from which a wrong is a crime."""
_WORTH = {FIND_LOSS: 0, SUSPECT: 1}
"""As an answer, below a deed with its doer."""


def cases_of(npc: Npc, player: str, text: str) -> list[Memory | Lie]:
    """Best first. If the line names a thing or a person, only those that have to do with it."""
    discretion, plain = Discretion(npc, player), normalise(text)
    named, is_own_case = set(terms(without("crime_talk", plain))), holds("ones_own_loss", plain)
    cases: list[tuple[tuple[float, ...], Memory | Lie]] = []
    for memory in npc.records.find(Memory, Query(tags=("session", "recent", "long_term"))):
        if not _is_a_case(npc, memory):
            continue
        lie = npc.records.get(Lie, memory.event or "")
        told = lie if lie and not discretion.may_know(memory) and memory.access.privacy == "open" else memory
        if (told is memory and not discretion.may_know(memory)) or (memory.hushed_by and told is lie):
            continue
        shared = len(named.intersection(terms(npc.teller.sentence(told.account))))
        if (shared or not named) and (told.account.whom == player or not is_own_case):
            is_fresh = npc.now - memory.at < npc.rules.tiers.recent_lasts
            cases.append(((shared, is_fresh, _WORTH.get(memory.account.kind, len(_WORTH)), memory.at), told))
    return [each for _, each in sorted(cases, key=lambda each: each[0], reverse=True)]


def name_culprit(speaker: Speaker, line: Heard) -> bool:
    for case in cases_of(speaker.turn, speaker.player.id, line.text):
        if isinstance(case, Lie):
            if speaker.taboos.allow_telling(case.account):
                return _repeat_lie(speaker, case)
        elif speaker.tell_one([Option(case, _form_of(speaker, case), asked=True)]):
            return True
    return False


def _form_of(speaker: Speaker, memory: Memory) -> str:
    if memory.account.kind == FIND_LOSS:
        return "loss"
    if memory.account.kind == SUSPECT:
        return "suspicion" if memory.source.how == "lived" else "noted"
    return "testimony" if memory.source.how == "witnessed" else "noted"


def _repeat_lie(speaker: Speaker, lie: Lie) -> bool:
    speaker.result.stance = "lie"
    speaker.result.players.update(each.id for each in lie.account.parties if each.type == "player")
    speaker.because("kept_to_story", lie.event)
    return speaker.say("accusation", what=speaker.teller.clause(lie.account))


def _is_a_case(npc: Npc, memory: Memory) -> bool:
    account = memory.account
    kind = npc.rules.kinds.get(account.kind)
    if kind is None or memory.digest or memory.status != "active":
        return False
    return account.kind in _WORTH or (
        kind.harmful and kind.consequence > GRAVE_FROM and account.actor is not None
    )
