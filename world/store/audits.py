"""Audits' samples and QA's marks. They belong to no space, so loading a save leaves them as they are."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from townsfolk.world.store.dialects import insert_into
from townsfolk.world.store.schema import audit_marks, audit_samples


class StoredMark(NamedTuple):
    period: str
    row: str
    audit: str
    right: bool


def put_sample(connection: Connection, world: str, audit: str, body: str) -> None:
    connection.execute(
        insert_into(connection, audit_samples)
        .values(world=world, id=audit, body=body)
        .on_conflict_do_nothing()
    )


def sample(connection: Connection, world: str, audit: str) -> str | None:
    columns = audit_samples.c
    body: str | None = connection.scalar(
        select(columns.body).where(columns.world == world, columns.id == audit)
    )
    return body


def samples(connection: Connection, world: str) -> list[tuple[str, str]]:
    columns = audit_samples.c
    found = select(columns.id, columns.body).where(columns.world == world).order_by(columns.id)
    return [(audit, body) for audit, body in connection.execute(found)]


def put_marks(
    connection: Connection, world: str, period: str, audit: str, rights: Mapping[str, bool | None]
) -> None:
    columns = audit_marks.c
    connection.execute(
        delete(audit_marks).where(columns.world == world, columns.period == period, columns.row.in_(rights))
    )
    given = [
        {"world": world, "period": period, "row": row, "audit": audit, "is_right": right}
        for row, right in rights.items()
        if right is not None
    ]
    if given:
        connection.execute(insert_into(connection, audit_marks), given)


def marks(connection: Connection, world: str) -> list[StoredMark]:
    columns = audit_marks.c
    found = select(columns.period, columns.row, columns.audit, columns.is_right).where(columns.world == world)
    return [StoredMark(*row) for row in connection.execute(found)]
