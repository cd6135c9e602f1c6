"""Put what the tutor finds into the report of a wrong answer. Its status, score and mistakes stay as they are."""

import contextlib
import difflib
import os

from checker.judge.examination import Examination, Marks
from checker.report import FitMap, FitRow, Report
from checker.report import code as quote
from checker.runner.session import Session
from checker.tutor.bench import Bench, WorkerLost
from checker.tutor.code import Code
from checker.tutor.findings import pointed
from checker.tutor.fits import Fit
from checker.tutor.inquiry import Inquiry, Lesson

# For trying repairs, in rough microseconds. It is counted and not timed, so a file always gets the same feedback.
FIRST_WORK, SECOND_WORK = 2_200_000, 800_000
MAX_MAPPED = 40
ONE_OF_TWO = "One of your two mistakes shows here."


def explain(report: Report, marks: Marks, lesson: Lesson, session: Session) -> None:
    """The worker is of no use afterwards."""
    source = session.job.source
    if any(failed_call.fatal for failed_call in marks.failed_calls):
        return
    try:
        if code := Code.of(lesson.exercise.function, source.cells, source.language.syntax):
            _explain(report, Inquiry(code, marks, lesson, Bench(session, lesson.exercise)))
    except Exception:  # The verdict stands, and is of more use without a line than with a fault of ours.
        if os.environ.get("HELDOUT_DEBUG"):
            raise


def _explain(report: Report, first: Inquiry) -> None:
    first.hold(FIRST_WORK)
    second = _second_look(first) if first.lesson.hints or report.second else None
    report.fits = _fit_map(first)
    if (repair := (second or first).repair) and repair.is_whole:
        report.repair = _as_hint(first, repair.text)
    named = first.marks.misconceptions
    if not report.second:
        report.finding = pointed(report.finding, next(iter(named), None), first.pointer, first)
        report.slip = first.pointer.headline if first.pointer and not named else ""
        return
    if second:  # The first repair took one of the two mistakes away.
        basic, other = (second, first) if named[0] in second.marks.named else (first, second)
        pointers = basic.pointer, other.pointer
    else:
        basic = other = first
        pointers = first.pointer_for(named[0], named[1]), first.pointer_for(named[1], named[0])
    if pointers[0]:
        report.finding = pointed(report.finding, named[0], pointers[0], basic)
        report.second = pointed(report.second, named[1], pointers[1], other) if pointers[1] else report.second
    else:
        lead = ONE_OF_TWO if first.pointer and first.pointer.nodes else ""
        report.finding = pointed(report.finding, named[0], first.pointer, first, lead)


def _second_look(first: Inquiry) -> Inquiry | None:
    """Once a part has been put right, look for the rest."""
    if not first.repair or first.repair.is_whole:
        return None
    with contextlib.suppress(WorkerLost, SyntaxError):
        lesson, code, named = first.lesson, first.repaired(), set(first.marks.mistake_ids)
        marks = Examination(lesson.exercise, lesson.cases, first.bench.responder(code.text)).run()
        leaves_one = set(marks.mistake_ids) < named and marks.named and not marks.unexplained
        if marks.passed or (len(named) > 1 and not leaves_one):
            first.pointer = first.pointer_from_values
            return None
        second = Inquiry(code, marks, lesson, first.bench)
        second.hold(SECOND_WORK)
        is_borne_out = leaves_one or (second.repair and second.repair.is_whole)
        if is_borne_out and first.pointer is first.pointer_from_values:
            first.trust_repair()
        return second
    return None


def _fit_map(inquiry: Inquiry) -> FitMap | None:
    if not (following := inquiry.following):
        return None

    def row_of(fit: Fit) -> FitRow:
        trained, predicted = fit.rows or frozenset(), fit.predicted
        marks = (".tpb"[(row in trained) + 2 * (row in predicted)] for row in range(len(following.data)))
        return FitRow(inquiry.code.place(fit.event.node), "".join(marks))

    fits = [fit for fit in following.fits.values() if fit.rows]
    rows = tuple(map(row_of, fits[:MAX_MAPPED]))
    return FitMap(inquiry.case.name, rows, len(fits) - len(rows)) if rows else None


def _as_hint(first: Inquiry, repaired: str) -> str:
    assert first.repair
    lines = list(difflib.unified_diff(first.code.text.split("\n"), repaired.split("\n"), n=1, lineterm=""))
    changes = [line.rstrip() for line in lines[2:] if line[1:].strip() and not line.startswith("@@")]
    changes[:0] = [f"+{line}" for line in first.bench.imports_for(repaired)]
    return (
        f"With this change near {quote(first.code.place(first.repair.edit.node))}, your function passes. "
        "Take out what is marked `-`, and put in what is marked `+`.\n\n"
        + "\n".join(f"    {line}" for line in changes)
    )
