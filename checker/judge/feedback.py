"""Marks, put into a tutor's words."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring.cases import Case, Redraw
from checker.authoring.exercise import Exercise, Misconception
from checker.judge.examination import ANY_INDEX, Marks
from checker.report import Check, FailingCase, Finding, code

# From a mistake's id and the exercise's advice, that for the student's language.
Advice = Callable[[str, str], str]
UNNAMED = "Load the failing case, and run the lines of your function on it one at a time."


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


def wrong_answer(exercise: Exercise, marks: Marks, advice: Advice) -> Finding:
    problem = marks.evidence[0]
    attempt = next((attempt for attempt in marks.attempts if attempt.case is problem.case), None)
    evidence = on_case(problem.case, problem.message)
    # Stakes are laid at the door of what is named, so nothing else may be wrong.
    whole_story = marks.named and not marks.unexplained and ANY_INDEX not in marks.checks
    if attempt and exercise.describe_stakes and whole_story:
        with np.errstate(all="ignore"):
            evidence += f" {exercise.describe_stakes(attempt)}"
    if marks.named:
        return named(marks, evidence, advice)
    headline = (
        "Your result breaks one of the rules" if problem.test else "Your result is not the expected one"
    )
    return Finding(headline, "\n\n".join(filter(None, [evidence, marks.clue])), UNNAMED)


def named(marks: Marks, evidence: str, advice: Advice) -> Finding:
    """The first mistake. What no mistake accounts for is said too, so that mending it promises nothing."""
    accounted_for = [problem for problems in marks.named.values() for problem in problems]
    rest = [
        f"Something else is wrong too. {on_case(problem.case, problem.message)}"
        for problem in marks.unexplained
        if problem not in accounted_for
    ]
    return _finding(marks.misconceptions[0], evidence, advice, *rest[:1])


def second(marks: Marks, advice: Advice) -> Finding | None:
    for misconception, problems in list(marks.named.items())[1:2]:
        # Wrong values are the work of both mistakes, and have been quoted already.
        is_new = problems[0].message and problems[0] not in marks.evidence
        return _finding(
            misconception, on_case(problems[0].case, problems[0].message) if is_new else "", advice
        )
    return None


def _finding(misconception: Misconception, evidence: str, advice: Advice, *more: str) -> Finding:
    headline, *explanation = misconception.paragraphs
    usual = explanation.pop() if len(explanation) > 1 else ""
    text = "\n\n".join([evidence.strip(), *explanation, *more]).strip()
    return Finding(headline.rstrip("."), text, advice(misconception.id, usual))


def checks(marks: Marks) -> list[Check]:
    if not marks.has_checks:
        return []
    return [
        Check(name, False, problems[0].message and on_case(problems[0].case, problems[0].message))
        if problems
        else Check(name, True)
        for name, problems in marks.checks.items()
    ]


def smallest_failing(
    marks: Marks, load: Callable[[Case], str], preview: Callable[[Any], str | None]
) -> FailingCase:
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
    arguments = {name: preview(value) or _preview(value) for name, value in case.arguments.items()}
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
        "surprise whoever calls it: work on a copy."
    )
