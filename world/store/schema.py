"""The tables. Any change here needs a migration; a test compares the two.

On SQLite each world's file has them all, and so has the catalogue, which uses `worlds` and `servers`.
On PostgreSQL, a text column that is sorted needs the collation "C".
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

LIVE = ""
"""The slot of the space that a world runs in."""

metadata = MetaData()


def _index_by(column: str, *further: str) -> Index:
    """Of one owner's records of one kind, and only of those that have this column."""
    given = text(f"{column} IS NOT NULL")
    columns = ("space", "owner", "shelf", column, *further)
    return Index(f"records_by_{column}", *columns, sqlite_where=given, postgresql_where=given)


# What a load never rolls back.
worlds = Table(
    "worlds",
    metadata,
    Column("id", Text, primary_key=True),
    Column("generation", BigInteger, nullable=False),
    Column("feed", BigInteger, nullable=False),
    # Raised by whoever opens the world and checked by each of their writes, so that a former owner's fail.
    Column("epoch", BigInteger, nullable=False),
    # The embedder whose vectors are in use, and the one to switch back to.
    Column("model", Text),
    Column("previous_model", Text),
    # The server that is to run it. See leases.py.
    Column("holder", Text),
    # Checked by each commit, since one whose connection broke may land after its step was given up.
    Column("commits", BigInteger, nullable=False, server_default="0"),
)

servers = Table(
    "servers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("address", Text),
    # In seconds since 1970, by the database's clock.
    Column("expires", Float, nullable=False),
)

# A space is one whole state of a world: the live one, or a save.
spaces = Table(
    "spaces",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("world", Text, nullable=False),
    Column("slot", Text, nullable=False),
    # See spaces.py.
    Column("copying", Boolean, nullable=False, server_default=false()),
    Column("saved_at", Text),
    UniqueConstraint("world", "slot", name="spaces_by_slot"),
)

# Everything that a save holds is here, so a new type of record cannot be left out of one.
records = Table(
    "records",
    metadata,
    Column("space", Integer, primary_key=True, autoincrement=False),
    Column("owner", Text, primary_key=True),
    Column("shelf", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("subject", Text),
    Column("tag", Text),
    Column("at", BigInteger, nullable=False),
    Column("turn", BigInteger, nullable=False),
    Column("due", BigInteger),
    Column("circle", SmallInteger),
    Column("target", Text),
    Column("words", Text),
    # See packing.py.
    Column("body", LargeBinary, nullable=False),
    _index_by("subject", "tag"),
    _index_by("due"),
    # With the words, so that a search for one needs the index alone.
    _index_by("circle", "at", "turn", "words"),
    _index_by("target"),
    # An NPC's rows then lie together, and their keys are stored once.
    sqlite_with_rowid=False,
)

outputs = Table(
    "outputs",
    metadata,
    Column("world", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    Column("body", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

# A cache keyed by the text's fingerprint: everyone who perceived an event shares one vector, in every save.
vectors = Table(
    "vectors",
    metadata,
    Column("world", Text, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

backlog = Table(
    "backlog",
    metadata,
    Column("world", Text, primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    Column("text", Text, nullable=False),
    Column("weight", Float, nullable=False),
    Index("backlog_by_weight", "world", "weight"),
)

audit_samples = Table(
    "audit_samples",
    metadata,
    Column("world", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("body", Text, nullable=False),
)

audit_marks = Table(
    "audit_marks",
    metadata,
    Column("world", Text, primary_key=True),
    Column("period", Text, primary_key=True),
    Column("row", Text, primary_key=True),
    Column("audit", Text, nullable=False),
    Column("is_right", Boolean, nullable=False),
)
