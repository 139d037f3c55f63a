"""Reading whole lists from a world."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from townsfolk.actors.model.views import MemoryView
from townsfolk.world import World
from townsfolk.world.api.answers import Page
from townsfolk.world.api.history_models import Trace
from townsfolk.world.api.requests import LARGEST_BATCH, MemoryFilter, Paging

T = TypeVar("T")


async def every_page(page_after: Callable[[str | None], Awaitable[Page[T]]]) -> list[T]:
    page = await page_after(None)
    found = list(page.items)
    while page.next:
        page = await page_after(page.next)
        found += page.items
    return found


async def all_memories(world: World, npc: str) -> list[MemoryView]:
    return await every_page(
        lambda after: world.minds.memories(npc, MemoryFilter(limit=LARGEST_BATCH, after=after))
    )


async def whole_trace(world: World, event: str) -> Trace:
    trace = await world.trace(event, Paging(limit=LARGEST_BATCH))
    while trace.next:
        page = await world.trace(event, Paging(limit=LARGEST_BATCH, after=trace.next))
        trace = page.model_copy(update={"items": trace.items + page.items})
    return trace
