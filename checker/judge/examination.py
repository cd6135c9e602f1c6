"""Run a function on the cases, mark what it returns, and name its mistake if it has one."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from checker.authoring.cases import Answer, Attempt, Case
from checker.authoring.exercise import Exercise, Form, Misconception, Mistake, Test
from checker.judge.explaining import WrongValues
from checker.judge.key import Key
from checker.outcomes import Failure

ANY_INDEX = "Works whatever the rows' index"
INDEX_LABELS = Misconception(
    "index-labels",
    """Positions and index labels are mixed up

    Your function does one thing when the rows are labelled 0, 1, 2, ... and another on the same rows with other
    labels, such as a table has after it is filtered or shuffled. `.loc`, `series[...]`, `sort_index` and
    assigning a Series all go by label; `.iloc`, lists and NumPy arrays go by position.

    Keep to one of the two. Boolean masks such as `data[fold != j]` and NumPy arrays work with any index.
    """,
)
NO_RETURN = Misconception(
    "no-return",
    """Your function returns nothing

    It ran to its end and gave nothing back. The checker sees only what a function returns, not what it prints.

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
    named: dict[Misconception, list[Problem]] = field(default_factory=dict)  # Each with what shows it.
    unexplained: list[Problem] = field(default_factory=list)
    knows_values: bool = False  # Is some field right in every case, or just what a known mistake gives?
    clue: str | None = None

    @property
    def misconceptions(self) -> list[Misconception]:
        """The more basic first."""
        return list(self.named)

    @property
    def mistake_ids(self) -> list[str]:
        return [misconception.id for misconception in self.named]

    @property
    def evidence(self) -> list[Problem]:
        """What the finding is about. With no name to go on, the smallest case is the easiest to debug."""
        return next(iter(self.named.values()), None) or sorted(self.problems, key=lambda each: each.case.size)

    @property
    def has_checks(self) -> bool:
        """Was there a result for every case, if only with a default index?"""
        return not self.failed_calls or INDEX_LABELS in self.named

    @property
    def problems(self) -> list[Problem]:
        return [problem for problems in self.checks.values() for problem in problems]

    @property
    def passed(self) -> bool:
        return not self.failed_calls and not self.problems


