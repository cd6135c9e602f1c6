"""Who is in the class, from a list of ids or a download from an LMS."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from checker.lms.student import FORBIDDEN_IN_NAME, RESERVED_ON_WINDOWS, Student, id_key
from checker.lms.systems import SYSTEMS
from checker.storage import Stored, load_record, save_record
from checker.tables import Table, read_table
from checker.tables.sheet import Row

ROSTER_FILE = "roster.json"
# The column names of each identifier. A student's id is the first of these that they have.
ID_COLUMNS = {
    "id": ("id",),
    "username": ("Username", "SIS Login ID", "Login ID", "Login", "NetID", "User ID"),
    "number": ("Student ID", "SIS User ID", "ID number", "Student number", "SIS ID", "SID", "OrgDefinedId"),
    "email": ("Email address", "Email"),
    "canvas_id": (),
    "moodle_id": ("Identifier",),
}
FULL_NAME = ("Name", "Full name", "Student name", "Student")
FIRST_NAME, LAST_NAME = ("First name", "Given name"), ("Last name", "Surname", "Family name")
PEOPLE_COLUMNS = [
    name for names in (*ID_COLUMNS.values(), FULL_NAME, FIRST_NAME, LAST_NAME) for name in names
]

LONGEST_ID = 100
ROUNDED_BY_SPREADSHEET = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


class Roster(Stored):
    students: list[Student]


def read_roster(path: Path) -> list[Student]:
    table = read_table(path, PEOPLE_COLUMNS, bare_list="id")
    listed = students_in(table)
    if not listed:
        raise table.sheet.error("there are no students below the column names.")
    if not table.header.line:
        _check_bare_list(table)
    lines: dict[str, int] = {}
    for row, student in listed:
        if problem := _fault_of_id(student):
            raise table.sheet.error(problem, row.line)
        if (earlier := lines.setdefault(id_key(student.id), row.line)) != row.line:
            raise table.sheet.error(
                f"the id {student.id!r} repeats the one on line {earlier} (letter case and leading zeros "
                "do not tell ids apart). List each student once.",
                row.line,
            )
    return [student for _, student in listed]


def students_in(table: Table) -> list[tuple[Row, Student]]:
    """Each row that describes a student. The ids are not checked."""

    def column(*names: str) -> int | None:
        return next((found for name in names if (found := table.position(name)) is not None), None)

    columns = {field: column(*names) for field, names in ID_COLUMNS.items()}
    full, first, last = column(*FULL_NAME), column(*FIRST_NAME), column(*LAST_NAME)
    if all(position is None for position in columns.values()):
        columns["id"], full = column("Student"), column(*FULL_NAME[:-1])
        if columns["id"] is None:
            raise table.sheet.error("no column holds the students' ids. Name it 'id'.", table.header.line)
    name_columns = [full] if full is not None else [first, last]

    listed = []
    for row in table.rows:
        known = {field: "" if at is None else _identifier(row.cell(at)) for field, at in columns.items()}
        for lms in SYSTEMS:
            known = lms.identifiers(known, table)
        name = " ".join(" ".join(row.cell(at) for at in name_columns if at is not None).split())
        student = Student(**{**known, "id": next(filter(None, known.values()), ""), "name": name})
        if (student.id or name) and not any(lms.is_made_up(student) for lms in SYSTEMS):
            listed.append((row, student))
    return listed


def rows_by_id(path: Path) -> dict[str, dict[str, str]]:
    """All that a roster says of each student, by the columns' names in lower case."""
    table = read_table(path, PEOPLE_COLUMNS, bare_list="id")
    names = [unicodedata.normalize("NFKC", name).lower() for name in table.header.cells]
    return {student.id: dict(zip(names, row.cells, strict=False)) for row, student in students_in(table)}


def save_roster(folder: Path, students: Iterable[Student]) -> None:
    load_roster(folder)  # Refuses to replace the file of a newer release.
    save_record(folder / ROSTER_FILE, Roster(list(students)))


def load_roster(folder: Path) -> list[Student] | None:
    """The students that `save_roster` stored in `folder`, if any."""
    path = folder / ROSTER_FILE
    return load_record(path, Roster).students if path.exists() else None


def _identifier(cell: str) -> str:
    """Undo the ways in which spreadsheets keep an id as text (="007", '007) or make it a number (7.0)."""
    digits = re.fullmatch(r"""="(.*)"|'(\d+)|(\d+)\.0""", cell)
    return "".join(digits.groups("")).strip() if digits else cell


def _check_bare_list(table: Table) -> None:
    """Without a header, a title or an unknown column name could pass for a student."""
    first, *others = table.rows
    has_digits = [any(map(str.isdigit, row.cells[0])) for row in table.rows]
    odd = [first] if others and not has_digits[0] and all(has_digits[1:]) else []
    for row in odd or [row for row in table.rows if " " in row.cells[0]]:
        problem = f"{row.cells[0]!r} may not be an id. Put a line that says 'id' right above the ids."
        raise table.sheet.error(problem, row.line)


def _fault_of_id(student: Student) -> str | None:
    text = student.id
    if not text:
        return f"{student.name!r} has no id. Add one, or delete the row."
    if ROUNDED_BY_SPREADSHEET.fullmatch(text):
        return f"a spreadsheet has rounded the id {text!r}. Download the roster again and use it unopened."
    if forbidden := FORBIDDEN_IN_NAME.search(text):
        reason = f"it holds {forbidden[0]!r}"
    elif RESERVED_ON_WINDOWS.fullmatch(text):
        reason = "Windows reserves that name"
    elif text.startswith(".") or text.endswith("."):
        reason = "it starts or ends with a dot"
    elif len(text.encode()) > LONGEST_ID:
        reason = f"it is longer than {LONGEST_ID} bytes"
    else:
        return None
    return f"the id {text[:LONGEST_ID]!r} cannot name a folder, as {reason}. Add other ids in a column 'id'."
