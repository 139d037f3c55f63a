"""Which server runs which world, in a shared database.

A server renews one lease for all its worlds. Whoever finds a lease run out takes those worlds away and raises
their epochs, which every write checks. Only the database's clock counts.
"""

from uuid import uuid4

from sqlalchemy import Connection, column, delete, exists, func, select, table, update

from townsfolk.memory.base.values import immutable
from townsfolk.world.store.dialects import POSTGRESQL, SecondsNow, insert_into
from townsfolk.world.store.schema import servers, worlds

_NOW = SecondsNow()
_SESSIONS = table("pg_stat_activity", column("pid"), column("application_name"))


@immutable
class Server:
    id: str
    address: str | None
    """None for a command that has opened the database by itself, and takes no requests."""


@immutable
class Holding:
    server: str | None
    epoch: int


def new_server_id() -> str:
    return f"townsfolk-{uuid4().hex}"


def renew(connection: Connection, server: Server, seconds: float) -> None:
    lease = insert_into(connection, servers).values(
        id=server.id, address=server.address, expires=_NOW + seconds
    )
    connection.execute(lease.on_conflict_do_update(index_elements=["id"], set_={"expires": _NOW + seconds}))


def resign(connection: Connection, server: str) -> None:
    connection.execute(delete(servers).where(servers.c.id == server))


def live_servers(connection: Connection) -> dict[str, Server]:
    found = select(servers.c.id, servers.c.address).where(servers.c.expires > _NOW)
    return {row.id: Server(*row) for row in connection.execute(found)}


def evict_the_lapsed(connection: Connection) -> list[str]:
    """Returns their ids. One that froze in a commit would keep its world locked, so its sessions end too."""
    lapsed = list(
        connection.scalars(delete(servers).where(servers.c.expires <= _NOW).returning(servers.c.id))
    )
    is_abandoned = worlds.c.holder.is_not(None) & ~exists().where(servers.c.id == worlds.c.holder)
    if gone := list(connection.scalars(select(worlds.c.holder).where(is_abandoned).distinct())):
        if connection.dialect.name == POSTGRESQL:
            ended = select(func.pg_terminate_backend(_SESSIONS.c.pid))
            connection.execute(ended.where(_SESSIONS.c.application_name.in_(gone)))
        connection.execute(update(worlds).where(is_abandoned).values(holder=None, epoch=worlds.c.epoch + 1))
    return lapsed


def clear(connection: Connection) -> None:
    """When no server can be running."""
    connection.execute(delete(servers))
    connection.execute(update(worlds).where(worlds.c.holder.is_not(None)).values(holder=None))


def holdings(connection: Connection) -> dict[str, Holding]:
    found = select(worlds.c.id, worlds.c.holder, worlds.c.epoch)
    return {world: Holding(holder, epoch) for world, holder, epoch in connection.execute(found)}


def holding_of(connection: Connection, world: str) -> Holding | None:
    row = connection.execute(select(worlds.c.holder, worlds.c.epoch).where(worlds.c.id == world)).first()
    return Holding(*row) if row else None


def hand_over(connection: Connection, world: str, giver: str | None, taker: str | None) -> None:
    """It does nothing if the giver no longer holds the world."""
    held = update(worlds).where(worlds.c.id == world, worlds.c.holder.is_not_distinct_from(giver))
    connection.execute(held.values(holder=taker, epoch=worlds.c.epoch + 1))
