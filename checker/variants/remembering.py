"""Only an exercise's first case differs between students, so what is found on the others is remembered."""

import copy
import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from checker.authoring.cases import Attempt, Case
from checker.authoring.exercise import Exercise, Form
from checker.judge.examination import Examination, Marks
from checker.packs.draws import Paper

T = TypeVar("T")
Attempts = dict[tuple[str, bool], Attempt]  # By the case's name, and whether its index was reset.


@dataclass(frozen=True)
class RememberingPaper(Paper):
    """Gives the same marks as a Paper. Its copies from `with_data` share what it remembers."""

    attempts: dict[tuple[Form, float], Attempts] = field(default_factory=dict)

    def examine(self, form: Form, slack: float = 1) -> Marks:
        plain = Examination(self.exercise, self.cases, self.responder(form), slack)
        return _Resit(plain, self.attempts.setdefault((form, slack), {})).run()


class _Resit(Examination):
    def __init__(self, plain: Examination, earlier: Attempts) -> None:
        vars(self).update(vars(plain))
        self.plain, self.earlier = plain, earlier

    def attempt(self, case: Case) -> Attempt:
        if case.name == self.cases[0].name:
            return self.plain.attempt(case)
        key = (case.name, case not in self.cases)
        if key not in self.earlier:
            self.earlier[key] = self.plain.attempt(case)
        return self.earlier[key]


def remembering(paper: Paper) -> Paper:
    return RememberingPaper(**vars(dataclasses.replace(paper, exercise=_testing_once(paper.exercise))))


def _testing_once(original: Exercise) -> Exercise:
    once: Callable[[Any], Any] = cache(lambda test: test and _once_for_each_attempt(test))
    exercise = copy.copy(original)
    exercise.properties = [dataclasses.replace(check, test=once(check.test)) for check in original.properties]
    exercise.mistakes = [
        dataclasses.replace(mistake, shown_by=once(mistake.shown_by), fits=once(mistake.fits))
        for mistake in original.mistakes
    ]
    return exercise


def _once_for_each_attempt(test: Callable[[Attempt], T]) -> Callable[[Attempt], T]:
    found: WeakKeyDictionary[Attempt, tuple[object, T]] = WeakKeyDictionary()

    def remembered(attempt: Attempt) -> T:
        # What is expected changes with the convention that the answer as a whole comes nearest to.
        if attempt not in found or found[attempt][0] is not attempt.expected:
            found[attempt] = attempt.expected, test(attempt)
        return found[attempt][1]

    return remembered
