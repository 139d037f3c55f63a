"""One NPC's period as the store has it: what it perceived, and what it still holds."""

from dataclasses import dataclass, field

from townsfolk.actors.model.npc import Npc
from townsfolk.memory.base.records import EVERYTHING, Query, R
from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import immutable
from townsfolk.memory.lifecycle.audit import STRATA, Stratum
from townsfolk.memory.model.memories import Memory, Verdict
from townsfolk.world.core.snapshot import Snapshot


@immutable
class Perception:
    """Either may be missing: a verdict expires, and most memories are never kept."""

    npc: str
    verdict: Verdict | None
    kept: Memory | None
    record: Verdict | Memory
    stratum: Stratum

    @property
    def row(self) -> str:
        """Stands for what happened, so that no mark passes to another event of that id after a load.

        It ends in the stratum, since a mark is on one verdict.
        """
        account = self.record.account
        happened = (account.kind, account.who, account.whom, account.text, account.object)
        return f"row-{fingerprint(self.npc, self.record.event, self.record.at, *happened)}-{self.stratum}"


def perception_in(row: str) -> str:
    return row.rpartition("-")[0]


def rows_for_other_verdicts(row: str) -> list[str]:
    return [other for stratum in STRATA if (other := f"{perception_in(row)}-{stratum}") != row]


@dataclass
class PeriodRecords:
    snapshot: Snapshot
    npc: Npc
    start: int
    end: int
    unreadable: list[tuple[str, str]] = field(default_factory=list)
    """Shelves and keys."""

    def __post_init__(self) -> None:
        period = Query(since=self.start, until=self.end)
        self.long_term = {each.id: each for each in self.read(Memory, Query(tags=("long_term",)))}
        verdicts = {each.memory: each for each in self.read(Verdict, period)}
        # What is dated after the clock belongs to no period that could be asked for.
        kept = {
            key: each
            for key, each in self.long_term.items()
            if period.admits(each.filing()) or each.at > self.npc.now
        }
        self.perceptions = [
            self._perception(verdicts.get(key), self.long_term.get(key)) for key in {**verdicts, **kept}
        ]

    def read(self, kind: type[R], query: Query = EVERYTHING) -> list[R]:
        found, damaged = self.snapshot.archive_of(self.npc.id).readable(kind, query)
        self.unreadable += [(kind.shelf, key) for key in damaged]
        return found

    def _perception(self, verdict: Verdict | None, kept: Memory | None) -> Perception:
        record = verdict or kept
        assert record
        is_near = record.importance >= self.npc.rules.tiers.routine_importance
        return Perception(
            self.npc.id, verdict, kept, record, "kept" if kept else "nearly" if is_near else "rest"
        )
