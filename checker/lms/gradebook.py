"""Filling one column of a gradebook that was downloaded from an LMS."""

import difflib
import html
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from checker.errors import InputError
from checker.lms.directory import Directory
from checker.lms.roster import PEOPLE_COLUMNS, load_roster, students_in
from checker.lms.student import IDENTIFIERS, Student, id_key
from checker.lms.systems import SYSTEMS
from checker.storage import write_atomically
from checker.tables import Table, read_table, with_cells
from checker.tables.numbers import decimal_mark, to_number
from checker.tables.sheet import Row

DECORATION = re.compile("|".join(lms.decoration for lms in SYSTEMS), re.IGNORECASE)
FOR_FEEDBACK = re.compile(r"feedback(?! format)|comment|notes(?! format)|<text>| text grade$", re.IGNORECASE)


@dataclass(frozen=True)
class Feedback:
    column: str
    texts: Mapping[str, str]  # By the student's id.


@dataclass(frozen=True)
class Grade:
    student: Student
    total: float | None
    out_of: float
    why_blank: str


@dataclass
class Export:
    """What was done. `left` and `replaced` pair a student's id with the reason, or with the old cell."""

    column: str
    points_possible: float | None
    filled: int = 0
    out_of: set[float] = field(default_factory=set)
    left: list[tuple[str, str]] = field(default_factory=list)
    replaced: list[tuple[str, str]] = field(default_factory=list)
    feedback_replaced: list[str] = field(default_factory=list)


def fill_gradebook(
    results: Path, gradebook: Path, column: str, out: Path, feedback: Feedback | None = None
) -> Export:
    grades = list(_read_grades(results))
    table = read_table(gradebook, PEOPLE_COLUMNS)
    _check_destination(out, table, results)
    position = _points_column(table, column)
    decimal = decimal_mark(cell for row in table.rows for cell in row.cells[position:]) or "."
    export = Export(table.header.cells[position], _points_possible(table, position, decimal))

    listed = [(row, student) for row, student in students_in(table) if student.id]
    directory = Directory(student for _, student in listed)
    owners: dict[Student, Grade] = {}
    for grade in grades:
        fits = rows_for(grade.student, directory)
        if len(fits) != 1:
            export.left.append((grade.student.id, "fits several rows" if fits else "not in the gradebook"))
        elif (rival := owners.setdefault(next(iter(fits)), grade)) is not grade:
            both = f"{rival.student.id!r} and {grade.student.id!r}"
            raise InputError(f"{both} in grades.csv are one student in {gradebook.name}. Keep one of them.")
    if not owners:
        raise InputError(
            f"No student in grades.csv is in {gradebook.name}. Check that both are for the same class, "
            "or grade again with this gradebook as the roster."
        )

    points: dict[int, float] = {}
    filled: dict[str, Row] = {}
    for row, student in listed:
        owner, cell = owners.get(student), row.cell(position)
        why_kept = "".join(lms.why_kept(table, row, position) for lms in SYSTEMS)
        if owner is None:
            export.left.append((student.id, "not in grades.csv"))
        elif owner.total is None or why_kept:
            export.left.append((owner.student.id, why_kept or owner.why_blank))
        else:
            points[row.line] = round(owner.total * (export.points_possible or owner.out_of) / owner.out_of, 2)
            filled[owner.student.id] = row
            export.out_of.add(owner.out_of)
            if to_number(cell, decimal) not in (None, points[row.line]):
                export.replaced.append((owner.student.id, cell))
    export.filled = len(points)
    content = with_cells(table.sheet, position, points, decimal)
    if feedback:  # Only beside a grade, since Moodle erases one for feedback that comes alone.
        place = _feedback_column(table, feedback.column, export.column)
        texts = {row.line: _as_cell(feedback.texts.get(student, "")) for student, row in filled.items()}
        export.feedback_replaced = [
            student for student, row in filled.items() if row.cell(place) not in ("", texts[row.line])
        ]
        content = with_cells(replace(table.sheet, content=content), place, texts)
    write_atomically(out, content)
    return export


def _as_cell(feedback: str) -> str:
    """An LMS shows it as HTML, and some read a row to the end of its line."""
    return html.escape(" ".join(feedback.split()), quote=False)


