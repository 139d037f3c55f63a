"""The worker that copies a world's saves behind its back, and clears those that were discarded."""

from functools import partial

from townsfolk.world.core.signals import Signal
from townsfolk.world.store import spaces
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.spaces import FIRST_KEY, Key, Space
from townsfolk.world.store.world_store import WorldStore


async def finish_saves(store: WorldStore, new_saves: Signal) -> None:
    """In short transactions, so that commits get their turn between them."""
    copied: dict[Space, Key] = {}
    while True:
        more = new_saves.next
        found = await store.read(partial(spaces.spaces_of, world=store.id))
        while any(each.copying or each.is_discarded for each in found.values()):
            found = await store.write(partial(_stride, store, copied))
        copied.clear()
        await more.wait()


def _stride(store: WorldStore, copied: dict[Space, Key], connection: Transaction) -> dict[str, Space]:
    """A failure ends the worker, so `copied` never runs ahead of what is stored."""
    found = spaces.spaces_of(connection, store.id).values()
    for gone in copied.keys() - found:
        del copied[gone]
    # Clearing comes first, so that a copy takes the room that it frees.
    if discarded := next((each for each in found if each.is_discarded), None):
        spaces.clear_stride(connection, discarded.id)
    elif save := next((each for each in found if each.copying), None):
        copied[save] = (
            spaces.copy_stride(connection, store.live, save.id, copied.get(save, FIRST_KEY)) or FIRST_KEY
        )
    return spaces.spaces_of(connection, store.id)
