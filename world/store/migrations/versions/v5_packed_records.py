"""Schema version 5: records and outputs are compressed and lie in the order of their keys."""

import logging
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

from townsfolk.memory.base.records import SHELVES
from townsfolk.world.store import record_json, row_changes
from townsfolk.world.store.packing import OUTPUT, packer

revision = "5"
down_revision = "4"

ROWS_AT_ONCE = 20_000
_INDEXES = {"subject": ("tag",), "due": (), "circle": ("at", "turn", "words"), "target": ()}

logger = logging.getLogger("townsfolk.store")


def upgrade() -> None:
    connection = op.get_bind()
    is_postgresql = connection.dialect.name == "postgresql"
    text = sa.Text(collation="C" if is_postgresql else None)
    op.drop_index("records_by_subject", "records")
    op.drop_index("records_by_due", "records")
    for table in ("records", "outputs"):
        op.rename_table(table, f"earlier_{table}")
        if is_postgresql:
            op.execute(f"ALTER INDEX {table}_pkey RENAME TO earlier_{table}_pkey")
    outputs = op.create_table(
        "outputs",
        sa.Column("world", text, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "records",
        sa.Column("space", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(name, text, primary_key=True) for name in ("owner", "shelf", "key")),
        *(sa.Column(name, text) for name in ("subject", "tag")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("at", "turn")),
        sa.Column("due", sa.BigInteger),
        sa.Column("circle", sa.SmallInteger),
        *(sa.Column(name, text) for name in ("target", "words")),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    pack = packer(OUTPUT)
    for some in _earlier(connection, "outputs", "world, seq", "body"):
        feed = [{"world": world, "seq": seq, "body": pack(body.encode())} for world, seq, body in some]
        connection.execute(sa.insert(outputs), feed)
    for some in _earlier(
        connection, "records", "space, owner, shelf, key", "subject, tag, at, turn, due, body"
    ):
        row_changes.write_rows(connection, list(map(_repacked, some)))
    op.drop_table("earlier_outputs")
    op.drop_table("earlier_records")
    for column, further in _INDEXES.items():
        given, columns = sa.text(f"{column} IS NOT NULL"), ["space", "owner", "shelf", column, *further]
        op.create_index(
            f"records_by_{column}", "records", columns, sqlite_where=given, postgresql_where=given
        )


def _earlier(connection: sa.Connection, table: str, key: str, rest: str) -> Iterator[list[row_changes.Row]]:
    total, done = connection.scalar(sa.text(f"SELECT count(*) FROM earlier_{table}")), 0
    everything = sa.text(f"SELECT {key}, {rest} FROM earlier_{table} ORDER BY {key}")
    with connection.execute(everything.execution_options(yield_per=ROWS_AT_ONCE)) as found:
        for some in found.partitions(ROWS_AT_ONCE):
            yield list(map(tuple, some))
            done += len(some)
            logger.warning("Upgrading the store: %s of %s %s", f"{done:,}", f"{total:,}", table)


def _repacked(row: row_changes.Row) -> row_changes.Row:
    space, owner, shelf, key, *_, body = row
    json = body.encode() if isinstance(body, str) else body
    try:
        record = record_json.checked(SHELVES[shelf], json)
    except (KeyError, ValueError):
        # A save's blank stays one, and a damaged row is left for the audit to find.
        return (*row[:-1], None, None, None, json and packer(shelf)(json))
    return (space, owner, shelf, key, *row_changes.rows_of(space, [owner], [record], [json])[0][4:])
