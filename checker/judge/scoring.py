"""Partial credit, from the returned values alone."""

import math
from typing import Any

import numpy as np

from checker.authoring.cases import Attempt
from checker.authoring.exercise import Exercise
from checker.judge.examination import Marks

SLIP, DEEP, JUNK = 0.5, 0.3, 0.15  # The last is the most that arbitrary values can earn.


def score(exercise: Exercise, marks: Marks) -> float:
    if marks.passed:
        return 1.0
    if not marks.has_checks or is_constant(marks.attempts):
        return 0.0
    credit = math.prod(DEEP if named.deep else SLIP for named in marks.misconceptions)
    # Arbitrary values keep many rules by accident. They are never right values, nor a known mistake's.
    if not marks.unexplained:
        return max(credit, JUNK) if marks.knows_values or len(marks.misconceptions) == 1 else JUNK
    weights = dict.fromkeys(marks.checks, 1.0) | {check.name: check.weight for check in exercise.properties}
    kept = [name for name, problems in marks.checks.items() if not set(problems) & set(marks.unexplained)]
    share = sum(weights[name] for name in kept) / (sum(weights.values()) or 1)
    return round(credit * share * (SLIP if marks.knows_values else JUNK), 4)


def is_constant(attempts: list[Attempt]) -> bool:
    """Is the answer the same for every case, or for every row?"""

    def distinct(value: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(str, value.values() if isinstance(value, dict) else np.ravel(value))))

    answers = {frozenset(map(distinct, attempt.answer.values())) for attempt in attempts}
    return len(attempts) > 1 and len(answers) == 1
