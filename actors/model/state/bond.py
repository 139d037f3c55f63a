"""An NPC's bond with one person as it is stored, and how much it cares for them."""

from typing import ClassVar

from townsfolk.actors.model.fields import FULL_BOND
from townsfolk.actors.model.npc import Npc
from townsfolk.actors.model.state.tie import SLIGHTEST, closeness_to
from townsfolk.memory.base.records import Filing, Record
from townsfolk.memory.base.values import immutable
from townsfolk.memory.model.memories import Account, Reason

SHORT_AT = 2
"""Times stood up at which an NPC is short with a player. Before that it asks, and after that it gives up."""


@immutable
class Bond(Record):
    shelf: ClassVar[str] = "bond"
    hot: ClassVar[bool] = True
    sought_by_subject: ClassVar[bool] = False

    toward: str
    trust: float
    affection: float
    familiarity: float = 0.0
    earned: float = 0.0
    """Trust from deeds in long-term memory, which absence does not touch."""
    trust_cap: float = FULL_BOND
    last_contact: int | None = None
    """Set only for a player whom the NPC has met."""
    settled_at: int | None = None
    days_away: int = 0
    """An absence that ended and has not been remarked on yet."""
    day: int | None = None
    talk_trust: float = 0.0
    talk_affection: float = 0.0
    hurt: float = 0.0
    hurt_at: int = 0
    changes: int = 0
    stood_up: int = 0
    """Promises broken, less those kept since."""
    stood_up_at: int = 0
    lies_caught: int = 0
    came_back_on: int | None = None
    """The last day on which coming back as promised earned trust."""
    began_in_passing: bool = False
    """Whether they must first come to be missed. Bonds that earlier versions stored need not."""

    def filing(self) -> Filing:
        return Filing(self.toward, self.toward)


@immutable
class BondChange(Record):
    """The bond after one change."""

    shelf: ClassVar[str] = "bond_change"

    toward: str
    number: int
    at: int
    trust: float
    affection: float
    familiarity: float
    reason: Reason

    def filing(self) -> Filing:
        return Filing(self.key_for(self.toward, self.number), self.toward, turn=self.number)

    @staticmethod
    def key_for(toward: str, number: int) -> str:
        return f"{toward}/{number}"


@immutable
class Effect:
    trust: float = 0.0
    affection: float = 0.0
    code: str = "deed"

    @property
    def size(self) -> float:
        return max(abs(self.trust), abs(self.affection))


NO_EFFECT = Effect()


def stored_bond(npc: Npc, who: str) -> Bond:
    return npc.records.get(Bond, who) or Bond(who, npc.rules.bonds.trust, npc.rules.bonds.affection)


def care_for(npc: Npc, who: str) -> float:
    """From -1 for an enemy, through 0 for a stranger, to 1 for the closest."""
    usual = npc.rules.bonds.affection
    above = stored_bond(npc, who).affection - usual
    if above < 0:
        return above / usual
    is_fellow = npc.spec.faction and npc.spec.faction == faction_of(npc, who)
    fellowship = npc.rules.bonds.fellowship if is_fellow else 0.0
    return max(closeness_to(npc, who), fellowship, above / (FULL_BOND - usual) if above else 0.0)


def is_hated(npc: Npc, who: str) -> bool:
    return care_for(npc, who) <= -max(npc.rules.society.partial_from, SLIGHTEST)


def is_fair_game(npc: Npc, account: Account) -> bool:
    """Nobody thinks less of a hunter for killing a wolf. To rob or betray a guild is another matter."""
    kind = npc.rules.kinds.get(account.kind)
    is_breach = kind is not None and (kind.is_theft or kind.weight == "betrayal")
    return account.target is not None and account.target.type == "entity" and not is_breach


def faction_of(npc: Npc, who: str) -> str | None:
    party = npc.party_of(who)
    return party.faction if party else None
