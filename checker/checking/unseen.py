"""Judge on cases that no student has seen, and explain on cases that they may see."""

import dataclasses
from collections.abc import Callable
from functools import cache

from checker import protocol
from checker.checking.drawing import CaseSet, draw_case_set
from checker.packs.pack import Task
from checker.report import Finding, Report
from checker.storage import digest

NOT_SHOWN = "This happens on the cases that decide the grade, whose values are not shown."
ONLY_THERE = Finding(
    "Your function is right on the practice cases, and not on new ones",
    "The cases that decide the grade are of the same form, with other values, and are not shown.",
    "Work out everything from the function's arguments. Nothing in it should hold only for the practice data.",
)


@cache
def practice_cases(task: Task) -> CaseSet:
    return draw_case_set(task)


@cache
def deciding_cases(task: Task, seed: int) -> CaseSet:
    """The first practice case leads, since a pass's lesson, plots and model answer are about it."""
    unseen, first = draw_case_set(task, seed), practice_cases(task).cases[0]
    if protocol.encode(first.arguments) != protocol.encode(unseen.cases[0].arguments):
        unseen = dataclasses.replace(unseen, cases=[first, *unseen.cases])
    return dataclasses.replace(unseen, loadable=False)


@cache
def _fresh_cases(task: Task, seed: int | None) -> CaseSet:
    """They decide nothing, and say nothing of the seed that they come from."""
    return dataclasses.replace(draw_case_set(task, int(digest("shown", seed)[:7], 16)), loadable=False)


def judge_unseen(deciding: CaseSet, check: Callable[[CaseSet, bool], Report]) -> Report:
    """`check` runs the file afresh on some cases, with or without the tutor."""
    verdict = dataclasses.replace(check(deciding, False), output="")
    if verdict.status in ("passed", "checker_fault"):
        return verdict
    if verdict.status == "timeout":  # Another run would take as long, and say no more.
        places = tuple(place for place in verdict.finding.places if place.file in verdict.cells)
        return _unquoted(
            verdict,
            dataclasses.replace(verdict.finding, text=NOT_SHOWN if verdict.case else "", places=places),
        )
    shown = check(practice_cases(deciding.task), True)
    if shown.status == "passed":
        shown = check(_fresh_cases(deciding.task, deciding.seed), True)
    if shown.status in ("passed", "checker_fault"):
        return _unquoted(verdict, dataclasses.replace(ONLY_THERE, cause=verdict.finding.cause))
    return dataclasses.replace(shown, status=verdict.status, score=verdict.score, repair="")


def _unquoted(verdict: Report, finding: Finding) -> Report:
    checks = [dataclasses.replace(check, message="") for check in verdict.checks]
    return dataclasses.replace(
        verdict, finding=finding, second=None, checks=checks, case=None, notes=[], plots=[]
    )
