"""Reading a world's feed, and waiting for more of it."""

from functools import partial

import trio

from townsfolk.actors.model.feed import Output, people_in
from townsfolk.world.api import answers, requests
from townsfolk.world.api.errors import Busy, Conflict
from townsfolk.world.core.writer import Writer
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.world_store import WorldStore

ITEMS_IN_A_STRIDE = 1000


class FeedReader:
    def __init__(self, store: WorldStore, writer: Writer, max_listeners: int) -> None:
        self._store = store
        self._writer = writer
        self._max_listeners = max_listeners
        self.listeners = 0
        self.is_closing = False

    def check_room(self) -> None:
        if self.listeners >= self._max_listeners:
            raise Busy(
                f"{self.listeners} callers are waiting on this feed, which is the limit. Try again shortly."
            )

    def _check_cursor(self, after: int) -> None:
        """Otherwise its reader would miss items, unawares, until the feed caught up."""
        if after > (last := self._writer.step.feed):
            raise Conflict(
                f"The feed ends at {last}, before the cursor {after}. Was the world restored from an older "
                f"export? Go on from {last}."
            )

    def hang_up(self) -> None:
        """Those who wait get their answer now, so that they do not hold up a stop."""
        self.is_closing = True
        self._writer.new_outputs.fire()

    def cursor(self, query: requests.StreamQuery) -> int:
        return self._writer.tail.last if query.after == "latest" else query.after

    async def read(self, query: requests.FeedQuery) -> answers.Feed:
        self._check_cursor(after := self.cursor(query))
        deadline = trio.current_time() + query.wait
        while True:
            more = self._writer.new_outputs.next
            items, after = await self._wanted_after(after, query)
            if items or self.is_closing or trio.current_time() >= deadline:
                return answers.Feed(items=tuple(items), next=str(after))
            self.check_room()
            self._writer.pace.traffic.stand_aside()
            self.listeners += 1
            try:
                with trio.move_on_at(deadline):
                    await more.wait()
            finally:
                self.listeners -= 1

    async def _wanted_after(self, after: int, query: requests.FeedQuery) -> tuple[list[Output], int]:
        """With the cursor to go on from, which is past what the filters left out."""
        stride = ITEMS_IN_A_STRIDE if query.type or query.npc or query.player else query.limit
        wanted: list[Output] = []
        while True:
            if (items := self._writer.tail.after(after, stride)) is None:
                items = await self._store.read(partial(self._stored, after=after, limit=stride))
            for item in items:
                after = item.seq
                if _passes(item, query):
                    wanted.append(item)
                if len(wanted) == query.limit:
                    return wanted, after
            if len(items) < stride:
                return wanted, after

    def _stored(self, connection: Transaction, after: int, limit: int) -> list[Output]:
        """From 0 a reader gets what there is. One that has fallen behind must learn what it has missed."""
        items = self._store.outputs_after(connection, after, limit)
        pruned = items[0].seq - 1 if items else self._store.counters(connection).feed
        if 0 < after < pruned:
            raise Conflict(
                f"The feed up to {pruned} is no longer kept, by `retention.feed`, and the cursor is "
                f"{after}. Go on from {pruned}."
            )
        return items


def _passes(item: Output, query: requests.StreamQuery) -> bool:
    return (
        (not query.type or item.type in query.type)
        and (not query.npc or item.npc in query.npc)
        and (not query.player or any(who in query.player for who in people_in(item)))
    )
