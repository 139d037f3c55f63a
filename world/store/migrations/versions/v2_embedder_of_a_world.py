"""Schema version 2: each world names the embedder of its vectors, and the one before it."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("worlds", sa.Column("model", sa.Text))
    op.add_column("worlds", sa.Column("previous_model", sa.Text))
    op.execute(
        "UPDATE worlds SET model = (SELECT model FROM vectors WHERE vectors.world = worlds.id"
        " GROUP BY model ORDER BY count(*) DESC, model LIMIT 1)"
    )
