"""For "who did it?": what the NPC saw, has heard, suspects, or has put about."""

from collections.abc import Callable

from townsfolk.actors.dialogue.policy.heard import Heard
from townsfolk.actors.dialogue.rendering.material import Option
from townsfolk.actors.dialogue.rendering.speaker import Speaker
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.patterns.cues import holds, without
from townsfolk.actors.safety.discretion import Discretion
from townsfolk.actors.society.lies import Lie
from townsfolk.actors.society.suspicion import FIND_LOSS, SUSPECT
from townsfolk.memory.base.words import normalise, terms
from townsfolk.memory.model.memories import REMEMBERING, Memory

GRAVE_FROM = 0.5
"""The consequence from which a wrong is a crime."""
_WORTH = {FIND_LOSS: 0, SUSPECT: 1}
"""As an answer, below a deed with its doer."""


def cases_of(npc: Npc, player: str, text: str, *, loosely: bool = False) -> list[Memory | Lie]:
    """Best first. If the line names a thing or a person, only those that have to do with it; or
    `loosely`, any that is fresh."""
    discretion, plain = Discretion(npc, player), normalise(text)
    named, is_own_case = set(terms(without("crime_talk", plain))), holds("ones_own_loss", plain)
    named -= set(terms(npc.spec.name))
    cases: list[tuple[tuple[float, ...], Memory | Lie]] = []
    for memory in npc.in_mind(player, text, tags=REMEMBERING):
        if not _is_a_case(npc, memory):
            continue
        lie = npc.records.get(Lie, memory.event or "")
        told = lie if lie and not discretion.may_know(memory) and memory.access.privacy == "open" else memory
        if memory.hushed_by or (told is memory and not discretion.may_know(memory)):
            continue
        shared = len(named.intersection(terms(npc.teller.sentence(told.account))))
        is_fresh = npc.now - memory.at < npc.rules.tiers.recent_lasts
        if (shared or not named or (loosely and is_fresh)) and (
            told.account.whom == player or not is_own_case
        ):
            # A suspicion that it holds on a player's word has taken the place of what it had heard.
            worth = len(_WORTH) + 1 if memory.access.speech else _WORTH.get(memory.account.kind, len(_WORTH))
            cases.append(((shared, is_fresh, worth, memory.at), told))
    return [each for _, each in sorted(cases, key=lambda each: each[0], reverse=True)]


def name_culprit(speaker: Speaker, line: Heard) -> bool:
    return any(
        _tell(speaker, case, _form_of) for case in cases_of(speaker.turn, speaker.player.id, line.text)
    )


def tell_nearest_case(speaker: Speaker, line: Heard) -> bool:
    """It may be another than the one that was meant, and must not sound like it."""
    cases = cases_of(speaker.turn, speaker.player.id, line.text, loosely=True)
    return any(_tell(speaker, case, lambda _: "all_i_know") for case in cases)


def tell_best_case(speaker: Speaker, line: Heard) -> bool:
    """For a line that was read as something else, and has words of a crime."""
    return holds("crime_talk", normalise(line.text)) and (
        name_culprit(speaker, line) or tell_nearest_case(speaker, line)
    )


def _tell(speaker: Speaker, case: Memory | Lie, form_of: Callable[[Memory], str]) -> bool:
    if isinstance(case, Lie):
        return speaker.taboos.allow_telling(case.account) and _repeat_lie(speaker, case)
    return speaker.tell_one([Option(case, form_of(case), asked=True)])


def _form_of(memory: Memory) -> str:
    if memory.account.kind == FIND_LOSS:
        return "loss"
    if memory.account.kind == SUSPECT:
        return "suspicion" if memory.source.how == "lived" else "noted"
    return "testimony" if memory.source.how == "witnessed" else "noted"


def _repeat_lie(speaker: Speaker, lie: Lie) -> bool:
    speaker.result.stance = "lie"
    speaker.result.players.update(each.id for each in lie.account.parties if each.type == "player")
    speaker.spoke_of += filter(speaker.turn.profile.gazetteer.entry, [lie.account.who or ""])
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
