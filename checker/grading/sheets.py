"""The two sheets that a person types in. Each row ends in a `ref`, under which we note what we wrote there."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct, field

from checker.errors import InputError
from checker.grading.lines import Line
from checker.grading.marks import LATE, PENDING, TOTAL, Basis, Marks, save_marks
from checker.grading.notes import flags, notes
from checker.grading.points import shown
from checker.grading.records import Records, Run
from checker.grading.tally import Tally, shown_hours
from checker.lms.student import id_key
from checker.storage import Stored, checksum, digest, load_record, save_record
from checker.tables import write_csv

GRADES, MARKING = "grades.csv", "marking.csv"
REFERENCE, MARK, COMMENT = "ref", "mark", "comment"
COLUMNS = {
    GRADES: ["student", "name", TOTAL, "out_of", PENDING, LATE, "flags", "note"],
    MARKING: "student name exercise mark out_of comment explanation question model_answer rubric note".split(),  # noqa: SIM905
}
IDENTIFYING = ("student", "name", "exercise", "explanation")
LONGEST_CELL = 4_000


class Points(Struct, frozen=True, omit_defaults=True):
    """A cell that takes a number. `own` is what it would hold if nothing had been typed over it."""

    text: str
    out_of: float
    own: str = ""
    basis: dict[int, Basis] | None = None


class Written(Struct, frozen=True, omit_defaults=True):
    """One row as we wrote it. `ours` are our own sentences among its `texts`."""

    student: str
    out_of: str
    identity: dict[str, str]
    points: dict[str, Points]
    texts: dict[str, str]
    ours: list[str]
    explanation: str = ""  # Its reference.

    @property
    def owner(self) -> str:
        """Whose notes these are. Those on an explanation outlast its text."""
        return self.explanation.partition("-")[0] or id_key(self.student)

    def cell(self, column: str) -> str:
        return self.points[column].text if column in self.points else self.texts.get(column, "")


class Rows(Stored):
    """Every row that either sheet has had, by its `ref`, as a copy may come back at any time."""

    written: dict[str, Written] = field(default_factory=dict)


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]
    written: Written


def load_rows(records: Records) -> Rows:
    path = records.folder / "rows.json"
    return load_record(path, Rows) if path.exists() else Rows()


def save_rows(records: Records, rows: Rows) -> None:
    save_record(records.folder / "rows.json", rows)


def identity_of(cell: str) -> str:
    return digest(id_key(" ".join(cell.split())))[:8]


def grades_row(tallied: Tally, run: Run, marks: Marks) -> Row:
    points = {
        line.exercise.column: Points(
            line.cell, line.exercise.out_of, shown(line.sum_of_parts), {line.exercise.number: line.basis}
        )
        for line in tallied.lines
    }
    basis = {line.exercise.number: line.basis for line in tallied.lines}
    points[TOTAL] = Points(shown(tallied.total), tallied.out_of, shown(tallied.own_total), basis)
    typed_hours = marks.of_student(tallied.student.id).get(LATE)
    hours = typed_hours.points if typed_hours and not tallied.attempt else tallied.hours_late
    points[LATE] = Points(shown_hours(hours), 0, shown_hours(tallied.own_hours_late))
    fixed = {"out_of": shown(tallied.out_of), PENDING: str(tallied.pending)}
    sentences = {"flags": list(flags(tallied, run)), "note": list(notes(tallied))}
    typed = marks.texts.get(GRADES, {}).get(id_key(tallied.student.id), {})
    return _row(tallied, fixed, points, sentences, typed)


def marking_row(tallied: Tally, line: Line, marks: Marks) -> Row:
    explanation, out_of, note = line.report["explanation"], line.exercise.explanation, []
    if earlier := line.earlier_mark:
        mark = f"{shown(earlier.points) or 'no mark'} out of {shown(earlier.out_of)}"
        note.append(f"The text has changed since it was given {mark}. {earlier.comment}")
    fixed = {
        "exercise": str(line.exercise.number),
        "out_of": shown(out_of),
        "explanation": _one_line(explanation["text"]),
        "question": explanation["question"],
        "model_answer": explanation["model_answer"],
        "rubric": ". ".join(explanation["rubric"]),
    }
    typed = marks.texts.get(MARKING, {}).get(line.reference.partition("-")[0], {})
    typed = typed | {COMMENT: line.mark.comment if line.mark else ""}
    points = {MARK: Points(shown(line.parts["explanation"]), out_of)}
    return _row(tallied, fixed, points, {"note": note}, typed, line.reference)


def write_sheets(records: Records, run: Run, marks: Marks, sheets: dict[str, list[Row]]) -> None:
    known = load_rows(records)
    references = {name: [_reference(row.written, marks) for row in rows] for name, rows in sheets.items()}
    for name, rows in sheets.items():
        known.written |= {ref: row.written for ref, row in zip(references[name], rows, strict=True)}
    save_rows(records, known)
    for name, rows in sheets.items():
        path, own = records.results / name, list(COLUMNS[name])
        if path.exists() and checksum(path.read_bytes()) != marks.checksums.get(name):
            raise InputError(f"{path} was saved a moment ago. Run this again, to take in what it holds.")
        own[2:2] = [exercise.column for exercise in run.exercises] if name == GRADES else []
        columns = own + [column for column in marks.columns.get(name, []) if column not in own]
        lines = (
            [*(_unguarded(row.cells.get(column, "")) for column in columns), ref]
            for ref, row in zip(references[name], rows, strict=True)
        )
        _write(path, [*columns, REFERENCE], lines)
        marks.checksums[name] = checksum(path.read_bytes())
        save_marks(records, marks)


def _row(
    tallied: Tally,
    fixed: dict[str, str],
    points: dict[str, Points],
    sentences: dict[str, list[str]],
    typed: dict[str, str],
    explanation: str = "",
) -> Row:
    ours = {column: [_one_line(sentence) for sentence in listed] for column, listed in sentences.items()}
    texts = {"name": tallied.student.name} | typed
    texts |= {column: " ".join([typed.get(column, ""), *listed]).strip() for column, listed in ours.items()}
    cells = (
        texts | {"student": tallied.student.id, **fixed} | {name: cell.text for name, cell in points.items()}
    )
    identity = {column: identity_of(cells[column]) for column in IDENTIFYING if cells.get(column)}
    said = [sentence for listed in ours.values() for sentence in listed]
    texts = {column: text for column, text in texts.items() if text}
    return Row(
        cells, Written(tallied.student.id, fixed["out_of"], identity, points, texts, said, explanation)
    )


def _reference(written: Written, marks: Marks) -> str:
    """The same for the same row, unless a copy that is still open may hold something else under it."""
    reference = msgspec.json.encode(written).decode()
    while True:
        reference = f"r{digest(reference)[:14]}"
        if not any(reference in cells for cells in marks.seen.values()):
            return reference


def _unguarded(cell: str) -> str | float:
    """A negative number, in a column that a person added, is no formula."""
    if not re.fullmatch(r"-[1-9]\d{0,9}|-\d{1,9}\.\d{1,5}", cell):
        return cell
    return float(cell) if "." in cell else int(cell)


def _write(path: Path, columns: list[str], lines: Iterable[list[str | float]]) -> None:
    try:
        write_csv(path, columns, lines)
    except PermissionError as error:  # On Windows, a spreadsheet locks the file that it has open.
        raise InputError(f"{path} cannot be replaced. Save and close it, and run this again.") from error


def _one_line(text: str) -> str:
    """So that a row stays low enough to read in a spreadsheet."""
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]} [cut short: see the student's page]"
