"""One look at wrong code: watch a failing case, follow its values, and try repairs."""

import contextlib
import re
from dataclasses import dataclass

from checker.authoring.cases import Case
from checker.authoring.exercise import Exercise
from checker.judge.examination import INDEX_LABELS, Examination, Marks
from checker.outcomes import Failure
from checker.tutor import evidence, pointers
from checker.tutor.bench import Bench, WorkerLost
from checker.tutor.code import Code
from checker.tutor.fits import Data
from checker.tutor.following import Following
from checker.tutor.pointers import Pointer
from checker.tutor.repairs import Repair, Search, Success, ranked_edits
from checker.tutor.right_answer import watch_solution
from checker.tutor.trace import Trace

CHANCE = re.compile(r"rand|rng|sample|shuffle|runif|_split\(", re.IGNORECASE)


@dataclass(frozen=True)
class Lesson:
    """What the tutor may know of an exercise."""

    exercise: Exercise
    cases: list[Case]  # Practice cases only, since their values are shown.
    hints: bool  # Will anyone ask for the last hint? If not, a repair is needed only to find the line.
    solution: str  # In Python, as a file that runs by itself. Without one, the tutor has less to go on.


class Inquiry:
    def __init__(self, code: Code, marks: Marks, lesson: Lesson, bench: Bench) -> None:
        self.code, self.marks, self.lesson, self.bench = code, marks, lesson, bench
        failing = [each.case.name for each in marks.failed_calls or marks.evidence or marks.problems]
        self.case = min((case for case in lesson.cases if case.name in failing), key=lambda case: case.size)
        self.following: Following | None = None
        self.repair: Repair | None = None
        self.pointer: Pointer | None = None
        self.pointer_from_values: Pointer | None = None

    def hold(self, work: int) -> None:
        """A repair that works is the best evidence. The values alone must do where none is found."""
        with contextlib.suppress(WorkerLost):
            self.following = self.follow()
            self.pointer = self.pointer_from_values = self.from_values()
            by_choice = not self.following or bool(
                self.following.choices.intersection(self.following.suspects)
            )
            search = Search(self.bench, self.lesson.cases, self.marks, self.case, by_choice)
            # A mistake that has a name and a line needs a repair only for the last hint.
            if self.pointer and self.marks.named:
                work //= 2 if self.lesson.hints else 14
            self.repair = search.first_repair(self.code, ranked_edits(self.code, self.following), work)
        if self.repair and self.repair.success > Success.PERHAPS:
            self.trust_repair()

    def trust_repair(self) -> None:
        assert self.repair
        self.pointer = pointers.at_edit(self.repair.edit, self.code, self.following, self.watch_repaired())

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
        right = watch_solution(self.lesson.solution, exercise, self.case)
        breaks_a_rule = any(problem.test and problem.case is self.case for problem in self.marks.problems)
        return Following(trace, data, attempt, right, key.free, breaks_a_rule)

    def from_values(self) -> Pointer | None:
        if not self.following:
            return None
        trace = self.following.trace
        if not self.following.attempt:
            cause = self.marks.failed_calls[0].cause
            places = cause.places if isinstance(cause, Failure) else ()
            return evidence.from_stop(trace, places[-1]) if places else None
        if self.marks.misconceptions == [INDEX_LABELS]:
            twin = self.bench.watch(self.code, self.case.with_default_index())[1]
            return evidence.from_index(trace, twin) if twin else None
        twin = self.bench.watch(self.code, self.case)[1] if CHANCE.search(self.code.text) else None
        return (evidence.from_chance(trace, twin) if twin else None) or evidence.from_values(self.following)

    def repaired(self) -> Code:
        assert self.repair
        return self.code.edited(self.repair.text)

    def watch_repaired(self) -> Trace | None:
        with contextlib.suppress(SyntaxError, WorkerLost):
            return self.bench.watch(self.repaired(), self.case)[1]
        return None
