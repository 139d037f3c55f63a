"""A stored world at one moment, for looking. Nothing that is done through it can be committed."""

from collections.abc import Callable
from typing import TypeVar

from townsfolk.actors.model.npc import NOBODY, Npc
from townsfolk.memory.base.records import Changes, Records
from townsfolk.world.core.roster import Roster
from townsfolk.world.core.state import progress_in
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.rows import WORLD, StoredRecords
from townsfolk.world.store.world_store import WorldStore

T = TypeVar("T")


class Snapshot:
    def __init__(self, store: WorldStore, connection: Transaction, unstored: Changes | None = None) -> None:
        self.store = store
        self.connection = connection
        self.records = Records(self.archive_of(WORLD), pending=unstored)
        self.roster = Roster(self.records)
        self.progress = progress_in(self.records)

    @property
    def generation(self) -> int:
        return self.store.counters(self.connection).generation

    @property
    def pruning_note(self) -> str:
        """To end a refusal of an event that is not found."""
        return " This world's `retention` may have let it go." if self.progress.pruned_to else ""

    def archive_of(self, owner: str) -> StoredRecords:
        return StoredRecords(self.connection, self.store.live, owner)

    def npc(self, npc: str) -> Npc:
        return Npc(
            self.roster.profile(npc), Records(self.archive_of(npc)), self.progress.now, self.roster.cast
        )


def detached(npc: Npc) -> Npc:
    """For use after the snapshot has closed: it has its definition and rules, and no records."""
    return Npc(npc.profile, Records(), npc.now, NOBODY)


async def look(store: WorldStore, work: Callable[[Snapshot], T]) -> T:
    await store.before_looking()
    return await store.read(lambda connection: work(Snapshot(store, connection)))
