"""Schema version 4: servers hold leases, and each world names its holder and counts its commits."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("worlds", sa.Column("holder", sa.Text))
    op.add_column("worlds", sa.Column("commits", sa.BigInteger, nullable=False, server_default="0"))
    op.create_table(
        "servers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("address", sa.Text),
        sa.Column("expires", sa.Float, nullable=False),
    )
    if op.get_bind().dialect.name == "postgresql":
        _sort_by_code_point()


def _sort_by_code_point() -> None:
    """As SQLite and Python do. Under a language's own order, one history would give another world."""
    inspector = sa.inspect(op.get_bind())
    for table in (
        "worlds",
        "spaces",
        "records",
        "outputs",
        "vectors",
        "backlog",
        "audit_samples",
        "audit_marks",
    ):
        for column in inspector.get_columns(table):
            if isinstance(column["type"], sa.Text):
                op.alter_column(table, column["name"], type_=sa.Text(collation="C"))
