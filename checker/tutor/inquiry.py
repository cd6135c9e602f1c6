"""One look at wrong code: watch a failing case, follow its values, and try repairs."""

import contextlib
from dataclasses import dataclass

from checker.authoring.cases import Case
from checker.authoring.exercise import Exercise
from checker.judge.examination import INDEX_LABELS, Examination, Marks
from checker.tutor import evidence, pointers
from checker.tutor.bench import Bench, WorkerLost
from checker.tutor.code import Code
from checker.tutor.fits import Data
from checker.tutor.following import Following
from checker.tutor.pointers import Pointer
from checker.tutor.repairs import Repair, Search, Success, ranked_edits
from checker.tutor.right_answer import watch_solution
from checker.tutor.trace import Trace


@dataclass(frozen=True)
class Lesson:
    """What the tutor may know of an exercise."""

    exercise: Exercise
    cases: list[Case]  # Practice cases only, since their values are shown.
    solution: str  # In Python, as a file that runs by itself. Without one, the tutor has less to go on.


class Inquiry:
    def __init__(self, code: Code, marks: Marks, lesson: Lesson, bench: Bench) -> None:
        self.code, self.marks, self.lesson, self.bench = code, marks, lesson, bench
        failing = [each.case.name for each in marks.failed_calls or marks.evidence or marks.problems]
        self.case = min((case for case in lesson.cases if case.name in failing), key=lambda case: case.size)
        self.following: Following | None = None
        self.repair: Repair | None = None
        self.pointer: Pointer | None = None

    def hold(self, work: int) -> None:
        """A repair that works is the best evidence. The values alone must do where none is found."""
        with contextlib.suppress(WorkerLost):
            self.following = self.follow()
            self.pointer = self.from_values()
            search = Search(self.bench, self.lesson.cases, self.marks, self.case)
            self.repair = search.first_repair(self.code, ranked_edits(self.code, self.following), work)
        if self.repair and self.repair.success > Success.PERHAPS:
            self.pointer = pointers.from_repair(self.repair, self.code, self.following, self.watch_repaired())

    def follow(self) -> Following | None:
        exercise, data = self.lesson.exercise, Data(self.case)
        answer, trace = self.bench.watch(self.code, self.case)
        stops = any(failed_call.case.name == self.case.name for failed_call in self.marks.failed_calls)
        if trace is None or (answer is None and not stops):
            return None  # It is too long to watch, or being watched has changed what it does.
        if answer is None:
            return Following(trace, data, None, None, [], breaks_a_rule=False)
        examination = Examination(exercise, self.lesson.cases, lambda _: answer)
        key, attempt = examination.key, examination.attempt(self.case)
        if key.judged:
            attempt.expected = key.answer(self.marks.convention or key.nearest_right([attempt]), attempt)
        right = watch_solution(self.lesson.solution, exercise, self.case, data)
        breaks_a_rule = any(problem.test and problem.case is self.case for problem in self.marks.problems)
        return Following(trace, data, attempt, right, key.free, breaks_a_rule)

    def from_values(self) -> Pointer | None:
        if not self.following or not self.following.attempt:
            return None
        trace = self.following.trace
        if self.marks.misconceptions == [INDEX_LABELS]:
            twin = self.bench.watch(self.code, self.case.with_default_index())[1]
            return evidence.from_index(trace, twin) if twin else None
        twin = self.bench.watch(self.code, self.case)[1]
        return (evidence.from_chance(trace, twin) if twin else None) or evidence.from_values(self.following)

    def repaired(self) -> Code:
        assert self.repair
        return self.code.edited(self.repair.text)

    def watch_repaired(self) -> Trace | None:
        with contextlib.suppress(SyntaxError, WorkerLost):
            return self.bench.watch(self.repaired(), self.case)[1]
        return None
