"""Put what the tutor finds into the report of a wrong answer. Its status, score and mistakes stay as they are."""

import contextlib
import dataclasses
import difflib
import os
import re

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
    second = _second_look(first) if first.lesson.hints or report.second else None
    report.fits = _fit_map(first)
    if (repair := (second or first).repair) and repair.is_whole:
        report.repair = _as_hint(first, repair.text)
    if report.second and second:
        # The first repair took one of the two mistakes away.
        basic, other = (second, first) if report.mistakes[0] in second.marks.mistake_ids else (first, second)
        if basic.pointer:
            report.finding, report.second = _pointed(report.finding, basic), _pointed(report.second, other)
            return
    if first.pointer and first.pointer.headline and not report.mistakes:
        report.slip = first.pointer.headline
        report.finding = _under_its_own_headline(report, first)
    report.finding = _pointed(
        report.finding, first, "One of the two mistakes shows here. " * bool(report.second)
    )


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
        if first.pointer is first.pointer_from_values and (
            leaves_one or (second.repair and second.repair.is_whole)
        ):
            first.trust_repair()
        return second
    return None


def _pointed(finding: Finding, inquiry: Inquiry, lead: str = "") -> Finding:
    code = inquiry.code
    advice = _news_only(finding.advice, code)
    unused = [f"Your function never uses {quote(node.name)}." for node in code.unused_parameters[:1]]
    if inquiry.marks.failed_calls:
        unused = []
    if not (pointer := inquiry.pointer):
        return dataclasses.replace(finding, text="\n\n".join([finding.text, *unused]).strip(), advice=advice)
    numbers = pointer.numbers
    if numbers and f'"{inquiry.case.name}"' not in finding.text:
        numbers = f'{numbers.removesuffix(".")} (on the case "{inquiry.case.name}").'
    places = tuple(dict.fromkeys([*map(code.place, pointer.nodes), *finding.places]))
    why = (
        f"That is why line {finding.places[0].line} stops." if places[:1] != finding.places[:1] != () else ""
    )
    said = lead + " ".join(filter(None, [pointer.sentence, numbers, why, *unused]))
    rest = (
        finding.text.replace(inquiry.marks.clue, "")
        if inquiry.marks.clue and inquiry.repair
        else finding.text
    )
    text = f"{said}\n\n{rest}".strip()
    return dataclasses.replace(finding, text=text, places=places, advice=advice or pointer.advice)


def _news_only(advice: str, code: Code) -> str:
    """Leave out the sentences that only tell them to write what they have written."""

    def squeezed(text: str) -> str:
        return re.sub(r"\s", "", text).replace("'", '"')

    def is_old(sentence: str) -> bool:
        samples = [sample for sample in re.findall(r"`([^`]+)`", sentence) if re.search(r"\w[.(\[]", sample)]
        is_warning = re.search(r"\b(not|never|instead of|in place of)\b", sentence, re.IGNORECASE)
        return bool(samples) and not is_warning and all(squeezed(sample) in written for sample in samples)

    written, sentences = squeezed(code.text), re.split(r"(?<=[\w`)]\.)\s+(?=[A-Z`])", advice)
    return (
        "" if sentences and is_old(sentences[0]) else " ".join(part for part in sentences if not is_old(part))
    )


def _under_its_own_headline(report: Report, inquiry: Inquiry) -> Finding:
    """Advice that was guessed from an error's words gives way where the fault is on another line."""
    assert inquiry.pointer
    finding, pointer = report.finding, inquiry.pointer
    keeps_advice = finding.places[:1] == (inquiry.code.place(pointer.nodes[0]),)
    return dataclasses.replace(finding, headline=pointer.headline, advice=finding.advice * keeps_advice)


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
