"""Reading an edge list in a table, with or without a header."""

from dataclasses import dataclass

from townsfolk.tools.importers.table import DecimalMark, Row, decimal_mark, is_number, number, read_table
from townsfolk.tools.importers.ties.closeness import is_a_known_label
from townsfolk.tools.importers.ties.network import WORDS, Person, TieInFile, TieNetwork, role_of
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import convert_each

ROWS_ABOVE_A_HEADER = 20
WIDEST_WITHOUT_HEADER = 6
_NO_VALUE = ("", "-", "na", "n/a", "null", "none")
_DIRECTED = dict.fromkeys(WORDS["directions"]["one_way"], True) | dict.fromkeys(
    WORDS["directions"]["both_ways"], False
)


@dataclass(frozen=True, slots=True)
class TableOptions:
    header: bool | None = None
    weight: str | None = None
    """A column's heading, or its number from 1."""
    decimal: DecimalMark | None = None
    people: str | None = None
    """The two columns, by their numbers: "1,2"."""


def read_edge_table(text: str, options: TableOptions) -> TieNetwork:
    table, network = read_table(text, _is_header), TieNetwork()
    header, rows = _split(table.rows, options.header, network)
    columns = _Columns(header, rows, options)
    network.notes += columns.notes()
    network.gives_closeness = columns.is_closeness
    weights = [(row.line, row.cell(columns.weight)) for row in rows]
    mark = options.decimal or decimal_mark(weights, table.separator)
    placed = ((f"line {row.line}", row) for row in rows)
    network.links += convert_each(placed, lambda row: columns.link(row, mark))
    return network


def read_node_table(text: str) -> dict[str, Person]:
    def columns_in(row: Row) -> dict[str | None, int]:
        return {role_of(cell, "node"): place for place, cell in reversed(list(enumerate(row.cells)))}

    def is_header(row: Row) -> bool:
        return {"id", "name"} <= columns_in(row).keys()

    rows = read_table(text, is_header).rows
    if (header := next(filter(is_header, rows), None)) is None:
        raise Invalid("A table of nodes needs the columns Id and Label. Add a header with both.")
    columns = columns_in(header)
    named = (row for row in rows if row.line > header.line and row.cell(columns["id"]))
    return {row.cell(columns["id"]): Person(row.cell(columns["name"]) or None) for row in named}


def _is_header(row: Row) -> bool:
    return {"source", "target"} <= set(map(role_of, row.cells))


def _split(rows: list[Row], has_header: bool | None, network: TieNetwork) -> tuple[Row | None, list[Row]]:
    """The header and the ties, without any title and comments."""
    header = None if has_header is False else next(filter(_is_header, rows[:ROWS_ABOVE_A_HEADER]), None)
    rows = [row for row in rows if not row.cell(0).startswith(("#", "% ")) or row is header]
    start = rows.index(header) if header else next((n for n, row in enumerate(rows) if row.filled > 1), None)
    if start is None:
        raise Invalid("There are no ties here. Write one a row, like: Bram,Mira,0.9")
    if start:
        network.notes.append(f"Left out as a title: all above line {rows[start].line}.")
    if header is None and (
        has_header or (has_header is None and (_heads_numbers(rows[start:]) or _names_a_column(rows[start])))
    ):
        header = rows[start]
    body = [row for row in rows[start:] if header is None or row.cells != header.cells]
    if not body:
        raise Invalid("There is a header, but no ties. Write one a row, like: Bram,Mira,0.9")
    return header, body


def _names_a_column(row: Row) -> bool:
    return role_of(row.cell(0), "node") == "name" or any(
        role_of(cell) in ("closeness", "weight", "label") for cell in row.cells[2:]
    )


def _heads_numbers(rows: list[Row]) -> bool:
    """Whether the first row has words above a column of numbers, and neither numbers nor known people."""
    first, *rest = rows
    people = {cell for row in rest for cell in row.cells[:2] if cell}
    if any(map(is_number, first.cells)) or not people.isdisjoint(first.cells):
        return False
    return any(_has_value(cell) and _is_numeric(rest, place) for place, cell in enumerate(first.cells))


def _has_value(cell: str) -> bool:
    return cell.casefold() not in _NO_VALUE


def _values(rows: list[Row], column: int) -> list[str]:
    return [cell for row in rows if _has_value(cell := row.cell(column))]


def _is_numeric(rows: list[Row], column: int) -> bool:
    """Most is enough: the rest are then reported as slips."""
    values = _values(rows, column)
    return bool(values) and 2 * sum(map(is_number, values)) >= len(values)


def _counts_rows(rows: list[Row], column: int) -> bool:
    values = _values(rows, column)
    return any(values == [str(first + place) for place in range(len(rows))] for first in (0, 1))


def _two_of(people: str, used: list[int]) -> tuple[int, int]:
    places = [int(each) - 1 if each.strip().isdecimal() else -1 for each in people.split(",")]
    if len(places) != 2 or len({*places} & {*used}) != 2:
        raise Invalid(f"--people: {people!r} is not two columns that have values. Write it like 1,2.")
    return places[0], places[1]


