"""What a check found, and the whole lists that it looks through."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from townsfolk.actors.model.conditions import Range
from townsfolk.actors.model.views import MemoryView
from townsfolk.world import World
from townsfolk.world.api.answers import Page
from townsfolk.world.api.errors import NotFound
from townsfolk.world.api.history_models import Trace
from townsfolk.world.api.requests import LARGEST_BATCH, MemoryFilter, Paging

EXAMPLES_SHOWN = 3
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Finding:
    held: bool
    expected: str
    actual: str
    why: tuple[str, ...] = ()


def listed(fields: dict[str, object]) -> str:
    """A model's dump, in words."""
    return ", ".join(f"{name} {_shown(value)}" for name, value in fields.items())


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return str(Range(**value))
    return repr(list(value) if isinstance(value, tuple) else value)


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
    """Of a planned deed that has not been done, nobody knows."""
    try:
        trace = await world.trace(event, Paging(limit=LARGEST_BATCH))
    except NotFound:
        return Trace(event=event, items=(), lies=(), next=None)
    while trace.next:
        page = await world.trace(event, Paging(limit=LARGEST_BATCH, after=trace.next))
        trace = page.model_copy(update={"items": trace.items + page.items})
    return trace
