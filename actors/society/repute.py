"""What an NPC makes of someone by what they have done to others."""

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.bond import care_for, is_fair_game
from townsfolk.memory.model.memories import Memory


def telling_deeds(npc: Npc, person: str) -> list[Memory]:
    """Their deeds, seen or heard of, that are enough to judge them by; the most telling first."""
    weighed = ((_weight(npc, memory, person), memory) for memory in npc.memory.anchors(person))
    telling = [each for each in weighed if each[0] and each[0] >= npc.rules.society.repute_from]
    return [memory for _, memory in sorted(telling, key=lambda each: -each[0])]


def _weight(npc: Npc, memory: Memory, person: str) -> float:
    account, kind = memory.account, npc.rules.kinds.get(memory.account.kind)
    if kind is None or account.who != person or memory.source.how == "lived" or memory.status != "active":
        return 0.0
    # A wrong to a wolf or to an enemy is held against nobody.
    if is_fair_game(npc, account) or (account.target and care_for(npc, account.target.id) < 0):
        return 0.0
    if not (memory.valence and memory.first_weight and kind.trust + kind.affection):
        return 0.0
    news = kind.scaled(kind.news, memory.hearing.intensity) if memory.hearing else kind.news
    return news * memory.source.confidence * npc.memory.weight(memory) / memory.first_weight
