"""One server among those that share a database: it keeps its lease, and runs the worlds that fall to it."""

import logging
from collections import Counter
from collections.abc import Mapping
from math import inf
from typing import Protocol

import trio

from townsfolk.world.api.errors import Conflict, TownsfolkError
from townsfolk.world.core.in_flight import InFlight
from townsfolk.world.core.signals import Signal
from townsfolk.world.store import leases
from townsfolk.world.store.database import Database, Transaction
from townsfolk.world.store.leases import Holding, Server

ROUNDS_IN_A_LEASE = 8

logger = logging.getLogger(__name__)


class Host(Protocol):
    """What runs this server's worlds."""

    @property
    def epochs(self) -> Mapping[str, int]:
        """Of those that are open."""

    @property
    def movable(self) -> list[str]:
        """Those that would lose no work under way by a move."""

    async def open_world(self, world: str) -> None: ...

    async def close_world(self, world: str, *, patiently: bool) -> None: ...


class Cluster:
    def __init__(self, database: Database, me: Server, lease_seconds: float) -> None:
        self.me = me
        self.lease_seconds = lease_seconds
        self.servers: dict[str, Server] = {}
        self.in_flight: dict[str, InFlight] = {}
        """The requests that have been passed on to each of the other servers."""
        self.error: str | None = None
        self._peer_errors: dict[str, str] = {}
        self._holdings: dict[str, Holding] = {}
        self.changes = Signal()
        self._database = database
        self._renewed = Signal()
        self._renewed_at = inf
        self._steady_since = -inf

    @property
    def peer_errors(self) -> dict[str, str]:
        """By address: what went wrong with the last request that was passed on there."""
        addresses = {server.address for server in self.servers.values()}
        return {address: error for address, error in self._peer_errors.items() if address in addresses}

    def note_peer(self, address: str, error: str | None) -> None:
        if error is None:
            self._peer_errors.pop(address, None)
            return
        if self._peer_errors.get(address) != error:
            logger.error("Requests cannot be passed on to %s. %s", address, error)
        self._peer_errors[address] = error

    @property
    def placement(self) -> dict[str, str]:
        """The address of each world's server, as of the last renewal."""
        return {
            world: server.address
            for world, holding in sorted(self._holdings.items())
            if (server := self.servers.get(holding.server or "")) and server.address
        }

    async def join(self, host: Host) -> None:
        others = await self._database.for_leases(leases.live_servers)
        if others and not (self.me.address and all(each.address for each in others.values())):
            where = next((each.address for each in others.values() if each.address), None)
            raise Conflict(
                "The database is in use by another Townsfolk process. "
                + (f"Stop every server, or reach one with --url {where}." if where else "Wait for it to end.")
            )
        await self._renew()
        await self._follow(host)

    async def keep_lease(self) -> None:
        while True:
            await trio.sleep(self.lease_seconds / ROUNDS_IN_A_LEASE)
            try:
                await self._renew()
            except TownsfolkError as error:
                if self.error is None:
                    logger.error("The lease cannot be renewed. %s", error)
                self.error = str(error)

    async def keep_worlds(self, host: Host) -> None:
        """Apart from the lease, which must not wait while a world opens or closes."""
        while True:
            await self._renewed.next.wait()
            try:
                holdings = await self._follow(host)
                await self._shed(host, holdings)
            except TownsfolkError as error:
                logger.error("%s", error)

    async def leave(self) -> None:
        """So that the others need not wait for the lease to run out."""
        try:
            with trio.CancelScope(shield=True):
                await self._database.for_leases(lambda connection: leases.resign(connection, self.me.id))
        except TownsfolkError as error:
            logger.warning("The lease is left to run out. %s", error)

    async def holding_of(self, world: str) -> Holding | None:
        return await self._database.read(lambda connection: leases.holding_of(connection, world))

    async def _renew(self) -> None:
        now = trio.current_time()
        # After a break in the database's service every lease has run out, and the others get time to renew.
        if self.error or now - self._renewed_at > self.lease_seconds:
            self._steady_since = now
        may_evict = now - self._steady_since > self.lease_seconds / 2
        self.servers = await self._database.for_leases(
            lambda connection: self._round(connection, may_evict=may_evict)
        )
        self._renewed_at, self.error = now, None
        self._database.mend()
        for gone in self.in_flight.keys() - self.servers.keys():
            self.in_flight.pop(gone).end()
        self.in_flight |= {server: InFlight() for server in self.servers.keys() - self.in_flight.keys()}
        self._renewed.fire()

    def _round(self, connection: Transaction, *, may_evict: bool) -> dict[str, Server]:
        leases.renew(connection, self.me, self.lease_seconds)
        for lapsed in leases.evict_the_lapsed(connection) if may_evict else ():
            logger.warning("The lease of %s has run out, and its worlds are taken over", lapsed)
        servers, holdings = leases.live_servers(connection), leases.holdings(connection)
        loads = _loads(servers, holdings)
        for world in sorted(world for world, holding in holdings.items() if holding.server is None):
            lightest = min(loads, key=loads.__getitem__, default=self.me.id)
            leases.hand_over(connection, world, None, lightest)
            loads[lightest] += 1
        return servers

    async def _follow(self, host: Host) -> Mapping[str, Holding]:
        """Returns the holdings that it went by."""
        # What is open is noted first: a world that opens meanwhile would look as if it had been taken away.
        epochs = dict(host.epochs)
        holdings = self._holdings = await self._database.read(leases.holdings)
        for world, epoch in epochs.items():
            if holdings.get(world) != Holding(self.me.id, epoch) and host.epochs.get(world) == epoch:
                logger.warning("The world %r has been taken over", world)
                await host.close_world(world, patiently=False)
        for world, holding in holdings.items():
            if holding.server == self.me.id and world not in host.epochs:
                await host.open_world(world)
                self.changes.fire()
        self.changes.fire()
        return holdings

    async def _shed(self, host: Host, holdings: Mapping[str, Holding]) -> None:
        """Give a world to a server that has at least two fewer."""
        loads = _loads(self.servers, holdings)
        lightest = min(loads, key=loads.__getitem__, default=self.me.id)
        if host.movable and loads[self.me.id] == max(loads.values(), default=0) >= loads[lightest] + 2:
            world, address = max(host.movable), self.servers[lightest].address
            await host.close_world(world, patiently=True)
            await self._database.write(
                lambda connection: leases.hand_over(connection, world, self.me.id, lightest)
            )
            logger.info("The world %r has gone to %s, which had fewer", world, address)


def _loads(servers: Mapping[str, Server], holdings: Mapping[str, Holding]) -> Counter[str]:
    """In the same order on every server, so that they break ties alike."""
    held = Counter(holding.server for holding in holdings.values())
    return Counter({server: held[server] for server in sorted(servers)})
