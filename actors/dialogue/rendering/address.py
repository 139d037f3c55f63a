"""What an NPC calls a player."""

from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.rapport import idiom_for
from townsfolk.actors.safety.taboos import taboos_toward
from townsfolk.memory.model.facts import NAME, fact_about


def address_of(npc: Npc, player: str) -> str:
    """Its own form of address, the name that they gave, or the game's; but for a minor, no endearment."""
    idiom, told = idiom_for(npc, player), fact_about(npc.memory, player, NAME)
    names = (
        idiom.address if idiom else None,
        str(told.latest.value) if told and npc.may_tell(told.latest.access, player) else None,
        npc.name_of(player),
    )
    return next(filter(taboos_toward(npc, player).allow, filter(None, names)), npc.teller.word("friend"))
