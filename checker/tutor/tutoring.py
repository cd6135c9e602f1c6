"""Watch one failing case, follow its values, try repairs, and put what is found into the report."""

import contextlib
import dataclasses
import difflib
import os
from collections.abc import Callable
from dataclasses import dataclass

from checker.authoring.cases import Attempt, Case
from checker.authoring.exercise import Exercise, Misconception
from checker.judge.examination import INDEX_LABELS, Marks
from checker.judge.key import Key
from checker.outcomes import Failure
from checker.report import Finding, FitMap, FitRow, Report
from checker.report import code as quote
from checker.runner.session import Session
from checker.tutor import pointers
from checker.tutor.bench import Bench, WorkerLost
from checker.tutor.code import Code
from checker.tutor.fits import Data
from checker.tutor.following import Following
from checker.tutor.pointers import Pointer
from checker.tutor.repairs import Repair, Search, ranked_edits
from checker.tutor.right_answer import watch_solution
from checker.tutor.trace import Trace

MAX_MAPPED = 40


@dataclass(frozen=True)
class Lesson:
    """What the tutor may know of an exercise."""

    exercise: Exercise
    cases: list[Case]  # Practice cases only, since their values are shown.
    solution: str  # In Python, as a file that runs by itself. Without one, the tutor has less to go on.
    named_by_repair: Callable[[str, str], Misconception | None] = lambda before, after: None


def explain(report: Report, marks: Marks, lesson: Lesson, session: Session) -> None:
    """Add a line, a sentence and a map of fits to the report of a wrong answer. The worker is spent afterwards."""
    source = session.job.source
    if any(failed_call.fatal for failed_call in marks.failed_calls):
        return
    try:
        if code := Code.of(lesson.exercise.function, source.cells, syntax_of(source.language)):
            _Tutorial(report, marks, lesson, Bench(session, lesson.exercise), code).give()
    except Exception:  # The verdict stands, and is of more use without a line than with a fault of ours.
        if os.environ.get("HELDOUT_DEBUG"):
            raise


def syntax_of(language):
    import importlib
    return importlib.import_module(f"{type(language).__module__}.syntax").SYNTAX


class _Tutorial:
    def __init__(self, report: Report, marks: Marks, lesson: Lesson, bench: Bench, code: Code) -> None:
        self.report, self.marks, self.lesson, self.bench, self.code = report, marks, lesson, bench, code
        self.key = Key(lesson.exercise, lesson.cases)
        failing = [each.case.name for each in marks.failed_calls or marks.evidence or marks.problems]
        self.case = min((case for case in lesson.cases if case.name in failing), key=lambda case: case.size)
        self.data = Data(self.case)
        self.following: Following | None = None

    def give(self) -> None:
        repair = pointer = None
        with contextlib.suppress(WorkerLost):
            self.following = self.follow()
            pointer = self.pointer_without_repair()
            search = Search(self.bench, self.lesson.cases, self.marks, self.case)
            if repair := search.first_repair(self.code, ranked_edits(self.code, self.following)):
                pointer = pointers.from_repair(repair, self.code, self.following, self.watch_repaired(repair))
        if self.following:
            self.report.fits = fit_map(self.following, self.case)
        if repair and repair.is_whole:
            self.report.repair = as_hint(repair, self.code)
        if pointer:
            self.point(pointer)

    def follow(self) -> Following | None:
        answer, trace = self.bench.watch(self.code, self.case)
        stops = any(failed_call.case.name == self.case.name for failed_call in self.marks.failed_calls)
        if trace is None or (answer is None and not stops):
            return None  # Being watched has changed what the code does.
        attempt = right = None
        if answer is not None:
            attempt = Attempt(self.case, answer, lambda _: NotImplemented, self.key.same)
            if self.key.judged:
                attempt.expected = self.key.answer(self.marks.convention or self.key.nearest_right([]), attempt)
        if self.key.judged and attempt:
            right = watch_solution(self.lesson.solution, self.lesson.exercise, self.case, self.data)
        return Following(trace, self.data, attempt, right, is_comparable=not self.key.free)

    def pointer_without_repair(self) -> Pointer | None:
        if not self.following:
            return None
        trace = self.following.trace
        if self.marks.misconception is INDEX_LABELS:
            frames = {name: frame.reset_index(drop=True) for name, frame in self.case.frames.items()}
            twin = self.bench.watch(self.code, self.case.but(**frames))[1]
            return pointers.from_twin(trace, twin, "index") if twin else None
        if not self.following.attempt:
            return None
        twin = self.bench.watch(self.code, self.case)[1]
        return (twin and pointers.from_twin(trace, twin, "chance")) or pointers.from_values(self.following)

    def watch_repaired(self, repair: Repair) -> Trace | None:
        with contextlib.suppress(SyntaxError, WorkerLost):
            return self.bench.watch(Code(repair.text, self.code.syntax, self.code.places), self.case)[1]
        return None

    def point(self, pointer: Pointer) -> None:
        report, finding = self.report, self.report.finding
        numbers = pointer.numbers
        if numbers and f'"{self.case.name}"' not in finding.text:
            numbers = f'{numbers[:-1]} (on the case "{self.case.name}").'
        text = "\n\n".join(filter(None, [finding.text, f"{pointer.sentence} {numbers}".strip()]))
        places = dict.fromkeys([*map(self.code.place, pointer.nodes), *finding.places])
        report.finding = dataclasses.replace(finding, text=text, places=tuple(places))
        report.debug = (pointer.kind, self.bench.calls, self.bench.spent)
        if not report.mistakes and pointer.headline:
            report.slip = pointer.headline
            report.finding = dataclasses.replace(
                report.finding, headline=pointer.headline, advice=pointer.advice
            )


def fit_map(following: Following, case: Case) -> FitMap | None:
    fits = [fit for fit in following.fits.values() if fit.rows]
    rows = [
        FitRow(
            following.trace.code.place(fit.event.node),
            "".join(".tpb"[(row in (fit.rows or ())) + 2 * (row in predicted)] for row in range(len(following.data))),
        )
        for fit in fits[:MAX_MAPPED]
        for predicted in [fit.predicted]
    ]
    return FitMap(case.name, tuple(rows), len(fits) - len(rows)) if rows else None


def as_hint(repair: Repair, code: Code) -> str:
    lines = difflib.unified_diff(code.text.split("\n"), repair.text.split("\n"), n=1, lineterm="")
    changes = [line.rstrip() for line in list(lines)[2:] if line[1:].strip() and not line.startswith("@@")]
    where = code.place(repair.edit.node)
    listing = "\n".join(f"    {line}" for line in changes)
    return f"With this change at {quote(where)}, your function passes. Take out the lines marked `-`, and put in those marked `+`.\n\n{listing}"
