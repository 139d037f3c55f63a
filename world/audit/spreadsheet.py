"""The audit's sample as a CSV for QA to mark, and the marks read back from it."""

import csv
import io
from dataclasses import asdict, fields

from townsfolk.memory.base.words import normalise
from townsfolk.memory.model.memories import Scores
from townsfolk.world.api.audit_models import AuditReport, Marks
from townsfolk.world.api.errors import Invalid
from townsfolk.world.api.faults import parse

LARGEST_FILE = 32 * 2**20
FAULTS_SHOWN = 10
SEPARATORS = ",;\t"

_SCORES = tuple(field.name for field in fields(Scores))
_COLUMNS = (
    "mark",
    "npc",
    "at",
    "happened",
    "kept",
    "kept_as",
    "why",
    "flags",
    "stratum",
    "stands_for",
    "importance",
)
_HEADER = (*_COLUMNS, *_SCORES, "kind", "how", "event", "audit", "row", "name")
_NEEDED = ("audit", "row", "mark")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# "x" is left out on purpose: some tick with it, and some cross out.
_MARKS = dict.fromkeys(
    ("right", "r", "yes", "y", "true", "1", "ok", "correct", "对", "正确", "是", "✓", "✔", "√"), True
) | dict.fromkeys(
    ("wrong", "w", "no", "n", "false", "0", "incorrect", "错", "错误", "否", "✗", "✘", "×"), False
)


def to_csv(report: AuditReport) -> bytes:
    """With a byte order mark, without which Excel garbles Chinese."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _HEADER, extrasaction="ignore", quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for row in report.rows:
        cells = (
            dict(row)
            | asdict(row.scores)
            | {"audit": report.id, "flags": " ".join(row.flags), "kept": "yes" if row.kept else "no"}
        )
        cells["name"] = report.names[row.npc]
        cells["mark"] = {True: "right", False: "wrong", None: ""}[row.right]
        writer.writerow(
            {name: _inert(value) if isinstance(value, str) else value for name, value in cells.items()}
        )
    return text.getvalue().encode("utf-8-sig")


def _inert(cell: str) -> str:
    """A player's words must not become a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def marks_from_csv(content: bytes, name: str) -> dict[str, Marks]:
    """By audit. An empty mark leaves the row as it was. A file with any fault gives no marks at all."""
    found: dict[str, dict[str, bool]] = {}
    faults = []
    for number, (audit, row, mark) in _cells(content, name):
        right = _MARKS.get(normalise(mark).rstrip(".。"))
        if not mark or mark.casefold() == "mark":
            continue
        if right is None:
            cure = (
                "Save the file as CSV UTF-8."
                if "\ufffd" in mark
                else "Write right or wrong, or leave it empty."
            )
            faults.append(f"{name}, row {number}: the mark {mark[:40]!r} is unclear. {cure}")
        elif (
            not audit.startswith("audit-")
            or not row.startswith("row-")
            or not (audit + row).replace("-", "").isalnum()
        ):
            faults.append(
                f"{name}, row {number}: the `audit` or `row` cell is missing or changed. Restore it."
            )
        elif found.setdefault(audit, {}).setdefault(row, right) != right:
            faults.append(
                f"{name}, row {number}: this row is in the file twice, with different marks. Keep one."
            )
    if faults:
        raise Invalid("\n".join([*faults[:FAULTS_SHOWN], "No marks were stored."]))
    if not found:
        raise Invalid(f"{name} has no marks. Write right or wrong in its `mark` column.")
    return {
        audit: parse(Marks, {"marks": [{"row": row, "right": right} for row, right in rows.items()]})
        for audit, rows in found.items()
    }


def has_marks(content: bytes) -> bool:
    try:
        return any(mark for _, (_, _, mark) in _cells(content, ""))
    except Invalid:
        return False


def _cells(content: bytes, name: str) -> list[tuple[int, list[str]]]:
    """The three needed cells of each row under the header, with the row's number in a spreadsheet."""
    # Only ASCII cells are read back, unless a mark is Chinese; if that is garbled, it is refused as unclear.
    text = content.decode("utf-8-sig", errors="replace")
    for separator in SEPARATORS:
        try:
            rows = [
                [cell.strip() for cell in row]
                for row in csv.reader(
                    io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
                )
            ]
        except csv.Error:
            continue
        for start, header in enumerate([cell.casefold() for cell in row] for row in rows):
            if set(_NEEDED) <= set(header):
                if any(header.count(column) > 1 for column in _NEEDED):
                    raise Invalid(f"{name} has two columns named audit, row or mark. Keep one of each.")
                places = [header.index(column) for column in _NEEDED]
                body = ([(row + [""] * len(header))[place] for place in places] for row in rows[start + 1 :])
                return list(enumerate(body, start + 2))
    raise Invalid(
        f"{name} has no header with the columns audit, row and mark. Save the audit's CSV as CSV UTF-8."
    )