class Examination:
    """`respond` answers a case or raises FailedCall. It stands for a student's worker or, in an audit, a form."""

    def __init__(
        self,
        exercise: Exercise,
        cases: list[Case],
        respond: Callable[[Case], Answer],
        slack: float = 1,
        further: Sequence[Mistake] = (),
    ):
        """`further` are the mistakes of the student's language, tried where none of the exercise's fits."""
        self.exercise, self.cases, self.respond, self.further = exercise, cases, respond, further
        self.key = Key(exercise, cases, slack)
        self.fatal: FailedCall | None = None

    def attempt(self, case: Case) -> Attempt:
        if self.fatal:
            raise self.fatal
        try:
            return Attempt(case, self.respond(case), self.attempt, self.key.same)
        except FailedCall as failed_call:
            self.fatal = failed_call if failed_call.fatal else None
            raise

    def run(self) -> Marks:
        marks = self.mark(self.cases)
        if marks.passed or self.fatal:
            return marks
        relabelled = functools.cache(lambda: self.mark_with_default_index(marks))
        failing = [each.case for each in marks.problems] + [each.case for each in marks.failed_calls]
        if not any(case.has_default_index for case in failing) and relabelled().passed:
            return _with_index_labels(marks, relabelled())
        if not marks.failed_calls:
            self.diagnose(marks)
        elif named := marks.failed_calls[0].misconception:
            marks.named = {named: []}
        # A mix-up of labels can hide another mistake, which shows plainly on a default index.
        if marks.unexplained or len(marks.named) > 1 or (marks.failed_calls and marks.attempts):
            crashes = any(failed_call.case.has_default_index for failed_call in marks.failed_calls)
            if not crashes and self.differ(marks, relabelled()):
                self.diagnose(relabelled())
                if not relabelled().unexplained:
                    return _with_index_labels(marks, relabelled())
        if not marks.failed_calls and not marks.named:
            self.find_clue(marks)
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

    def mark_with_default_index(self, marks: Marks) -> Marks:
        return self.mark(
            [case.with_default_index() for case in self.cases if not case.has_default_index],
            [attempt for attempt in marks.attempts if attempt.case.has_default_index],
        )

    def differ(self, marks: Marks, relabelled: Marks) -> bool:
        """Does the index alone change what the function does? One that varies by itself cannot show that."""
        if relabelled.failed_calls or marks.failed_calls:
            return not relabelled.failed_calls

        def same(one: Attempt, other: Attempt) -> bool:
            return all(self.key.same(name, one.answer[name], other.answer[name]) for name in judged(one))

        def judged(attempt: Attempt) -> list[str]:
            return [name for name in attempt.answer if name in self.key.judged]

        plain = {attempt.case.name: attempt for attempt in relabelled.attempts}
        changed = next((each for each in marks.attempts if not same(each, plain[each.case.name])), None)
        with contextlib.suppress(FailedCall):
            return bool(changed and same(changed, changed.again()))
        return False

    def diagnose(self, marks: Marks) -> None:
        """Name what explains the wrong values, and then each broken rule that is no mere result of that."""
        values = WrongValues(self.key, sorted(marks.attempts, key=lambda attempt: attempt.case.size))
        wrong = [problem for problem in marks.problems if not problem.test]
        found = dict.fromkeys(values.explanation(self.further) if wrong else [], wrong)
        foreseen, broken = bool(found), [problem for problem in marks.problems if problem.test]
        # The verdict is settled. A further call that goes wrong only costs the student a name.
        with contextlib.suppress(FailedCall):
            for mistake in found:
                broken = self.beyond(mistake, broken)
            for mistake in self.exercise.mistakes:
                # A pattern is evidence of its own, even where an earlier mistake could have broken the rule.
                shown = [
                    problem
                    for problem in (marks.problems if mistake.fits else broken)
                    if problem.test and problem.test is mistake.shown_by
                ]
                if shown and (not mistake.fits or all(map(mistake.fits, marks.attempts))):
                    found[mistake] = shown
                    broken = self.beyond(mistake, [problem for problem in broken if problem not in shown])
                    foreseen = foreseen or bool(wrong and values.explained_by(mistake))
        for mistake in sorted(found, key=lambda mistake: not mistake.misconception.deep):
            marks.named.setdefault(mistake.misconception, found[mistake])
        marks.unexplained = broken if foreseen else wrong + broken
        marks.knows_values = foreseen or any(
            not marks.checks[self.key.check_name(f)] for f in self.key.judged
        )

    def beyond(self, mistake: Mistake, broken: list[Problem]) -> list[Problem]:
        """Leave out the rules that the mistake's own wrong implementations break, on the same cases."""
        for form in mistake.forms:
            if broken:
                own = Examination(self.exercise, self.cases, self.key.responder(form)).mark(self.cases)
                follows = {(problem.test, problem.case.name) for problem in own.problems}
                broken = [problem for problem in broken if (problem.test, problem.case.name) not in follows]
        return broken

    def find_clue(self, marks: Marks) -> None:
        first = next(each for each in marks.attempts if each.case is marks.evidence[0].case)
        with contextlib.suppress(FailedCall):
            marks.clue = next(filter(None, (clue(first) for clue in self.exercise.clues)), None)


def _with_index_labels(marks: Marks, relabelled: Marks) -> Marks:
    scrambled = [problem for problem in marks.problems if not problem.case.has_default_index]
    problems = scrambled or [Problem(failed_call.case, "") for failed_call in marks.failed_calls]
    own = {INDEX_LABELS: problems}
    # A crash is what the student sees first.
    marks.named = own | relabelled.named if marks.failed_calls else relabelled.named | own
    marks.checks = relabelled.checks | {ANY_INDEX: problems}
    marks.unexplained, marks.knows_values = [], relabelled.knows_values
    return marks
