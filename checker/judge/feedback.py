"""Marks, put into a tutor's words."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring.cases import Attempt, Case, Redraw
from checker.authoring.exercise import Exercise
from checker.judge.examination import ANY_INDEX, Marks
from checker.report import Check, FailingCase, Finding, code

UNNAMED = "This is not one of the mistakes that the checker knows. Try your function on a failing case, step by step."


def on_case(case: Case, message: str) -> str:
    return f'On the case "{case.name}", {message}'


def lesson(exercise: Exercise, marks: Marks) -> Finding:
    text = ""
    # On a rare draw of the student's own folds the claim does not hold, and then it is not made.
    with contextlib.suppress(Redraw):
        text = exercise.describe_lesson(marks.attempts[0]) if exercise.describe_lesson else ""
    return Finding(f"`{exercise.function}` is right on all {len(marks.attempts)} cases", text)


def conventions(marks: Marks) -> list[str]:
    """Which of the accepted conventions a right answer follows, if the options describe themselves."""
    options = marks.convention.options.values() if marks.convention else []
    return list(dict.fromkeys(option.note for option in options if hasattr(option, "note")))


def wrong_answer(exercise: Exercise, marks: Marks) -> Finding:
    problem = marks.evidence[0]
    attempt = next((attempt for attempt in marks.attempts if attempt.case is problem.case), None)
    evidence = on_case(problem.case, problem.message)
    if attempt and exercise.describe_stakes and marks.misconception and ANY_INDEX not in marks.checks:
        with np.errstate(all="ignore"):
            evidence += f" {exercise.describe_stakes(attempt)}"
    if marks.misconception:
        return named(marks, evidence)
    headline = (
        "Your result breaks one of the rules" if problem.test else "Your result is not the expected one"
    )
    return Finding(headline, "\n\n".join(filter(None, [evidence, marks.clue])), UNNAMED)


def named(marks: Marks, evidence: str) -> Finding:
    assert marks.misconception
    headline, *explanation = marks.misconception.paragraphs
    advice = explanation.pop() if len(explanation) > 1 else ""
    return Finding(headline.rstrip("."), "\n\n".join([evidence, *explanation]).strip(), advice)


def checks(marks: Marks) -> list[Check]:
    if marks.failed_calls and ANY_INDEX not in marks.checks:
        return []
    return [
        Check(name, False, problems[0].message and on_case(problems[0].case, problems[0].message))
        if problems
        else Check(name, True)
        for name, problems in marks.checks.items()
    ]


def score(exercise: Exercise, marks: Marks) -> float:
    weights = {check.name: check.weight for check in exercise.properties}
    results = [(check.passed, weights.get(check.name, 1)) for check in checks(marks)]
    if not results or (not marks.passed and _constant(marks.attempts)):
        return 0.0
    return round(
        sum(weight for passed, weight in results if passed) / sum(weight for _, weight in results), 4
    )


def _constant(attempts: list[Attempt]) -> bool:
    """An answer that is the same for every case, or for every row, keeps some rules only by accident."""
    seen: dict[str, set[tuple[str, ...]]] = {}
    for attempt in attempts:
        for name, value in attempt.answer.items():
            values = list(value.values()) if isinstance(value, dict) else np.ravel(value)
            seen.setdefault(name, set()).add(tuple(dict.fromkeys(map(str, values))))
    return all(len(answers) == 1 for answers in seen.values())


def smallest_failing(marks: Marks, load: Callable[[Case], str]) -> FailingCase:
    failing = [(problem.case, problem.message) for problem in marks.evidence]
    if marks.failed_calls:
        first = marks.failed_calls[0].cause
        alike = [
            item
            for item in marks.failed_calls
            if getattr(item.cause, "kind", "") == getattr(first, "kind", "")
        ]
        failing = [(failed_call.case, "") for failed_call in alike]
    case, problem = min(failing, key=lambda pair: pair[0].size)
    arguments = {name: _preview(value) for name, value in case.arguments.items()}
    return FailingCase(case.name, problem[:1].upper() + problem[1:], arguments, load(case))


def _preview(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        return value.to_string(
            max_rows=30, min_rows=8, max_cols=7, float_format="{:.2f}".format, show_dimensions=True
        )
    with np.printoptions(threshold=40, edgeitems=6):
        return repr(value)


def changed_input_note(exercise: Exercise) -> str:
    return (
        f"{code(exercise.function)} changes an argument that it is given. That costs nothing here, but can "
        "surprise whoever calls it: work on a `.copy()`."
    )
