"""Add up one student's points, from the checker's results and a person's marks."""

from dataclasses import dataclass
from typing import Any

from checker.grading.points import AssignedExercise
from checker.grading.records import Arrival, Graded, Records, Run, without_verdict
from checker.grading.typed_marks import PENDING, Mark, Marks, explanation_reference, shown
from checker.lms.roster import FORBIDDEN_IN_NAME, RESERVED_ON_WINDOWS, Student
from checker.storage import digest

NOTHING_TO_GRADE = ("missing", "empty")


@dataclass(frozen=True)
class Line:
    """One exercise of one student. A part that is None is pending."""

    exercise: AssignedExercise
    graded: Graded
    parts: dict[str, float | None]
    typed: float | None  # In grades.csv, in place of the parts.
    submitted: bool
    reference: str  # Of the explanation, if there is one to mark.
    mark: Mark | None
    earlier_mark: Mark | None

    @property
    def column(self) -> str:
        return column_of(self.exercise)

    @property
    def report(self) -> dict[str, Any]:
        return self.graded.report

    @property
    def sum_of_parts(self) -> float | None:
        known = [points for points in self.parts.values() if points is not None]
        is_whole = self.submitted and not self.graded.hold and len(known) == len(self.parts)
        return round(sum(known), 2) if is_whole else None

    @property
    def points(self) -> float | None:
        return self.sum_of_parts if self.typed is None else self.typed

    @property
    def is_pending(self) -> bool:
        return self.submitted and self.points is None and self.exercise.out_of > 0

    @property
    def cell(self) -> str:
        return PENDING if self.is_pending else shown(self.points)


@dataclass(frozen=True)
class Tally:
    student: Student
    arrival: Arrival
    lines: list[Line]
    out_of: float
    typed: float | None

    @property
    def pending(self) -> int:
        return sum(line.is_pending for line in self.lines) if self.typed is None else 0

    @property
    def total(self) -> float | None:
        known = [line.points for line in self.lines if line.points is not None]
        if self.typed is not None or self.pending or not known:
            return self.typed
        return round(sum(known), 2)

    @property
    def is_overruled(self) -> bool:
        """A typed mark outlasts the work that it was given for, such as a 0 before late work came."""
        return self.typed is not None or any(
            line.typed is not None and not line.graded.hold for line in self.lines
        )

    @property
    def notes(self) -> list[str]:
        notes = list(self.arrival.notes)
        for line in self.lines:
            if line.typed is not None:
                own = "" if line.sum_of_parts is None else f", in place of {shown(line.sum_of_parts)}"
                notes.append(f"Exercise {line.exercise.number} was typed in{own}.")
            elif line.graded.hold and not self.arrival.problem:
                notes.append(f"Exercise {line.exercise.number}: {line.graded.hold}")
                if earned := line.parts["function"]:
                    notes.append(f"Its function earns {shown(earned)}.")
        return notes + ["The total was typed in."] * (self.typed is not None)

    @property
    def page(self) -> str:
        """Without a roster, an id is whatever a file was called, and may not suit every system."""
        name = (
            FORBIDDEN_IN_NAME.sub("_", self.student.id).encode(errors="replace")[:100].decode(errors="ignore")
        )
        if name != self.student.id or RESERVED_ON_WINDOWS.fullmatch(name):
            name = f"{digest(self.student.id)[:8]}-{name}"
        return f"pages/{name}.html"


def column_of(exercise: AssignedExercise) -> str:
    return f"exercise_{exercise.number:02}"


def tally(student: Student, run: Run, records: Records, marks: Marks) -> Tally:
    arrival, cells = run.arrivals[student.id], marks.of_student(student.id)
    out_of = round(sum(exercise.out_of for exercise in run.exercises), 2)

    def typed(column: str, most: float) -> float | None:
        return cells[column].scaled(most) if column in cells else None

    lines = []
    for exercise in run.exercises:
        graded = _graded(student, exercise, arrival, records)
        text = (graded.report["explanation"] or {}).get("text") if exercise.explanation else ""
        reference = explanation_reference(student.id, exercise.number, text) if text else ""
        mark, latest = marks.of_explanation(reference)
        parts = automatic_points(exercise, graded.report)
        if exercise.explanation:
            parts["explanation"] = mark.scaled(exercise.explanation) if mark else None if text else 0
        submitted, own = arrival.problem not in NOTHING_TO_GRADE, typed(column_of(exercise), exercise.out_of)
        lines.append(Line(exercise, graded, parts, own, submitted, reference, mark, None if mark else latest))
    return Tally(student, arrival, lines, out_of, typed("total", out_of))


def automatic_points(exercise: AssignedExercise, report: dict[str, Any]) -> dict[str, float | None]:
    parts = {"function": report["score"] and round(exercise.function * report["score"], 2)}
    if exercise.choice:
        status = (report["choice"] or {}).get("status")
        parts["choice"] = None if status == "recorded" else exercise.choice * (status == "right")
    return parts


def _graded(student: Student, exercise: AssignedExercise, arrival: Arrival, records: Records) -> Graded:
    if not arrival.problem:
        return records.graded(student.id, exercise.number)
    held = arrival.problem not in NOTHING_TO_GRADE
    headline = "The submission cannot be opened" if held else "No code was submitted"
    return without_verdict(exercise.number, exercise.title, headline, held=held)
