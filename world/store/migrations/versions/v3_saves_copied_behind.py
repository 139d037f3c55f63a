"""Schema version 3: a save is copied behind the world's back, and knows when it was made."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("spaces", sa.Column("copying", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("spaces", sa.Column("saved_at", sa.Text))
