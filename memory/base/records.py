"""State as small immutable rows, read on demand and written as changes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, ClassVar, Protocol, TypeVar, cast

from townsfolk.memory.base.values import PlainData, immutable, replace


class Circle(IntEnum):
    """Whom a record is of interest to, beside the player that it is about."""

    COMMON = 0
    """It is about no player."""
    WEIGHTY = 1
    PASSING = 2


@immutable
class Filing:
    """What a record can be looked up and ordered by."""

    key: str
    subject: str | None = None
    tag: str | None = None
    at: int = 0
    turn: int = 0
    due: int | None = None
    circle: Circle | None = None
    target: str | None = None
    words: str | None = None
    """Those that call it to mind within its circle, each between spaces."""


class Record(PlainData):
    """Base of every stored row. `shelf` names the type in stores and save files, and never changes."""

    __slots__ = ()
    shelf: ClassVar[str]
    hot: ClassVar[bool] = False
    """Whether it is read so often that an awake owner should keep it at hand."""
    sought_by_subject: ClassVar[bool] = True
    """Whether a query may name a subject. Otherwise the store spares that index."""

    def __init_subclass__(cls) -> None:
        SHELVES[cls.shelf] = cls

    def filing(self) -> Filing:
        raise NotImplementedError


SHELVES: dict[str, type[Record]] = {}
R = TypeVar("R", bound=Record)
Address = tuple[type[Record], str]
Changes = Mapping[Address, Record | None]
"""The new value at each address; None is a removal."""
ByShelf = Mapping[type[Record], Mapping[str, Record | None]]
"""The same, by kind and then by key."""


@immutable
class Query:
    subject: str | None = None
    tags: tuple[str, ...] = ()
    since: int | None = None
    until: int | None = None
    due_by: int | None = None
    circle: Circle | None = None
    target: str | None = None
    """Never the owner, nor a record's own subject."""
    word: str | None = None
    """With a circle, and between spaces."""
    latest: int | None = None
    """Only so many, the newest."""

    def admits(self, filing: Filing) -> bool:
        return (
            (self.subject is None or filing.subject == self.subject)
            and (not self.tags or filing.tag in self.tags)
            and (self.since is None or filing.at >= self.since)
            and (self.until is None or filing.at < self.until)
            and (self.due_by is None or (filing.due is not None and filing.due <= self.due_by))
            and (self.circle is None or filing.circle == self.circle)
            and (self.target is None or filing.target == self.target)
            and (self.word is None or self.word in (filing.words or ""))
        )


EVERYTHING = Query()
MOST_KEYS_KNOWN = 200
"""Of a hot shelf. On a fuller one, each key is looked up when it is first asked for."""
_UNKNOWN: Any = object()


class ArchiveError(Exception):
    """The archive could not be reached. This is never the fault of the record's owner."""


class Archive(Protocol):
    """One owner's stored records."""

    def get(self, kind: type[R], key: str) -> R | None: ...

    def find(self, kind: type[R], query: Query) -> Iterable[R]: ...

    def earliest_due(self, kind: type[Record], limit: int) -> Iterable[tuple[str, int]]:
        """Keys and due times, soonest first."""

    def shelves(self) -> set[str]:
        """Those that hold anything."""

    def keys(self, kind: type[Record], limit: int) -> set[str]: ...

    def among(self, kind: type[Record], keys: Sequence[str]) -> set[str]:
        """Those of these keys that it has."""


def position(record: Record) -> tuple[int, int, str]:
    filing = record.filing()
    return filing.at, filing.turn, filing.key