def _read_grades(results: Path) -> Iterator[Grade]:
    if not (results / "grades.csv").is_file():
        raise InputError(f"There is no grades.csv in {results}. Give the folder that `check grade` wrote.")
    names = ("student", "total", "out_of", "pending")
    table = read_table(results / "grades.csv", names)
    roster = {id_key(student.id): student for student in load_roster(results) or ()}
    records = list(table.records(*names))
    decimal = decimal_mark(cells[name] for _, cells in records for name in names[1:]) or "."
    for line, cells in records:
        total, out_of, pending = numbers = [to_number(cells[name], decimal) for name in names[1:]]
        for name, number in zip(names[1:], numbers, strict=True):
            if cells[name] and (number is None or number < 0 or cells[name].endswith("%")):
                raise table.sheet.error(f"{cells[name]!r} in column {name!r} should be 0 or more.", line)
        if total is not None and not out_of:
            raise table.sheet.error("a total needs an 'out_of' above 0.", line)
        student = roster.get(id_key(cells["student"]), Student(cells["student"]))
        why_blank = "marks are pending" if pending else "nothing was graded"
        yield Grade(student, None if pending else total, out_of or 0, why_blank)


def _check_destination(out: Path, table: Table, results: Path) -> None:
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give --out the name of a new file.")
    for source in (table.sheet.path, results / "grades.csv"):
        if out.exists() and out.samefile(source):
            raise InputError(f"--out would overwrite {source.name}. Give it the name of a new file.")
    if table.sheet.is_workbook != (out.suffix.lower() == ".xlsx"):
        raise InputError(f"The gradebook keeps its format, so end --out with {table.sheet.path.suffix}.")


def _find_column(table: Table, wanted: str) -> int:
    """By its whole header, or by the assignment's name alone."""
    headers = table.header.cells
    titles = [DECORATION.sub("", unicodedata.normalize("NFKC", header)) for header in headers]
    key = " ".join(wanted.split()).casefold()
    for names in (headers, titles):
        found = [i for i, name in enumerate(names) if name and " ".join(name.split()).casefold() == key]
        if found:
            break
    if not found:
        about_people = _about_people(table)
        choices = [title for i, title in enumerate(titles) if title and i not in about_people]
        nearest = ", ".join(map(repr, difflib.get_close_matches(wanted, choices, n=3, cutoff=0)))
        hint = f"The nearest: {nearest}." if nearest else "Make it in your LMS, and download again."
        raise table.sheet.error(f"there is no column {wanted!r}. {hint}")
    if len(found) > 1:
        both = " and ".join(repr(headers[i]) for i in found)
        raise table.sheet.error(f"{wanted!r} fits {both}. Give the whole header.")
    return found[0]


def _about_people(table: Table) -> set[int | None]:
    return {table.position(name) for name in (*PEOPLE_COLUMNS, "Section")}


def _feedback_column(table: Table, wanted: str, points_header: str) -> int:
    header = table.header.cells[position := _find_column(table, wanted)]
    if not FOR_FEEDBACK.search(header) or header == points_header:
        raise table.sheet.error(f"{header!r} is not a column for feedback. Download the gradebook with one.")
    return position


def _points_column(table: Table, wanted: str) -> int:
    header = table.header.cells[position := _find_column(table, wanted)]
    refusal = " ".join(filter(None, (lms.refusal(table, position) for lms in SYSTEMS)))
    if position in _about_people(table) or refusal:
        raise table.sheet.error(f"{header!r} is not a column that takes points. {refusal}".strip())
    return position


def _points_possible(table: Table, position: int, decimal: str) -> float | None:
    stated = next(filter(None, (lms.points_possible(table, position) for lms in SYSTEMS)), "")
    return to_number(stated, decimal_mark([stated]) or decimal) or None


def rows_for(student: Student, gradebook: Directory) -> set[Student]:
    """Compare like with like where the roster allows it. A bare id may be an identifier of any kind."""
    kinds = [kind for kind in IDENTIFIERS if kind != "id" and getattr(student, kind)]
    for kind in kinds:
        fits = gradebook.having(getattr(student, kind), kind)
        if len(fits) == 1 and not any(lms.doubts(kind, student, row) for lms in SYSTEMS for row in fits):
            return fits
    # An LMS's own numbers could equal another student's number by chance.
    if student.id in (student.canvas_id, student.moodle_id):
        return set()
    fields = ["id", "username", "number", "email"] if kinds else list(IDENTIFIERS)
    fits = {row for kind in fields for row in gradebook.having(student.id, kind)}
    return fits or gradebook.having(student.id, "mailbox")
