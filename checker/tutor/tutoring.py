"""Put what the tutor finds into the report of a wrong answer. Its status, score and mistakes stay as they are."""

import contextlib
import dataclasses
import difflib
import os

from checker.judge.examination import Examination, Marks
from checker.report import Finding, FitMap, FitRow, Report
from checker.report import code as quote
from checker.runner.session import Session
from checker.tutor.bench import Bench, WorkerLost
from checker.tutor.code import Code
from checker.tutor.fits import Fit
from checker.tutor.inquiry import Inquiry, Lesson

# For trying repairs, in rough microseconds. It is counted and not timed, so a file always gets the same feedback.
FIRST_WORK, SECOND_WORK = 1_400_000, 500_000
MAX_MAPPED = 40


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
    report.fits = _fit_map(first)
    last = _what_is_left(first)
    if last and last.repair and last.repair.is_whole:
        report.repair = _as_hint(first, last.repair.text)
    if report.second and last and last is not first:
        # The first repair took one of the two mistakes away.
        is_first = report.mistakes[0] not in last.marks.mistake_ids
        basic, other = (first, last) if is_first else (last, first)
        if basic.pointer:
            report.finding, report.second = _pointed(report.finding, basic), _pointed(report.second, other)
            return
    lead = "One of the two mistakes shows here. " if report.second else ""
    report.finding = _pointed(report.finding, first, lead)
    if first.pointer and first.pointer.headline and not report.mistakes:
        report.slip = first.pointer.headline
        report.finding = _under_its_own_headline(report, first)


def _what_is_left(first: Inquiry) -> Inquiry | None:
    """Once a part has been put right, a second look finds the rest."""
    if not first.repair or first.repair.is_whole:
        return first
    with contextlib.suppress(WorkerLost, SyntaxError):
        lesson, code = first.lesson, first.repaired()
        marks = Examination(lesson.exercise, lesson.cases, first.bench.responder(code.text)).run()
        if not marks.passed and (not first.marks.named or marks.mistake_ids != first.marks.mistake_ids):
            second = Inquiry(code, marks, lesson, first.bench)
            second.hold(SECOND_WORK)
            return second
    return None


def _pointed(finding: Finding, inquiry: Inquiry, lead: str = "") -> Finding:
    if not (pointer := inquiry.pointer):
        return finding
    numbers = pointer.numbers
    if numbers and f'"{inquiry.case.name}"' not in finding.text:
        numbers = f'{numbers.removesuffix(".")} (on the case "{inquiry.case.name}").'
    said = lead + " ".join(filter(None, [pointer.sentence, numbers]))
    places = dict.fromkeys([*map(inquiry.code.place, pointer.nodes), *finding.places])
    return dataclasses.replace(finding, text=f"{finding.text}\n\n{said}".strip(), places=tuple(places))


def _under_its_own_headline(report: Report, inquiry: Inquiry) -> Finding:
    """Advice that was guessed from an error's words gives way to what a repair has shown."""
    assert inquiry.pointer
    finding, pointer = report.finding, inquiry.pointer
    keeps_advice = report.status == "error" and len(finding.places) < 2
    advice = finding.advice if keeps_advice and finding.advice else pointer.advice
    return dataclasses.replace(finding, headline=pointer.headline, advice=advice)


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
    return (
        f"With this change near {quote(first.code.place(first.repair.edit.node))}, your function passes. "
        "Take out what is marked `-`, and put in what is marked `+`.\n\n"
        + "\n".join(f"    {line}" for line in changes)
    )
