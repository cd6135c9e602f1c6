"""Run a function on the cases, mark what it returns, and name its mistake if it has one."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field

from checker.authoring.cases import Answer, Attempt, Case
from checker.authoring.exercise import Exercise, Form, Misconception, Mistake, Test
from checker.judge.key import Key
from checker.outcomes import Failure

ANY_INDEX = "Works whatever the rows' index"
INDEX_LABELS = Misconception(
    "index-labels",
    """Positions and index labels are mixed up

    Your function is right when the rows are labelled 0, 1, 2, ... and goes wrong on the same rows with other
    labels, such as a table has after it is filtered or shuffled. `.loc`, `series[...]`, `sort_index` and
    assigning a Series all go by label; `.iloc`, lists and NumPy arrays go by position.

    Keep to one of the two. Boolean masks such as `data[fold != j]` and NumPy arrays work with any index.
    """,
)
NO_RETURN = Misconception(
    "no-return",
    """Your function returns nothing

    It ran to its end and gave back `None`. The checker sees only what a function returns, not what it prints.

    End the function with `return` and the result, indented once, so that it is outside any loop or `if`.
    """,
)


class FailedCall(Exception):
    """A call gave nothing that can be marked: it failed, or its result is of the wrong kind."""

    def __init__(self, case: Case, cause: Failure | str, misconception: Misconception | None = None) -> None:
        self.case, self.cause, self.misconception = case, cause, misconception

    @property
    def fatal(self) -> bool:
        return isinstance(self.cause, Failure) and self.cause.fatal


@dataclass(frozen=True)
class Problem:
    case: Case
    message: str
    test: Test | None = None


@dataclass
class Marks:
    attempts: list[Attempt] = field(default_factory=list)
    failed_calls: list[FailedCall] = field(default_factory=list)
    checks: dict[str, list[Problem]] = field(default_factory=dict)
    convention: Form | None = None
    misconception: Misconception | None = None
    evidence: list[Problem] = field(default_factory=list)  # What the finding is about.
    clue: str | None = None

    @property
    def problems(self) -> list[Problem]:
        return [problem for problems in self.checks.values() for problem in problems]

    @property
    def passed(self) -> bool:
        return not self.failed_calls and not self.problems


class Examination:
    """`respond` answers a case or raises FailedCall. It stands for a student's worker or, in an audit, a form."""

    def __init__(
        self, exercise: Exercise, cases: list[Case], respond: Callable[[Case], Answer], slack: float = 1
    ):
        self.exercise, self.cases, self.respond = exercise, cases, respond
        self.key = Key(exercise, cases, slack)

    def attempt(self, case: Case) -> Attempt:
        return Attempt(case, self.respond(case), self.attempt, self.key.same)

    def run(self) -> Marks:
        marks = self.mark(self.cases)
        if marks.passed or any(failed_call.fatal for failed_call in marks.failed_calls):
            return marks
        if relabelled := self.passes_with_default_index(marks):
            marks.misconception = INDEX_LABELS
            marks.evidence = marks.problems
            problems = marks.problems or [Problem(failed_call.case, "") for failed_call in marks.failed_calls]
            marks.checks = relabelled.checks | {ANY_INDEX: problems}
        elif marks.failed_calls:
            marks.misconception = marks.failed_calls[0].misconception
        else:
            self.diagnose(marks)
        return marks

    def mark(self, cases: list[Case], earlier: list[Attempt] | None = None) -> Marks:
        marks = Marks(attempts=earlier or [])
        for case in cases:
            try:
                marks.attempts.append(self.attempt(case))
            except FailedCall as failed_call:
                marks.failed_calls.append(failed_call)
                if failed_call.fatal:
                    return Marks(failed_calls=[failed_call])
        marks.convention = self.key.nearest_right(marks.attempts)
        try:
            self.test_properties(marks)
        except FailedCall as failed_call:
            marks.failed_calls.insert(0 if failed_call.fatal else len(marks.failed_calls), failed_call)
        return marks

    def test_properties(self, marks: Marks) -> None:
        assert marks.convention
        name_of = self.key.check_name
        marks.checks = {check.name: [] for check in self.exercise.properties}
        marks.checks |= {name_of(name): [] for name in self.key.judged}
        for attempt in marks.attempts if self.key.judged else []:
            attempt.expected = self.key.answer(marks.convention, attempt)
            for name in self.key.wrong_fields(marks.convention, attempt):
                marks.checks[name_of(name)].append(Problem(attempt.case, self.key.difference(name, attempt)))
        for check in self.exercise.properties:
            for attempt in marks.attempts:
                if check.on in (None, attempt.case.name) and (message := check.test(attempt)):
                    marks.checks[check.name].append(Problem(attempt.case, message, check.test))

    def passes_with_default_index(self, marks: Marks) -> Marks | None:
        failing = {item.case.name for item in marks.problems} | {
            item.case.name for item in marks.failed_calls
        }
        if any(case.has_default_index for case in self.cases if case.name in failing):
            return None
        relabelled = [
            case.but(**{name: frame.reset_index(drop=True) for name, frame in case.frames.items()})
            for case in self.cases
            if case.name in failing
        ]
        retried = self.mark(
            relabelled, [attempt for attempt in marks.attempts if attempt.case.name not in failing]
        )
        return retried if retried.passed else None

    def diagnose(self, marks: Marks) -> None:
        # With no name to go on, the smallest case is the easiest to debug, and the quickest to try clues on.
        marks.evidence = sorted(marks.problems, key=lambda problem: problem.case.size)
        # The verdict is settled. A further call that goes wrong only costs the student its name.
        with contextlib.suppress(FailedCall):
            for mistake in self.exercise.mistakes:
                if evidence := self.evidence_of(mistake, marks):
                    marks.misconception, marks.evidence = mistake.misconception, evidence
                    return
            first = next(attempt for attempt in marks.attempts if attempt.case is marks.evidence[0].case)
            marks.clue = next(filter(None, (clue(first) for clue in self.exercise.clues)), None)

    def evidence_of(self, mistake: Mistake, marks: Marks) -> list[Problem]:
        # A problem with no test behind it is a wrong value.
        shown = [problem for problem in marks.problems if problem.test is mistake.shown_by]
        if not shown or (mistake.fits and not all(map(mistake.fits, marks.attempts))):
            return []
        if mistake.shown_by or mistake.fits:
            return shown
        for form in mistake.forms:
            for right in self.exercise.right_forms:
                if form.in_step_with(right) and self.key.explains(form, right, marks.attempts):
                    return shown
        return []
