"""The vector cache of one world and one model, and the backlog of texts that still need a vector."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from sqlalchemy import ColumnElement, Connection, bindparam, delete, select, union

from townsfolk.memory.base.units import fingerprint
from townsfolk.memory.base.values import immutable
from townsfolk.memory.search.embedder import Vector
from townsfolk.world.store.database import store_errors
from townsfolk.world.store.dialects import insert_into
from townsfolk.world.store.schema import backlog, vectors

LOOKUPS_IN_A_QUERY = 500


@immutable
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

    def unused(self, connection: Connection, texts: Iterable[str]) -> list[str]:
        """The fingerprints of the world's other vectors, of any model, and of the rest of its backlog."""
        held = (
            select(table.c.fingerprint).where(table.c.world == self.world) for table in (vectors, backlog)
        )
        return sorted(set(connection.scalars(union(*held))).difference(map(fingerprint, texts)))

    def drop(self, connection: Connection, fingerprints: Sequence[str]) -> None:
        for start in range(0, len(fingerprints), LOOKUPS_IN_A_QUERY):
            some = fingerprints[start : start + LOOKUPS_IN_A_QUERY]
            for table in (vectors, backlog):
                connection.execute(
                    delete(table).where(table.c.world == self.world, table.c.fingerprint.in_(some))
                )

    def share(self, own: Connection, other: Connection, world: str) -> None:
        """Give another world the vectors of the texts on its backlog."""
        waiting = list(other.scalars(select(backlog.c.text).where(backlog.c.world == world)))
        for start in range(0, len(waiting), LOOKUPS_IN_A_QUERY):
            known = self.known(own, waiting[start : start + LOOKUPS_IN_A_QUERY])
            VectorCache(world, self.model).put(other, known)
