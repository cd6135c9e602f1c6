"""Add up one student's points, from the checker's results and a person's marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from checker.grading.attempts import contenders
from checker.grading.deadline import UNKNOWN, Deadline
from checker.grading.lines import Line, standing_result
from checker.grading.marks import LATE, TOTAL, Mark, Marks, explanation_reference
from checker.grading.points import AssignedExercise, shown
from checker.grading.records import Arrival, Attempt, Records, Run
from checker.lms.roster import load_roster
from checker.lms.student import FORBIDDEN_IN_NAME, RESERVED_ON_WINDOWS, Student, id_key
from checker.storage import digest


@dataclass(frozen=True)
class Tally:
    student: Student
    arrival: Arrival
    attempt: Attempt | None  # The one that counts.
    lines: list[Line]
    given: Mark | None  # In place of the total.
    hours_late: float | None
    own_hours_late: float | None  # Without what a person typed.

    @property
    def out_of(self) -> float:
        return round(sum(line.exercise.out_of for line in self.lines), 2)

    @property
    def problem(self) -> str:
        """Missing, empty or unreadable, if nothing can be graded."""
        return "unreadable" if self.attempt and self.attempt.fault else self.arrival.problem

    @property
    def awaits_hours(self) -> bool:
        return any(line.percent_off is None and line.points != 0 for line in self.lines)

    @property
    def percent_off(self) -> float:
        return max(line.percent_off or 0 for line in self.lines)

    @property
    def own_total(self) -> float | None:
        if self.awaits_hours or any(line.is_pending for line in self.lines):
            return None
        known = [(line.points, line.percent_off or 0) for line in self.lines if line.points is not None]
        return round(sum(points * (100 - off) / 100 for points, off in known), 2) if known else None

    @property
    def typed(self) -> float | None:
        return self.given.scaled(self.out_of) if self.given else None

    @property
    def is_outdated(self) -> bool:
        """Whether the typed total was for other work, or for other exercises."""
        if not (mark := self.given) or mark.basis is None or self.typed in (None, self.own_total):
            return False
        is_reset = bool(mark.points) and set(mark.basis) != {line.exercise.number for line in self.lines}
        return is_reset or any(line.has_changed_since(mark) for line in self.lines)

    @property
    def total(self) -> float | None:
        return None if self.is_outdated else self.own_total if self.typed is None else self.typed

    @property
    def pending(self) -> int:
        if self.total is not None:
            return 0
        return sum(line.is_pending for line in self.lines) or int(self.is_outdated or self.awaits_hours)

    @property
    def is_overruled(self) -> bool:
        typed_over = (
            line.typed is not None and not line.graded.hold and not line.is_outdated for line in self.lines
        )
        return (self.typed is not None and not self.is_outdated) or any(typed_over)

    @property
    def file(self) -> str:
        """The name of their pages. Without a roster, an id may not suit every system."""
        name = (
            FORBIDDEN_IN_NAME.sub("_", self.student.id).encode(errors="replace")[:100].decode(errors="ignore")
        )
        if name != self.student.id or RESERVED_ON_WINDOWS.fullmatch(name):
            name = f"{digest(self.student.id)[:8]}-{name}"
        return f"{name}.html"


def shown_hours(hours: float | None) -> str:
    return "yes" if hours == UNKNOWN else shown(hours)


def tally_class(run: Run, records: Records, marks: Marks) -> Iterator[Tally]:
    return (tally(student, run, records, marks) for student in load_roster(records.results) or [])


def tally(student: Student, run: Run, records: Records, marks: Marks) -> Tally:
    arrival = run.arrivals.get(id_key(student.id), Arrival(problem="missing"))
    deadline = run.settings.deadline
    attempts, cells = arrival.attempts, _typed_cells(student, arrival, marks)
    hours = lateness(student, attempts, deadline, marks)

    def line(exercise: AssignedExercise, place: int) -> Line:
        at, graded = standing_result(student, exercise, attempts[: place + 1], records)
        graded = graded.as_set(exercise)
        text = (graded.report["explanation"] or {}).get("text") if exercise.explanation else ""
        reference = explanation_reference(student.id, exercise.number, text) if text else ""
        mark, latest = marks.of_explanation(reference)
        parts = automatic_points(exercise, graded.report)
        if exercise.explanation:
            parts["explanation"] = mark.scaled(exercise.explanation) if mark else None if text else 0
        attempt, off = (attempts[at], deadline.percent_off(hours[at])) if attempts else (None, 0)
        given = cells.get(exercise.column)
        return Line(exercise, attempt, graded, parts, given, reference, mark, None if mark else latest, off)

    def counting(place: int) -> Tally:
        lines = [line(exercise, place) for exercise in run.exercises]
        if not attempts:
            return Tally(student, arrival, None, lines, cells.get(TOTAL), None, None)
        own = deadline.hours_late(student.id, attempts[place].sent_at, attempts[place].marked_late)
        return Tally(student, arrival, attempts[place], lines, cells.get(TOTAL), hours[place], own)

    return max(map(counting, reversed(contenders(attempts, hours, deadline) or [0])), key=_promise)


def lateness(
    student: Student, attempts: Sequence[Attempt], deadline: Deadline, marks: Marks
) -> list[float | None]:
    """Each attempt's hours. Those that a person typed are for the last."""
    hours = [deadline.hours_late(student.id, attempt.sent_at, attempt.marked_late) for attempt in attempts]
    typed = marks.of_student(student.id).get(LATE)
    return [*hours[:-1], typed.points] if hours and typed else hours


def automatic_points(exercise: AssignedExercise, report: dict[str, Any]) -> dict[str, float | None]:
    parts = {"function": report["score"] and round(exercise.function * report["score"], 2)}
    if exercise.choice:
        status = (report["choice"] or {}).get("status")
        parts["choice"] = None if status == "recorded" else exercise.choice * (status == "right")
    return parts


def _promise(tallied: Tally) -> tuple[float, bool]:
    """The best attempt is the one that can still earn most, so another may take over as marks come in."""
    most = sum(line.most * (100 - (line.percent_off or 0)) for line in tallied.lines)
    return round(most), not tallied.pending


def _typed_cells(student: Student, arrival: Arrival, marks: Marks) -> dict[str, Mark]:
    """Version 1 noted no basis. If it saw no work from the student, then a 0 was given for none."""
    saw_no_work = all(attempt.digest for attempt in arrival.attempts)
    return {
        column: Mark(0, mark.out_of, basis={})
        if saw_no_work and mark.basis is None and mark.points == 0 and column != LATE
        else mark
        for column, mark in marks.of_student(student.id).items()
    }
