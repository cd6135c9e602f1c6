"""What there is to mark, one question at a time, and where each mark goes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from checker.grading.lines import Line
from checker.grading.marks import LATE, TOTAL, Basis, Mark, Marks
from checker.grading.notes import doubt_on, doubts_on_total
from checker.grading.tally import Tally
from checker.storage import digest

CASES = "Pending cases"


@dataclass(frozen=True)
class Question:
    """An explanation to mark or, with a `column` of the grades, a case for a person to settle."""

    tally: Tally
    line: Line | None
    column: str = ""

    @property
    def key(self) -> str:
        """It names nobody, and it changes with the work, so that a stale page marks nothing else."""
        if self.line and not self.column:
            return self.line.reference
        return digest(self.tally.student.id, self.column, self.basis)[:16]

    @property
    def group(self) -> str:
        exercise = self.line.exercise if self.line and not self.column else None
        return f"{exercise.number}. {exercise.title}" if exercise else CASES

    @property
    def basis(self) -> dict[int, Basis]:
        return {line.exercise.number: line.basis for line in ([self.line] if self.line else self.tally.lines)}

    @property
    def out_of(self) -> float:
        """Hours have none."""
        if self.line:
            return self.line.exercise.out_of if self.column else self.line.exercise.explanation
        return 0 if self.column == LATE else self.tally.out_of

    @property
    def rubric(self) -> list[str]:
        return self.line.report["explanation"]["rubric"] if self.line and not self.column else []

    @property
    def doubt(self) -> str:
        if self.line:
            return doubt_on(self.line) or self.line.graded.hold
        return " ".join(doubts_on_total(self.tally))

    def mark(self, marks: Marks) -> Mark | None:
        if not self.column:
            return marks.of_explanation(self.key)[0]
        mark = marks.of_student(self.tally.student.id).get(self.column)
        is_outdated = (self.line or self.tally).is_outdated and self.column != LATE
        return None if mark and is_outdated and mark.basis != self.basis else mark

    def is_marked(self, marks: Marks) -> bool:
        return (mark := self.mark(marks)) is not None and mark.points is not None

    def give(self, marks: Marks, points: float | None, comment: str, ticks: tuple[int, ...]) -> None:
        if not self.column:
            marks.mark_explanation(self.key, Mark(points, self.out_of, comment, ticks))
        else:
            mark = Mark(points, self.out_of, comment, basis=self.basis)
            marks.type_over(
                self.tally.student.id, self.column, mark if points is not None or comment else None
            )

    def without_names(self, text: str) -> str:
        student = self.tally.student
        names = {
            student.id,
            student.username,
            student.number,
            student.email,
            *re.findall(r"\w{3,}", student.name),
        }
        pattern = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
        return re.sub(rf"(?i)(?<![^\W_])(?<!\d\.)(?:{pattern})(?![^\W_]|\.\d)", "[name]", text)


def questions_on(tallied: Tally) -> Iterator[Question]:
    for line in tallied.lines:
        if (line.graded.hold or line.is_outdated) and line.exercise.out_of:
            yield Question(tallied, line, line.exercise.column)
        elif line.reference:
            yield Question(tallied, line)
    if tallied.is_outdated:
        yield Question(tallied, None, TOTAL)
    elif tallied.awaits_hours and tallied.pending:
        yield Question(tallied, None, LATE)
