"""All that a person has typed, whether in a sheet or in the browser."""

from typing import NamedTuple

from msgspec import Struct, field

from checker.grading.records import Records
from checker.lms.student import id_key
from checker.storage import Stored, digest, load_record, save_record

TOTAL, LATE, PENDING = "total", "late", "pending"


class Basis(NamedTuple):
    """The work on which a mark was given, and what the checker made of it."""

    work: str
    outcome: str


class Mark(Struct, frozen=True, omit_defaults=True):
    points: float | None
    out_of: float
    comment: str = ""
    ticks: tuple[int, ...] = ()  # Of the rubric's points.
    basis: dict[int, Basis] | None = None  # By exercise, for a mark in place of the checker's.

    def scaled(self, out_of: float) -> float | None:
        """A mark keeps its share when the exercise's points are changed."""
        if self.points is None or not self.out_of:
            return self.points
        return round(self.points * out_of / self.out_of, 2)


class Marks(Stored):
    VERSION = 2

    # By whose and which they are, then by their text.
    explanations: dict[str, dict[str, Mark]] = field(default_factory=dict)
    # By student, then by the column of the grades.
    cells: dict[str, dict[str, Mark]] = field(default_factory=dict)
    # Notes and added columns: by sheet, row and column.
    texts: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    # Those added to each sheet.
    columns: dict[str, list[str]] = field(default_factory=dict)
    # Cells taken in: by file, `ref` and column.
    seen: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    # Of each file, when it was last read or written.
    checksums: dict[str, str] = field(default_factory=dict)
    # The same from version 1, which did not note what it had seen in them.
    workbooks: dict[str, str] = field(default_factory=dict)

    def of_explanation(self, reference: str) -> tuple[Mark | None, Mark | None]:
        """The mark for this text, and the latest for any text that the student sent in its place."""
        place, _, text = reference.partition("-")
        marks = self.explanations.get(place, {})
        return marks.get(text), next(reversed(marks.values()), None)

    def mark_explanation(self, reference: str, mark: Mark) -> None:
        place, _, text = reference.partition("-")
        self.explanations.setdefault(place, {})[text] = mark

    def of_student(self, student: str) -> dict[str, Mark]:
        return self.cells.get(id_key(student), {})

    def type_over(self, student: str, column: str, mark: Mark | None) -> None:
        cells = self.cells.setdefault(id_key(student), {})
        if mark:
            cells[column] = mark
        else:
            cells.pop(column, None)


def explanation_reference(student: str, number: int, text: str) -> str:
    return f"x{digest(id_key(student), number)[:12]}-{digest(text.split())[:8]}"


def load_marks(records: Records) -> Marks:
    path = records.folder / "marks.json"
    return load_record(path, Marks) if path.exists() else Marks()


def save_marks(records: Records, marks: Marks) -> None:
    save_record(records.folder / "marks.json", marks)
