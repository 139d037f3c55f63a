"""For whom a search is made, and so what it may see."""

import numpy as np

from townsfolk.memory.base.values import immutable
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import Mode
from townsfolk.memory.model.settings import Stages
from townsfolk.memory.search.column import Mask
from townsfolk.memory.search.index import SearchIndex


@immutable
class Company:
    """What a reply may draw on of all that is about players."""

    players: tuple[str, ...]
    others: tuple[tuple[bool, str], ...]
    """Documents about other players: whether each is a line, and its id."""


@immutable
class Scope:
    keeper: Keeper
    mode: Mode
    stages: Stages
    owner_name: str = ""
    player: str | None = None
    """Without one it is a designer who asks, and may see everything."""
    share_speech: bool = False
    convincing_only: bool = False
    """Each match must convince by itself, whatever the mode of telling: an NPC may speak of any of them."""
    for_reply: bool = False
    """Leaves out the NPC's own replies. What is not firsthand is matched by words alone: it arrives by
    a timer, so whether its vector is ready is a matter of chance."""
    company: Company | None = None

    @property
    def is_strict(self) -> bool:
        return self.mode == "human" or self.convincing_only

    def visible(self, index: SearchIndex) -> Mask:
        """What is hidden lends nothing to any score, or a search could sound it out."""
        visible, audiences = index.alive.values.copy(), index.audience.values
        if self.player is not None:
            allowed = [each.allows(self.player, share_speech=self.share_speech) for each in index.audiences]
            visible &= np.array(allowed, dtype=np.bool_)[audiences]
        if self.company:
            visible &= index.among(self.company.players, self.company.others)
        if self.for_reply:
            visible &= ~index.voiced.values
        return visible

    def faded(self, index: SearchIndex) -> Mask:
        """Filler leaves human recall when routine is folded, though the transcript keeps it."""
        if self.mode != "human":
            return np.zeros(len(index), dtype=np.bool_)
        keeper = self.keeper
        lasts = np.where(
            index.of_players.values,
            keeper.player_time(keeper.rules.tiers.routine_lasts),
            keeper.rules.tiers.routine_lasts,
        )
        return index.filler.values & (keeper.now - index.at.values >= lasts)
