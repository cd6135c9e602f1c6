"""One exercise of one student: which result stands, and what a person has typed over it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from checker.grading.marks import PENDING, Basis, Mark
from checker.grading.points import AssignedExercise, shown
from checker.grading.records import Attempt, Graded, Records, without_verdict
from checker.lms.student import Student
from checker.storage import digest

UNTOUCHED = "untouched"


@dataclass(frozen=True)
class Line:
    """One exercise of one student. A part that is None is pending."""

    exercise: AssignedExercise
    attempt: Attempt | None
    graded: Graded
    parts: dict[str, float | None]
    given: Mark | None  # In place of the parts.
    reference: str  # Of the explanation, if there is one to mark.
    mark: Mark | None
    earlier_mark: Mark | None
    percent_off: float | None

    @property
    def report(self) -> dict[str, Any]:
        return self.graded.report

    @cached_property
    def basis(self) -> Basis:
        report = self.report
        answers = (report["choice"] or {}).get("status"), (report["explanation"] or {}).get("text")
        outcome = digest(report["status"], report["score"], bool(self.graded.hold), answers)[:8]
        return Basis(
            self.attempt.digest[:8] if self.attempt else "", outcome if is_begun(self.graded) else UNTOUCHED
        )

    def has_changed_since(self, mark: Mark) -> bool:
        """Whether other work has come since the mark was typed, and fares otherwise."""
        if mark.basis is None:
            return False
        work, outcome = mark.basis.get(self.exercise.number, ("", UNTOUCHED))
        return work != self.basis.work and outcome != self.basis.outcome

    @property
    def sum_of_parts(self) -> float | None:
        known = [points for points in self.parts.values() if points is not None]
        is_whole = self.attempt and not self.graded.hold and len(known) == len(self.parts)
        return round(sum(known), 2) if is_whole else None

    @property
    def typed(self) -> float | None:
        return self.given.scaled(self.exercise.out_of) if self.given else None

    @property
    def is_outdated(self) -> bool:
        return bool(
            self.given and self.typed not in (None, self.sum_of_parts) and self.has_changed_since(self.given)
        )

    @property
    def points(self) -> float | None:
        return None if self.is_outdated else self.sum_of_parts if self.typed is None else self.typed

    @property
    def is_pending(self) -> bool:
        return bool(self.attempt) and self.points is None and self.exercise.out_of > 0

    @property
    def most(self) -> float:
        """What it comes to if all that is pending earns full marks."""
        if self.graded.hold:
            return self.exercise.out_of
        return sum(getattr(self.exercise, part) if got is None else got for part, got in self.parts.items())

    @property
    def comments(self) -> list[str]:
        return [mark.comment for mark in (self.mark, self.given) if mark and mark.comment]

    @property
    def cell(self) -> str:
        return PENDING if self.is_pending else shown(self.points)


def standing_result(
    student: Student, exercise: AssignedExercise, attempts: Sequence[Attempt], records: Records
) -> tuple[int, Graded]:
    """The last attempt's result and place. Work that it only leaves out stands as it was sent before."""
    number, title, last = exercise.number, exercise.title, len(attempts) - 1
    if not attempts:
        return last, without_verdict(number, title, "No code was submitted")
    if attempts[last].fault:
        return last, without_verdict(
            number, title, "The submission cannot be graded", attempts[last].fault, held=True
        )
    untouched = None
    for at, attempt in reversed(list(enumerate(attempts))):
        if not (graded := records.graded(student.id, attempt, number)):
            continue
        if not untouched and is_begun(graded):
            return at, graded
        if untouched and is_begun(graded):
            newer = attempts[untouched[0]]
            is_left_out = (
                attempt.download != newer.download
                if graded.hold
                else graded.report["file"] not in newer.names or not untouched[1].report["file"]
            )
            return (at, graded) if is_left_out else untouched
        untouched = untouched or (at, graded)
    advice = "Grade the download that holds it again."
    return untouched or (last, without_verdict(number, title, "The work is not at hand", advice, held=True))


def is_begun(graded: Graded) -> bool:
    report = graded.report
    has_words = (report["choice"] or {}).get("letter") or (report["explanation"] or {}).get("text")
    return bool(report["status"] != "not_started" or graded.hold or has_words)
