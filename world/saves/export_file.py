"""A whole world as JSON Lines, with its saves, its feed and QA's marks, and without vectors."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import IO, Annotated, Any, Literal

import orjson
from pydantic import Field, TypeAdapter

from townsfolk.actors.model.feed import Output
from townsfolk.actors.model.fields import Id
from townsfolk.memory.base.records import Record
from townsfolk.memory.base.units import Model
from townsfolk.memory.base.values import immutable
from townsfolk.world.api.audit_models import Sample
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.requests import LARGEST_BATCH
from townsfolk.world.core.state import Definition, Member, Progress, Setup
from townsfolk.world.saves.save_file import LONGEST_LINE, is_whole_world, owned_record
from townsfolk.world.saves.vectors import enqueue_all
from townsfolk.world.store import audits, row_changes, rows, spaces
from townsfolk.world.store.database import Transaction
from townsfolk.world.store.schema import LIVE
from townsfolk.world.store.world_store import Counters, WorldStore, add_outputs, create_world

FORMAT = "townsfolk-export"
VERSION = 1
_CURE = "Use the file as `townsfolk export` wrote it."

_Whole = Annotated[int, Field(ge=0, lt=2**62)]


class Header(Model):
    format: str = FORMAT
    version: int = VERSION
    world: Id
    generation: _Whole
    feed: _Whole


class SpaceLine(Model):
    """The records up to the next of these belong to it."""

    type: Literal["live", "replay_base", "save"]
    slot: Id | None = None
    saved_at: str | None = None

    @property
    def stored_slot(self) -> str:
        return self.slot or (LIVE if self.type == "live" else spaces.REPLAY_BASE)


class OutputLine(Model):
    type: Literal["output"] = "output"
    output: Output


class AuditLine(Model):
    type: Literal["audit"] = "audit"
    id: str
    sample: Sample


class MarkLine(Model):
    type: Literal["mark"] = "mark"
    period: str
    row: str
    audit: str
    right: bool


class End(Model):
    """Tells a whole file from one that was cut short."""

    type: Literal["end"] = "end"
    lines: int


@immutable
class RecordLine:
    owner: str
    record: Record


Line = SpaceLine | RecordLine | OutputLine | AuditLine | MarkLine
_OTHER: TypeAdapter[SpaceLine | OutputLine | AuditLine | MarkLine | End] = TypeAdapter(
    Annotated[SpaceLine | OutputLine | AuditLine | MarkLine | End, Field(discriminator="type")]
)


def write(store: WorldStore, connection: Transaction, file: IO[bytes]) -> None:
    count = 0
    for count, line in enumerate(_lines_of(store, connection), 1):  # noqa: B007
        file.write(
            (line.model_dump_json().encode() if isinstance(line, Model) else orjson.dumps(line)) + b"\n"
        )
    file.write(End(lines=count + 1).model_dump_json().encode() + b"\n")


def _lines_of(store: WorldStore, connection: Transaction) -> Iterator[Model | dict[str, Any]]:
    counters = store.counters(connection)
    yield Header(world=store.id, generation=counters.generation, feed=counters.feed)
    for space in spaces.spaces_of(connection, store.id).values():
        if space.is_discarded:
            continue
        if space.is_save:
            yield SpaceLine(type="save", slot=space.slot, saved_at=space.saved_at)
        else:
            yield SpaceLine(type="live" if space.slot == LIVE else "replay_base")
        for owner, shelf, body in spaces.bodies_in(connection, space, store.live):
            yield {"type": "record", "owner": owner, "shelf": shelf, "record": orjson.Fragment(body)}
    after = 0
    while page := store.outputs_after(connection, after, LARGEST_BATCH):
        yield from (OutputLine(output=each) for each in page)
        after = page[-1].seq
    for audit, sample in audits.samples(connection, store.id):
        yield AuditLine(id=audit, sample=Sample.model_validate_json(sample))
    yield from (MarkLine(**mark._asdict()) for mark in sorted(audits.marks(connection, store.id)))


def header_of(file: IO[bytes]) -> Header:
    file.seek(0)
    try:
        fields = orjson.loads(file.readline(LONGEST_LINE).removeprefix(b"\xef\xbb\xbf"))
        if fields["format"] == FORMAT and fields["version"] > VERSION:
            raise Invalid(
                f"This export has format version {fields['version']}, from a newer Townsfolk. "
                "Upgrade Townsfolk."
            )
        if fields["format"] == FORMAT:
            return Header.model_validate(fields)
    except (ValueError, KeyError, TypeError):
        pass
    raise Invalid(f"This is not a Townsfolk export, or it is still gzipped. {_CURE}")


def lines_in(file: IO[bytes]) -> Iterator[Line]:
    """Checks each line as it is read, and that none is missing."""
    header_of(file)
    count, end = 1, None
    for number, text in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 2):
        if not text.strip():
            continue
        count += 1
        try:
            row = orjson.loads(text)
            line = RecordLine(*owned_record(row)) if row["type"] == "record" else _OTHER.validate_json(text)
        except (ValueError, KeyError, TypeError):
            raise Invalid(f"Line {number} of the export is damaged or cut short. {_CURE}") from None
        if isinstance(line, End):
            end = line
        else:
            yield line
    if end is None or end.lines != count:
        raise Invalid(f"The export is not whole: lines are missing, or have been added. {_CURE}")


def check(file: IO[bytes]) -> None:
    """Before the store is touched, so that a long file holds up no world until it is known to be good."""
    header, last_seq = header_of(file), 0
    settings: dict[str, list[Record]] = {}
    current: list[Record] | None = None
    for line in lines_in(file):
        match line:
            case SpaceLine() if line.stored_slot not in settings and (line.type == "save") == bool(line.slot):
                current = settings[line.stored_slot] = []
            case RecordLine() if current is not None:
                if line.owner == rows.WORLD and isinstance(
                    line.record, Setup | Progress | Member | Definition
                ):
                    current.append(line.record)
            case OutputLine() if last_seq < line.output.seq <= header.feed:
                last_seq = line.output.seq
            case SpaceLine() | RecordLine() | OutputLine():
                raise Invalid(f"The export's lines are out of order. {_CURE}")
    if LIVE not in settings or not all(map(is_whole_world, settings.values())):
        raise Invalid(f"The export lacks the world's settings or clock, or they are damaged. {_CURE}")


def restore(connection: Transaction, world: str, file: IO[bytes]) -> None:
    """Of a file that has passed `check`."""
    header = header_of(file)
    space = live = create_world(connection, world, Counters(header.generation, header.feed))
    for _, alike in groupby(lines_in(file), type):
        while lines := list(islice(alike, LARGEST_BATCH)):
            owned = ((each.owner, each.record) for each in lines if isinstance(each, RecordLine))
            row_changes.write_records(connection, space, owned)
            add_outputs(connection, world, (each.output for each in lines if isinstance(each, OutputLine)))
            for line in lines:
                if isinstance(line, SpaceLine):
                    slot = line.stored_slot
                    space = (
                        live
                        if slot == LIVE
                        else spaces.create(connection, world, slot, saved_at=line.saved_at)
                    )
                elif isinstance(line, AuditLine):
                    audits.put_sample(connection, world, line.id, line.sample.model_dump_json())
                elif isinstance(line, MarkLine):
                    audits.put_marks(connection, world, line.period, line.audit, {line.row: line.right})
    enqueue_all(connection, world, live)
