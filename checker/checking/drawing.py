"""Draw an exercise's cases from a seed, again if need be, until they tell every mistake apart."""

import contextlib
import dataclasses
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from checker.authoring.cases import Answer, Attempt, Case, Frame, Redraw, require
from checker.authoring.exercise import Exercise, Form, Option
from checker.errors import InputError
from checker.judge.examination import Examination, Marks
from checker.judge.key import Key
from checker.packs.pack import Task
from checker.report import NotJudged

MAX_DRAWS = 25
PASSES = "no mistake at all"
WIDE_MARGIN = 5  # Times the tolerance.


@dataclass(frozen=True)
class CaseSet:
    """An exercise with its cases drawn."""

    task: Task
    exercise: Exercise
    cases: list[Case]
    seed: int | None = None
    redraws: int = 0
    loadable: bool = True  # May feedback tell the student how to load these cases?

    def with_data(self, datasets: Mapping[str, Frame]) -> "CaseSet":
        """The same cases with the first made from a student's own data. That may raise Redraw."""
        example = self.exercise.worked_example
        if not example or example.dataset not in datasets:
            return self
        return dataclasses.replace(
            self, cases=[example.make(datasets[example.dataset].copy()), *self.cases[1:]]
        )

    def with_options(self, options: Sequence[Option]) -> "CaseSet":
        return dataclasses.replace(self, exercise=self.exercise.with_options(options))

    @cached_property
    def key(self) -> Key:
        return Key(self.exercise, self.cases)

    @cached_property
    def model_attempt(self) -> Attempt:
        """A right answer to the first case."""
        attempt = self.attempt_at(self.cases[0])
        attempt.expected = attempt.answer
        return attempt

    def attempt_at(self, case: Case) -> Attempt:
        return Examination(self.exercise, self.cases, self.responder(self.exercise.right_forms[0])).attempt(
            case
        )

    def responder(self, form: Form) -> Callable[[Case], Answer]:
        return self.key.responder(form)

    def examine(self, form: Form, slack: float = 1) -> Marks:
        return Examination(self.exercise, self.cases, self.responder(form), slack).run()

    def verify(self) -> None:
        """Raise Redraw unless the lesson holds and each wrong answer gets its own diagnosis, with room to spare."""
        named = {
            form: mistake.misconception.id for mistake in self.exercise.mistakes for form in mistake.forms
        }
        self._require({**dict.fromkeys(self.exercise.other_wrong), **named})

    def verify_beside(self, standard: "CaseSet") -> None:
        """Raise Redraw unless a student's own first case shows all that the standard one does."""
        dataclasses.replace(self, cases=self.cases[:1])._require(standard._shown_by_first_case)

    @cached_property
    def _shown_by_first_case(self) -> dict[Form, str | None]:
        alone = dataclasses.replace(self, cases=self.cases[:1])
        names = {mistake.forms[0]: mistake.misconception.id for mistake in self.exercise.mistakes}
        return {form: name for form, name in names.items() if alone._diagnosis(form) == name}

    def _diagnosis(self, form: Form) -> str | None:
        marks = self.examine(form, WIDE_MARGIN)
        return PASSES if marks.passed else " and ".join(marks.mistake_ids) or None

    def _require(self, diagnoses: dict[Form, str | None]) -> None:
        for form in self.exercise.right_forms:
            marks = self.examine(form)
            require(marks.passed, f"{form} passes")
            if self.exercise.describe_lesson:
                with contextlib.suppress(NotJudged):
                    self.exercise.describe_lesson(marks.attempts[0])
        for form, name in diagnoses.items():
            found = self._diagnosis(form)
            require(found != PASSES, f"{form} fails")
            require(found == name, f"{form} is diagnosed as {name}, not as {found}")


def draw_case_set(task: Task, seed: int | None = None) -> CaseSet:
    """The practice cases, which the audit has verified, or the verified cases of another seed."""
    exercise = task.load()
    refusal = ""
    for redraws in range(MAX_DRAWS):
        try:
            cases = draw_cases(task, exercise, exercise.practice_seed if seed is None else seed, redraws)
            case_set = CaseSet(task, exercise, cases, seed, redraws)
            if seed is not None:
                case_set.verify()
        except Redraw as redraw:
            refusal = str(redraw)
        except Exception as error:
            raise task.blame(error) from error
        else:
            return case_set
    raise InputError(
        f"{task.path}: none of {MAX_DRAWS} draws of the cases is sound. The last broke this: {refusal}."
    )


def draw_cases(task: Task, exercise: Exercise, seed: int, redraws: int = 0) -> list[Case]:
    """As the exercise draws them, unverified."""
    assert exercise.draw_cases
    digest = hashlib.sha256(f"{task.number} {seed} {redraws}".encode()).digest()
    example = exercise.worked_example
    cases = [example.make(example.default())] if example else []
    cases += exercise.draw_cases(int.from_bytes(digest[:4]) >> 1)
    if not cases or len({case.name for case in cases}) < len(cases):
        raise ValueError("there must be at least one case, and each needs a name of its own")
    for case in cases:
        if set(case.arguments) != set(exercise.parameters):
            raise ValueError(f"the case {case.name!r} should give exactly {', '.join(exercise.parameters)}")
    return cases
