"""The marks that a person types: into the marking sheet, or over a cell of grades.csv.

Every row of both sheets ends in a reference to what we wrote there. So a row can be read by itself,
however a spreadsheet has sorted it or mangled its id, and even if it was saved from an older copy.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from checker.grading.records import Records
from checker.lms.roster import id_key
from checker.storage import checksum, digest, load_versioned, save_versioned
from checker.tables import Table, read_table
from checker.tables.numbers import to_number

GRADES, MARKING = "grades.csv", "marking.csv"
PENDING, REFERENCE = "pending", "ref"
CELL = r" (\w+)=(\w[\w.]*|)/([\d.]+)"


@dataclass(frozen=True)
class Mark:
    points: float | None
    out_of: float
    comment: str = ""

    def scaled(self, out_of: float) -> float | None:
        """A mark keeps its share when the exercise's points are changed."""
        return self.points and round(self.points * out_of / self.out_of, 2)


@dataclass
class Marks:
    """`explanations` by whose and which they are, then by their text. `cells` by student, then column."""

    explanations: dict[str, dict[str, Mark]] = field(default_factory=dict)
    cells: dict[str, dict[str, Mark]] = field(default_factory=dict)
    workbooks: dict[str, str] = field(default_factory=dict)  # The checksum of each when it was last read.

    def of_explanation(self, reference: str) -> tuple[Mark | None, Mark | None]:
        """The mark for this text, and the latest for any text that the student sent in its place."""
        place, _, text = reference.partition("-")
        marks = self.explanations.get(place, {})
        return marks.get(text), next(reversed(marks.values()), None)

    def of_student(self, student: str) -> dict[str, Mark]:
        return self.cells.get(id_key(student), {})


def explanation_reference(student: str, number: int, text: str) -> str:
    return f"x{digest(id_key(student), number)[:12]}-{digest(text.split())[:8]}"


def grades_reference(student: str, cells: Mapping[str, tuple[str, float]]) -> str:
    return f"{student}:" + "".join(
        f" {name}={cell}/{shown(out_of)}" for name, (cell, out_of) in cells.items()
    )


def shown(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def collect_marks(records: Records) -> Marks:
    """Add what has been typed to the marks already on record, and save them before any sheet is replaced."""
    path = records.folder / "marks.json"
    marks = load_versioned(path, _stored) if path.exists() else Marks()
    for table in _copies(records.results / MARKING, "mark", marks):
        _read_marking(table, marks)
    for table in _copies(records.results / GRADES, "total", marks):
        _read_grades(table, marks)
    save_versioned(path, asdict(marks))
    return marks


def _stored(explanations: Any, cells: Any, workbooks: Any = ()) -> Marks:
    def rebuilt(groups: Any) -> dict[str, dict[str, Mark]]:
        return {key: {name: Mark(**mark) for name, mark in group.items()} for key, group in groups.items()}

    return Marks(rebuilt(explanations), rebuilt(cells), dict(workbooks))


def _copies(sheet: Path, column: str, marks: Marks) -> Iterator[Table]:
    """The sheet, and a workbook that it was saved as. The newer comes last, and so prevails."""
    copies, workbook = [sheet] if sheet.is_file() else [], sheet.with_suffix(".xlsx")
    # We never update a workbook, so reading it twice would undo what has been typed in the sheet since.
    if workbook.is_file() and marks.workbooks.get(workbook.name) != (now := checksum(workbook.read_bytes())):
        marks.workbooks[workbook.name] = now
        copies.insert(0, workbook)
    for path in sorted(copies, key=lambda path: path.stat().st_mtime_ns):
        yield read_table(path, ("student", column, "out_of", REFERENCE))


def _read_marking(table: Table, marks: Marks) -> None:
    for line, row in table.records("mark", "out_of", "comment", REFERENCE):
        # An empty row withdraws nothing, so that markers can hand in their copies one after another.
        if not row["mark"] and not row["comment"]:
            continue
        reference, out_of = re.fullmatch(r"(x\w{12})-(\w{8})", row[REFERENCE]), _number(row["out_of"])
        if not reference or not out_of:
            raise table.sheet.error(f"'{REFERENCE}' or 'out_of' has been changed. Undo that.", line)
        known = marks.explanations.setdefault(reference[1], {})
        earlier, mark = known.get(reference[2]), _points(row["mark"], out_of, "mark", table, line)
        if earlier and not row["mark"]:
            mark = earlier.scaled(out_of)
        known[reference[2]] = Mark(mark, out_of, row["comment"])


def _read_grades(table: Table, marks: Marks) -> None:
    for row, (line, cells) in zip(table.rows, table.records(REFERENCE), strict=True):
        student, _, written = cells[REFERENCE].rpartition(":")
        if not student or not re.fullmatch(f"(?:{CELL})+", written):
            raise table.sheet.error(
                f"the row's '{REFERENCE}' is missing or changed. Undo that, or delete the row. "
                "To add a student, put them on the roster.",
                line,
            )
        for name, before, out_of in re.findall(CELL, written):
            if (position := table.position(name)) is None or _same(cell := row.cell(position), before):
                continue
            typed = marks.cells.setdefault(id_key(student), {})
            if (points := _points(cell, float(out_of), name, table, line)) is None:
                typed.pop(name, None)
            else:
                typed[name] = Mark(points, float(out_of))


def _same(cell: str, before: str) -> bool:
    return cell.casefold() == before or (_number(cell) is not None and _number(cell) == _number(before))


def _number(cell: str) -> float | None:
    """Marks are small, so a comma is never between thousands."""
    return None if cell.endswith("%") else to_number(cell.replace(",", "."), ".")


def _points(cell: str, out_of: float, column: str, table: Table, line: int) -> float | None:
    if cell.casefold() in ("", PENDING):
        return None
    points = _number(cell)
    if points is None or not 0 <= points <= out_of:
        problem = f"{cell[:40]!r} in column {column!r} should be a number from 0 to {shown(out_of)}."
        raise table.sheet.error(problem, line)
    return points