class _Columns:
    """Known headings say which column is which. For the rest, what a column holds does."""

    def __init__(self, header: Row | None, rows: list[Row], options: TableOptions) -> None:
        self._header, self._rows, weight = header, rows, options.weight
        used = [place for place in range(max(len(row.cells) for row in rows)) if _values(rows, place)]
        roles = {place: role_of(header.cell(place)) if header else None for place in used}
        named = {role: place for place, role in reversed(roles.items())}
        if options.people:
            self.source, self.target = _two_of(options.people, used)
        elif header and _is_header(header):
            self.source, self.target = (
                list(map(role_of, header.cells)).index(role) for role in ("source", "target")
            )
        else:
            self.source, self.target = self._first_two([each for each in used if roles[each] != "id"])
        rest = [place for place in used if place not in (self.source, self.target)]
        if options.people and rest[:1] == [0] and _counts_rows(rows, 0):
            del rest[0]
        self.direction = next((place for place in rest if self._gives_direction(place)), None)
        rest = [place for place in rest if place != self.direction]
        unnamed = [place for place in rest if roles[place] is None]
        numeric = [place for place in unnamed if _is_numeric(rows, place)]
        self.weight = self._chosen(weight, rest) if weight else named.get("closeness", named.get("weight"))
        if self.weight is None:
            self.weight = self._only_weight(numeric)
        self.is_closeness = self.weight is not None and roles[self.weight] == "closeness"
        labels = [place for role in ("label", "direction") for place in rest if roles[place] == role]
        labels += [place for place in unnamed if header is None or not _is_header(header)]
        self.label = next((place for place in labels if not _is_numeric(rows, place)), None)
        if not options.people:
            self._refuse_lists_of_friends([each for each in rest if not _is_numeric(rows, each)])
        self._unused = [
            each for each in rest if each not in (self.weight, self.label) and roles[each] != "id"
        ]

    def link(self, row: Row, mark: DecimalMark) -> TieInFile:
        source, target, weight = row.cell(self.source), row.cell(self.target), row.cell(self.weight)
        if not (source and target):
            raise Invalid("A tie needs two people, and this row has fewer. Complete it, or remove it.")
        if self._header and any(row.cells[len(self._header.cells) :]):
            raise Invalid("This row has more cells than the header. Put quotes around a cell with a comma.")
        label, direction = row.cell(self.label), row.cell(self.direction)
        if _has_value(direction) and direction.casefold() not in _DIRECTED:
            raise Invalid(f"{direction[:40]!r} is no direction. Write Directed or Undirected.")
        return TieInFile(
            f"line {row.line}",
            source,
            target,
            number(weight, mark) if _has_value(weight) else None,
            label if _has_value(label) else None,
            _DIRECTED.get(direction.casefold()),
        )

    def notes(self) -> list[str]:
        parts = [f"from {self._title(self.source)}", f"to {self._title(self.target)}"]
        for role in ("weight", "label", "direction"):
            if (place := getattr(self, role)) is not None:
                parts.append(f"{role} in {self._title(place)}")
        notes = [f"Ties run {', '.join(parts)}."]
        if self._header is None:
            first = self._rows[0]
            notes.append(
                f"There is no header, so {first.cell(self.source)} and {first.cell(self.target)} are "
                "people. If they are headings, add --header."
            )
        if self._unused:
            notes.append(f"Not used: {', '.join(map(self._title, self._unused))}.")
        return notes

    def _title(self, place: int) -> str:
        return (
            repr(heading) if self._header and (heading := self._header.cell(place)) else f"column {place + 1}"
        )

    def _first_two(self, used: list[int]) -> tuple[int, int]:
        if len(used) > 2 and _counts_rows(self._rows, used[0]) and not _is_numeric(self._rows, used[1]):
            used = used[1:]
        if len(used) < 2:
            raise Invalid("A tie needs two people, and this table has one column. Write rows like Bram,Mira.")
        is_matrix = _is_numeric(self._rows, used[1]) and not _is_numeric(self._rows, used[0])
        if is_matrix or len(used) > WIDEST_WITHOUT_HEADER:
            raise Invalid(
                "It is not clear which two columns name the people. Write one tie a row, "
                "under a header with Source and Target, or number them, as in --people 1,2."
            )
        return used[0], used[1]

    def _refuse_lists_of_friends(self, worded: list[int]) -> None:
        people = {row.cell(place) for row in self._rows for place in (self.source, self.target)}
        labels = _values(self._rows, self.label) if self.label is not None else []
        is_a_list = 2 * sum(label in people for label in labels) > len(labels)
        if not self._header and len(worded) > 1:
            is_a_list |= 2 * sum(map(is_a_known_label, labels)) <= len(labels)
        if is_a_list:
            raise Invalid(
                "Rows here seem to list several people each. Write one tie a row, like Bram,Mira. "
                "If only the first two are people, add --people 1,2."
            )

    def _gives_direction(self, place: int) -> bool:
        is_named = self._header is not None and role_of(self._header.cell(place)) == "direction"
        values = {value.casefold() for value in _values(self._rows, place)}
        known = values & _DIRECTED.keys()
        return bool(known if is_named else known - {"true", "false"})

    def _chosen(self, weight: str, places: list[int]) -> int:
        for place in places:
            heading = self._header.cell(place) if self._header else ""
            if weight.casefold() in (heading.casefold(), str(place + 1)):
                return place
        others = ", ".join(map(self._title, places)) or "none"
        raise Invalid(f"--weight: No column {weight!r} has values. Beside the people there are: {others}.")

    def _only_weight(self, numeric: list[int]) -> int | None:
        if len(numeric) > 1:
            numeric = [place for place in numeric if not _counts_rows(self._rows, place)]
        if len(numeric) > 1:
            raise Invalid(
                f"The weight could be in {' or '.join(map(self._title, numeric))}. Choose with --weight. "
                "If a decimal comma has split one number in two, save the table with semicolons."
            )
        return next(iter(numeric), None)
