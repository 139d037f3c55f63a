"""The vector cache of one world and one model, and the backlog of texts that still need a vector."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from sqlalchemy import ColumnElement, Connection, bindparam, delete, literal, select

from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.search.embedder import Vector
from townsfolk.world.store.database import store_errors
from townsfolk.world.store.dialects import insert_into
from townsfolk.world.store.schema import backlog, vectors

LOOKUPS_IN_A_QUERY = 500


@dataclass(frozen=True, slots=True)
class VectorCache:
    world: str
    model: str

    @property
    def _mine(self) -> tuple[ColumnElement[bool], ...]:
        return vectors.c.world == self.world, vectors.c.model == self.model

    def known(self, connection: Connection, texts: Collection[str]) -> dict[str, Vector]:
        wanted = {fingerprint(text): text for text in texts}
        keys = list(wanted)
        found = {}
        for start in range(0, len(keys), LOOKUPS_IN_A_QUERY):
            statement = select(vectors.c.fingerprint, vectors.c.vector).where(
                *self._mine,
                vectors.c.fingerprint.in_(keys[start : start + LOOKUPS_IN_A_QUERY]),
            )
            with store_errors():
                for key, blob in connection.execute(statement).all():
                    found[wanted[key]] = np.frombuffer(blob, dtype="<f4")
        return found

    def missing(self, connection: Connection, texts: Collection[str]) -> list[str]:
        held = set(connection.scalars(select(vectors.c.fingerprint).where(*self._mine)))
        return [text for text in texts if fingerprint(text) not in held]

    def add(self, connection: Connection, made: Mapping[str, Vector]) -> None:
        rows = [
            {"world": self.world, "model": self.model, "fingerprint": fingerprint(text), "vector": blob}
            for text, blob in ((text, vector.astype("<f4").tobytes()) for text, vector in made.items())
        ]
        connection.execute(insert_into(connection, vectors).on_conflict_do_nothing(), rows)

    def put(self, connection: Connection, made: Mapping[str, Vector]) -> None:
        """Also takes the texts off the backlog."""
        if not made:
            return
        self.add(connection, made)
        done = delete(backlog).where(
            backlog.c.world == self.world, backlog.c.fingerprint == bindparam("done")
        )
        connection.execute(done, [{"done": fingerprint(text)} for text in made])

    def enqueue(self, connection: Connection, weights: Mapping[str, float]) -> None:
        rows = [
            {"world": self.world, "fingerprint": fingerprint(text), "text": text, "weight": weight}
            for text, weight in weights.items()
        ]
        if rows:
            connection.execute(insert_into(connection, backlog).on_conflict_do_nothing(), rows)

    def heaviest_waiting(self, connection: Connection, limit: int) -> list[str]:
        waiting = select(backlog.c.text).where(backlog.c.world == self.world)
        return list(connection.scalars(waiting.order_by(backlog.c.weight.desc()).limit(limit)))

    def keep_only(self, connection: Connection, texts: Iterable[str]) -> None:
        """Drop the world's other vectors, of every model, and the other texts of its backlog."""
        wanted = set(map(fingerprint, texts))
        for table in (vectors, backlog):
            key = table.primary_key.columns
            held = connection.execute(select(*key).where(table.c.world == self.world)).mappings()
            if stale := [
                {f"its_{name}": value for name, value in row.items()}
                for row in held
                if row["fingerprint"] not in wanted
            ]:
                connection.execute(
                    delete(table).where(*(each == bindparam(f"its_{each.name}") for each in key)), stale
                )

    def share_with(self, connection: Connection, world: str) -> None:
        """Give another world the vectors of the texts on its backlog."""
        waiting = select(backlog.c.fingerprint).where(backlog.c.world == world)
        shared = select(literal(world), vectors.c.model, vectors.c.fingerprint, vectors.c.vector)
        shared = shared.where(*self._mine, vectors.c.fingerprint.in_(waiting))
        connection.execute(insert_into(connection, vectors).from_select(list(vectors.c), shared))
        given = select(vectors.c.fingerprint).where(vectors.c.world == world)
        connection.execute(delete(backlog).where(backlog.c.world == world, backlog.c.fingerprint.in_(given)))
