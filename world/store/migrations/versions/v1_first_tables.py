"""Schema version 1: worlds, their spaces and records, the feed, the vector cache and audits."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "worlds",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("generation", "feed", "epoch")),
    )
    op.create_table(
        "spaces",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("world", "slot")),
        sa.UniqueConstraint("world", "slot", name="spaces_by_slot"),
    )
    op.create_table(
        "records",
        sa.Column("space", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("owner", "shelf", "key")),
        *(sa.Column(name, sa.Text) for name in ("subject", "tag")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("at", "turn")),
        sa.Column("due", sa.BigInteger),
        sa.Column("body", sa.Text, nullable=False),
    )
    for columns in (("subject", "tag"), ("due",)):
        is_set = sa.text(f"{columns[0]} IS NOT NULL")
        indexed = ["space", "owner", "shelf", *columns]
        op.create_index(
            f"records_by_{columns[0]}", "records", indexed, sqlite_where=is_set, postgresql_where=is_set
        )
    op.create_table(
        "outputs",
        sa.Column("world", sa.Text, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "vectors",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("world", "model", "fingerprint")),
        sa.Column("vector", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "backlog",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("world", "fingerprint")),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("weight", sa.Float, nullable=False),
    )
    op.create_index("backlog_by_weight", "backlog", ["world", "weight"])
    op.create_table(
        "audit_samples",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("world", "id")),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "audit_marks",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("world", "period", "row")),
        sa.Column("audit", sa.Text, nullable=False),
        sa.Column("is_right", sa.Boolean, nullable=False),
    )
