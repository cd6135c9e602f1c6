"""One look at wrong code: watch a failing case, follow its values, and try repairs."""

import contextlib
import itertools
import re
from dataclasses import dataclass
from pathlib import Path

from checker.authoring.cases import Attempt, Case
from checker.authoring.exercise import Exercise, Misconception
from checker.judge.examination import INDEX_LABELS, Examination, Marks
from checker.judge.key import Key
from checker.outcomes import Failure
from checker.report import code as quote
from checker.tutor import evidence, fit_evidence, pointers, run_evidence
from checker.tutor.bench import Bench, WorkerLost
from checker.tutor.code import Code
from checker.tutor.fits import Data
from checker.tutor.following import Following
from checker.tutor.pointers import Pointer
from checker.tutor.repairs import Repair, Search, Success
from checker.tutor.right_answer import watch_solution
from checker.tutor.suspicion import ranked_edits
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
            by_choice = not self.following or self.following.has_choices
            search = Search(self.bench, self.lesson.cases, self.marks, self.case, by_choice)
            # A mistake that has a name and a line needs a repair only for the last hint.
            if self.pointer and self.marks.named:
                work //= 2 if self.lesson.hints else 20
            self.repair = search.first_repair(self.code, ranked_edits(self.code, self.following), work)
        if self.repair and self.repair.success > Success.PERHAPS:
            self.trust_repair()

    def trust_repair(self) -> None:
        assert self.repair
        self.pointer = pointers.at_repair(self.repair, self.code, self.following, self.watch_repaired())

    def follow(self) -> Following | None:
        exercise, data = self.lesson.exercise, Data(self.case)
        answer, trace = self.bench.watch(self.code, self.case)
        stops = any(failed_call.case.name == self.case.name for failed_call in self.marks.failed_calls)
        if trace is None or (answer is None and not stops):
            return None  # It is too long to watch, or being watched has changed what it does.
        key, right = (
            Key(exercise, self.lesson.cases),
            watch_solution(self.lesson.solution, exercise, self.case),
        )
        if answer is None:
            return Following(trace, data, None, right, key.free, breaks_a_rule=False)
        attempt = Examination(exercise, self.lesson.cases, lambda _: answer).attempt(self.case)
        if key.judged:
            attempt.expected = key.answer(self.marks.convention or key.nearest_right([attempt]), attempt)
        breaks_a_rule = any(problem.test and problem.case is self.case for problem in self.marks.problems)
        return Following(trace, data, attempt, right, key.free, breaks_a_rule)

    def from_values(self) -> Pointer | None:
        if not self.following:
            return None
        trace = self.following.trace
        if pointer := run_evidence.missing_column(trace):
            return pointer
        if not self.following.attempt:
            cause = self.marks.failed_calls[0].cause
            places = cause.places if isinstance(cause, Failure) else ()
            emptied = run_evidence.from_stop(trace, places[-1]) if places else None
            return emptied or fit_evidence.before_a_stop(self.following)
        if self.marks.misconceptions == [INDEX_LABELS]:
            twin = self.bench.watch(self.code, self.case.with_default_index())[1]
            return run_evidence.from_index(trace, twin) if twin else None
        twin = self.bench.watch(self.code, self.case)[1] if CHANCE.search(self.code.text) else None
        by_chance = run_evidence.from_chance(trace, twin) if twin else None
        return by_chance or self.from_another_file(self.following) or evidence.from_values(self.following)

    def from_another_file(self, following: Following) -> Pointer | None:
        """A helper in a file beside this one is not watched, so no line here can be blamed for what it gives."""
        source = self.bench.session.job.source
        used = {
            part.name for event in following.suspects for part in event.node.children if part.kind == "name"
        }
        unknown = sorted(used - self.code.functions - {name for _, name in self.code.bound.values()})
        cells = (cell for cells in source.job_fields["helpers"].values() for cell in cells)
        for (file, text), name in itertools.product(cells, unknown):
            if re.search(source.language.definition_pattern(name), text):
                said = f"{quote(name)} comes from {quote(Path(file).name)}, where the fault may lie."
                return Pointer((), "", f"{said} Check that first.")
        return None

    def pointer_for(self, mistake: Misconception, other: Misconception) -> Pointer | None:
        """From the values of a field that this mistake spoils. Of two on one field, the first shows first."""
        if not self.following or not self.following.attempt or self.following.own_choices:
            return None
        if self.from_another_file(self.following):
            return None
        own, others = (self.fields_spoiled_by(each, self.following.attempt) for each in (mistake, other))
        fields = own - others or (own if mistake is self.marks.misconceptions[0] and mistake.deep else set())
        narrowed = self.following.of_fields(fields)
        return evidence.from_values(narrowed) if narrowed.wrong_cells else None

    def fields_spoiled_by(self, misconception: Misconception, attempt: Attempt) -> set[str]:
        key = Key(self.lesson.exercise, self.lesson.cases)
        mistakes = (each for each in key.exercise.mistakes if each.misconception is misconception)
        right = self.marks.convention or key.nearest_right([attempt])
        forms = (form for mistake in mistakes for form in mistake.forms if form.in_step_with(right))
        answers = (key.answer(form, attempt) for form in forms)
        judged = ((field, answer[field]) for answer in answers for field in answer if field in key.judged)
        return {field for field, value in judged if not key.same(field, value, attempt.expected[field])}

    def repaired(self) -> Code:
        assert self.repair
        return self.code.edited(self.repair.text)

    def watch_repaired(self) -> Trace | None:
        with contextlib.suppress(SyntaxError, WorkerLost):
            return self.bench.watch(self.repaired(), self.case)[1]
        return None
