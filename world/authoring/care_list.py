"""The feed's `care` items, newest first, each with the line behind it."""

from itertools import islice

from townsfolk.actors.model.feed import CareOutput
from townsfolk.world.api.answers import Page
from townsfolk.world.api.authoring_models import CareItem
from townsfolk.world.api.requests import Paging
from townsfolk.world.core.lookups import cursor_at, position_after
from townsfolk.world.core.snapshot import Snapshot
from townsfolk.world.core.state import event_input


def care_items(snapshot: Snapshot, paging: Paging) -> Page[CareItem]:
    def view(item: CareOutput) -> CareItem:
        entry = event_input(snapshot.records, item.event)
        # After a load, the id may be another line's.
        is_same = entry and entry.reading and snapshot.roster.calendar.iso(entry.at) == item.at
        return CareItem(
            **item.model_dump(exclude={"type"}),
            text=str(entry.request["text"]) if entry and is_same else None,
        )

    before = position_after(paging)
    outputs = snapshot.store.latest_outputs_holding(snapshot.connection, ["care"])
    wanted = (
        each for each in outputs if isinstance(each, CareOutput) and (not before or each.seq < before[0])
    )
    found = list(islice(wanted, paging.limit + 1))
    shown = found[: paging.limit]
    cursor = cursor_at((shown[-1].seq, 0, "")) if len(found) > len(shown) else None
    return Page(items=tuple(map(view, shown)), next=cursor)
