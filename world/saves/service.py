"""A world's saves, as its callers reach them."""

import trio

from townsfolk.world.api import answers, requests
from townsfolk.world.api.faults import check_id
from townsfolk.world.core.step import Step
from townsfolk.world.core.writer import Writer
from townsfolk.world.saves import save_file, slots
from townsfolk.world.saves.save_file import Owned
from townsfolk.world.saves.slots import fork
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.world_store import WorldStore


class Slots:
    def __init__(self, store: WorldStore, writer: Writer) -> None:
        self._store = store
        self._writer = writer

    async def save(self, slot: str, request: requests.Write) -> answers.SaveView:
        check_id(slot)
        return await self._writer.submit(
            lambda step: slots.save(self._writer, step, slot), request.generation
        )

    async def saves(self, paging: requests.Paging) -> answers.Page[answers.SaveView]:
        return await self._store.read(lambda connection: slots.listed(self._store, connection, paging))

    async def delete_save(self, slot: str, request: requests.Write) -> None:
        await self._writer.submit(lambda step: slots.delete(self._writer, step, slot), request.generation)

    def fork_into(self, connection: Transaction, slot: str, world: str) -> None:
        fork(self._store, slot, connection, world)

    async def load(self, slot: str, request: requests.Load) -> answers.Loaded:
        return await self._writer.submit(
            lambda step: slots.load(self._writer, step, slot, request), request.generation
        )

    async def save_file(self, slot: str) -> bytes:
        return await self._store.read(lambda connection: save_file.pack(self._store, connection, slot))

    async def put_save_file(self, slot: str, content: bytes, request: requests.Write) -> answers.SaveView:
        """Fills the slot. The world itself changes only when that is loaded."""
        check_id(slot)
        return await self.fill_slot(slot, await trio.to_thread.run_sync(save_file.unpack, content), request)

    async def fill_slot(self, slot: str, owned: Owned, request: requests.Write) -> answers.SaveView:
        async def store(step: Step) -> answers.SaveView:
            await step.commit()
            return await self._store.write(
                lambda connection: save_file.put_in_slot(self._store, connection, slot, owned)
            )

        view = await self._writer.submit(store, request.generation)
        self._writer.new_saves.fire()
        return view
