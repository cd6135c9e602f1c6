"""What goes back to each student."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from checker.grading.lines import Line
from checker.grading.marks import load_marks
from checker.grading.notes import late_penalty
from checker.grading.points import shown
from checker.grading.records import Records
from checker.grading.tally import Tally, tally_class
from checker.grading.writeup import PAGES
from checker.lms.student import Student


@dataclass(frozen=True)
class Returned:
    """`total` is None if marks are pending or nothing was graded. `source` is the LMS's name for the upload."""

    student: Student
    total: float | None
    out_of: float
    pending: bool
    feedback: str
    page: Path
    source: str


def returned(results: Path) -> list[Returned]:
    """As of the last write-up, so call `take_in_marks` first."""
    records = Records(results)
    return [
        Returned(
            tallied.student,
            tallied.total,
            tallied.out_of,
            bool(tallied.pending),
            "\n".join(_feedback(tallied)),
            results / PAGES / tallied.file,
            tallied.arrival.source,
        )
        for tallied in tally_class(records.finished_run(), records, load_marks(records))
    ]


def _feedback(tallied: Tally) -> Iterator[str]:
    for line in tallied.lines:
        if line.attempt or line.points is not None:
            points = (
                "pending" if line.points is None else f"{shown(line.points)} of {shown(line.exercise.out_of)}"
            )
            yield " ".join([f"Exercise {line.exercise.number}: {points}.", *_remarks(line), *line.comments])
    if not tallied.attempt:
        yield "No code was submitted."
    yield from filter(None, [late_penalty(tallied), tallied.given and tallied.given.comment])
    if tallied.total is not None:
        yield f"Total: {shown(tallied.total)} of {shown(tallied.out_of)}."


def _remarks(line: Line) -> Iterator[str]:
    if not line.graded.hold and line.typed is None:
        yield f"{line.report['finding']['headline'].replace('`', '').rstrip('.')}."
        if (line.report["choice"] or {}).get("status") == "wrong" and line.exercise.choice:
            yield "ANSWER is not the right option."
