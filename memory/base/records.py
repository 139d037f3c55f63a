"""State as small immutable rows, read on demand and written as changes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol, TypeVar, cast


class Filing(NamedTuple):
    """What a record can be looked up and ordered by."""

    key: str
    subject: str | None = None
    tag: str | None = None
    at: int = 0
    turn: int = 0
    due: int | None = None


class Record:
    """Base of every stored row. `shelf` names the type in stores and save files, and never changes."""

    __slots__ = ()
    shelf: ClassVar[str]
    hot: ClassVar[bool] = False
    """Whether it is read so often that an awake owner should keep it at hand."""

    def __init_subclass__(cls) -> None:
        SHELVES[cls.shelf] = cls

    def filing(self) -> Filing:
        raise NotImplementedError


SHELVES: dict[str, type[Record]] = {}
R = TypeVar("R", bound=Record)
Address = tuple[type[Record], str]
Changes = Mapping[Address, Record | None]
"""The new value at each address; None is a removal."""


@dataclass(frozen=True, slots=True)
class Query:
    subject: str | None = None
    tags: tuple[str, ...] = ()
    since: int | None = None
    until: int | None = None
    due_by: int | None = None

    def admits(self, filing: Filing) -> bool:
        return (
            (self.subject is None or filing.subject == self.subject)
            and (not self.tags or filing.tag in self.tags)
            and (self.since is None or filing.at >= self.since)
            and (self.until is None or filing.at < self.until)
            and (self.due_by is None or (filing.due is not None and filing.due <= self.due_by))
        )


EVERYTHING = Query()


class ArchiveError(Exception):
    """The archive could not be reached. This is never the fault of the record's owner."""


class Archive(Protocol):
    """One owner's stored records."""

    def get(self, kind: type[R], key: str) -> R | None: ...

    def find(self, kind: type[R], query: Query) -> Iterable[R]: ...

    def earliest_due(self, kind: type[Record], limit: int) -> Iterable[tuple[str, int]]:
        """Keys and due times, soonest first."""


def position(record: Record) -> tuple[int, int, str]:
    filing = record.filing()
    return filing.at, filing.turn, filing.key


class Records:
    """An archive, seen through the changes that have not reached it yet.

    A change is a draft until `keep` or `discard`, and then pending until `stored`. Without an archive,
    everything stays in memory, which is all that a test of the rules needs.
    """

    def __init__(
        self, archive: Archive | None = None, cache_size: int = 1024, pending: Changes | None = None
    ) -> None:
        self._archive = archive
        self._cache_size = cache_size
        self._cache: dict[Address, Record | None] = {}
        self._whole: dict[type[Record], dict[str, Record | None]] = {}
        self._draft: dict[Address, Record | None] = dict(pending or {})
        self._pending: dict[type[Record], dict[str, Record | None]] = {}
        self._pending_about: dict[Address, set[str]] = {}
        self.keep()

    def get(self, kind: type[R], key: str) -> R | None:
        address = (kind, key)
        if address in self._draft:
            return cast("R | None", self._draft[address])
        if key in (pending := self._pending.get(kind, {})):
            return cast("R | None", pending[key])
        if address in self._cache:
            return cast("R | None", self._cache[address])
        if kind in self._whole:
            return cast("R | None", self._whole[kind].get(key))
        record = self._archive.get(kind, key) if self._archive else None
        self._remember(address, record)
        return record

    def find(self, kind: type[R], query: Query = EVERYTHING) -> list[R]:
        """Oldest first, in an order that does not depend on what has been stored so far."""
        pending, drafted = self._pending.get(kind, {}), self._drafted(kind)
        keys = pending if query.subject is None else self._pending_about.get((kind, query.subject), ())
        unstored = {key: pending[key] for key in keys} | drafted
        found = [
            cast("R", record) for record in unstored.values() if record and query.admits(record.filing())
        ]
        for record in self._archive.find(kind, query) if self._archive else ():
            if (key := record.filing().key) not in pending and key not in drafted:
                found.append(record)
        return sorted(found, key=position)

    def every(self, kind: type[R]) -> list[R]:
        """In no particular order. For a small shelf that is often read whole, which then stays at hand."""
        if kind not in self._whole:
            stored = self._archive.find(kind, EVERYTHING) if self._archive else ()
            self._whole[kind] = {record.filing().key: record for record in stored}
        current = self._whole[kind] | self._pending.get(kind, {}) | self._drafted(kind)
        return cast("list[R]", [record for record in current.values() if record])

    def earliest_due(self, kind: type[Record], limit: int = 1) -> list[int]:
        unstored = self._pending.get(kind, {}) | self._drafted(kind)
        stored = self._archive.earliest_due(kind, limit + len(unstored)) if self._archive else ()
        times = [due for key, due in stored if key not in unstored]
        times += [due for record in unstored.values() if record and (due := record.filing().due) is not None]
        return sorted(times)[:limit]

    def put(self, record: Record) -> None:
        self._draft[type(record), record.filing().key] = record

    def drop(self, record: Record) -> None:
        self._draft[type(record), record.filing().key] = None

    def drafted(self) -> list[Record]:
        return [record for record in self._draft.values() if record]

    def keep(self) -> Changes:
        changes, self._draft = self._draft, {}
        for (kind, key), record in changes.items():
            self._pending.setdefault(kind, {})[key] = record
            if record and (subject := record.filing().subject):
                self._pending_about.setdefault((kind, subject), set()).add(key)
        return changes

    def discard(self) -> None:
        """Go back to what is stored or pending."""
        self._draft = {}
        self._cache.clear()
        self._whole.clear()

    def pending(self) -> Changes:
        return {(kind, key): record for kind, rows in self._pending.items() for key, record in rows.items()}

    def unstored(self) -> Changes:
        return {**self.pending(), **self._draft}

    def stored(self) -> None:
        for kind, rows in self._pending.items():
            for key, record in rows.items() if kind.hot else ():
                self._remember((kind, key), record)
        for kind, whole in self._whole.items():
            whole |= self._pending.get(kind, {})
        self._pending, self._pending_about = {}, {}

    def _drafted(self, kind: type[Record]) -> dict[str, Record | None]:
        return {key: record for (shelf, key), record in self._draft.items() if shelf is kind}

    def _remember(self, address: Address, record: Record | None) -> None:
        if address[0].hot:
            if len(self._cache) >= self._cache_size:
                self._cache.clear()
            self._cache[address] = record