class Records:
    """An archive, seen through the changes that have not reached it yet.

    A change is a draft until `keep` or `discard`, and then pending until `stored`. Without an archive,
    everything stays in memory, which is all that a test of the rules needs.

    One that is `resident` learns what the archive lacks, and so does not ask it for that again.
    """

    __slots__ = (
        "_archive",
        "_at_hand",
        "_cache_size",
        "_draft",
        "_filings",
        "_is_resident",
        "_keys",
        "_pending",
        "_pending_about",
        "_shelves",
        "_whole",
    )

    def __init__(
        self,
        archive: Archive | None = None,
        cache_size: int = 1024,
        pending: Changes | None = None,
        *,
        resident: bool = False,
    ) -> None:
        self._archive = archive
        self._cache_size = cache_size
        self._is_resident = resident
        self._draft: dict[Address, Record | None] = {}
        self._filings: dict[Address, Filing] = {}
        self._pending: dict[type[Record], dict[str, Record | None]] = {}
        self._pending_about: dict[Address, list[str]] = {}
        self._forget_what_was_read()
        for address, record in pending.items() if pending else ():
            if record:
                self.put(record)
            else:
                self._draft[address] = None
        self.keep()

    def _forget_what_was_read(self) -> None:
        self._at_hand: dict[Address, Record | None] = {}
        """The stored state of the hot records that have been read or written."""
        self._keys: dict[type[Record], Collection[str] | None] = {}
        """Of a hot shelf, all the stored keys that may not be at hand."""
        self._whole: dict[type[Record], dict[str, Record | None]] = {}
        self._shelves: set[str] | None = None

    def get(self, kind: type[R], key: str) -> R | None:
        address = kind, key
        record: Any = self._draft.get(address, _UNKNOWN)
        if record is _UNKNOWN and kind in self._pending:
            record = self._pending[kind].get(key, _UNKNOWN)
        if record is _UNKNOWN:
            record = self._at_hand.get(address, _UNKNOWN)
        return self._fetch(kind, key) if record is _UNKNOWN else record

    def find(self, kind: type[R], query: Query = EVERYTHING) -> list[R]:
        """Oldest first, in an order that does not depend on what has been stored so far."""
        assert kind.sought_by_subject or query.subject is None
        pending, unstored = self._pending.get(kind, {}), self._drafted(kind)
        if pending:
            keys = pending if query.subject is None else self._pending_about.get((kind, query.subject), ())
            unstored = {key: pending[key] for key in keys} | unstored
        found: list[Any] = [each for each in unstored.values() if each and query.admits(each.filing())]
        if archive := self._archive_with(kind):
            # Any of the newest stored ones may have been changed since.
            wider = (
                replace(query, latest=query.latest + len(pending) + len(unstored)) if query.latest else query
            )
            stored = archive.find(kind, wider)
            if pending or unstored:
                keyed = ((each.filing().key, each) for each in stored)
                stored = (each for key, each in keyed if key not in pending and key not in unstored)
            found += stored
        if len(found) > 1:
            found.sort(key=position)
        return found[-query.latest :] if query.latest else found

    def among(self, kind: type[Record], keys: Sequence[str]) -> set[str]:
        """Those of these keys that it has. For many that are mostly new, this is quicker than `get`."""
        stored = archive.among(kind, keys) if (archive := self._archive_with(kind)) else set()
        unstored = self._pending.get(kind, {}) | self._drafted(kind)
        return {key for key in keys if unstored.get(key, key in stored)}

    def every(self, kind: type[R]) -> list[R]:
        """In no particular order. For a small shelf that is often read whole, which then stays at hand."""
        if kind not in self._whole:
            stored = archive.find(kind, EVERYTHING) if (archive := self._archive_with(kind)) else ()
            self._whole[kind] = {record.filing().key: record for record in stored}
        current = self._whole[kind] | self._pending.get(kind, {}) | self._drafted(kind)
        return cast("list[R]", [record for record in current.values() if record])

    def earliest_due(self, kind: type[Record], limit: int = 1) -> list[int]:
        unstored, archive = self._pending.get(kind, {}) | self._drafted(kind), self._archive_with(kind)
        stored = archive.earliest_due(kind, limit + len(unstored)) if archive else ()
        times = [due for key, due in stored if key not in unstored]
        times += [due for record in unstored.values() if record and (due := record.filing().due) is not None]
        return sorted(times)[:limit]

    def put(self, record: Record) -> None:
        filing = record.filing()
        address = type(record), filing.key
        self._draft[address] = record
        self._filings[address] = filing

    def drop(self, record: Record) -> None:
        address = type(record), record.filing().key
        self._draft[address] = None
        self._filings.pop(address, None)

    def drafted(self) -> list[Record]:
        return [record for record in self._draft.values() if record]

    def drafted_dues(self) -> list[int]:
        return [filing.due for filing in self._filings.values() if filing.due is not None]

    def keep(self) -> Changes:
        changes, pending = self._draft, self._pending
        for (kind, key), record in changes.items():
            if kind in pending:
                pending[kind][key] = record
            else:
                pending[kind] = {key: record}
        for (kind, key), filing in self._filings.items():
            if filing.subject and kind.sought_by_subject:
                self._pending_about.setdefault((kind, filing.subject), []).append(key)
        self._draft, self._filings = {}, {}
        return changes

    def discard(self) -> None:
        """Go back to what is stored or pending."""
        self._draft, self._filings = {}, {}
        self._forget_what_was_read()

    def pending_by_shelf(self) -> ByShelf:
        return self._pending

    def pending(self) -> Changes:
        return {(kind, key): record for kind, rows in self._pending.items() for key, record in rows.items()}

    def unstored(self) -> Changes:
        return {**self.pending(), **self._draft}

    def stored(self) -> None:
        assert not self._draft
        for kind, rows in self._pending.items():
            if self._shelves is not None and kind.shelf not in self._shelves:
                self._shelves.add(kind.shelf)
                if kind.hot:
                    self._keys[kind] = ()
            if kind in self._whole:
                self._whole[kind] |= rows
            if kind.hot:
                for key, record in rows.items():
                    self._at_hand[kind, key] = record
        self._pending, self._pending_about = {}, {}
        if len(self._at_hand) > self._cache_size:
            self._forget_what_was_read()

    def _drafted(self, kind: type[Record]) -> dict[str, Record | None]:
        return {key: record for (shelf, key), record in self._draft.items() if shelf is kind}

    def _fetch(self, kind: type[R], key: str) -> R | None:
        if len(self._at_hand) > self._cache_size:
            self._forget_what_was_read()
        if kind in self._whole:
            return cast("R | None", self._whole[kind].get(key))
        archive, keys = self._archive_with(kind), self._keys.get(kind)
        if archive is None or (keys is not None and key not in keys):
            return None
        record = archive.get(kind, key)
        if not kind.hot:
            return record
        if record is None and self._is_resident and kind not in self._keys:
            keys = archive.keys(kind, MOST_KEYS_KNOWN + 1)
            self._keys[kind] = keys if len(keys) <= MOST_KEYS_KNOWN else None
        self._at_hand[kind, key] = record
        return record

    def _archive_with(self, kind: type[Record]) -> Archive | None:
        """None if it is known to hold nothing of this kind."""
        if self._shelves is None:
            if not (self._is_resident and self._archive):
                return self._archive
            self._shelves = self._archive.shelves()
        return self._archive if kind.shelf in self._shelves else None
