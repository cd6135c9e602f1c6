"""Grading: run a student's function, judge it and say why."""

from typing import Any


def load_case(exercise: int, case: int = 1, *, seed: int | None = None) -> list[Any]:
    """The arguments of one of the checker's cases, in order, to try a function on."""
    from checker.errors import InputError
    from checker.workspace.folder import find_workspace

    workspace = find_workspace()
    paper = workspace.paper(workspace.pack.card(exercise), seed)
    if not 1 <= case <= len(paper.cases):
        raise InputError(f"Exercise {exercise} has the cases 1 to {len(paper.cases)}.")
    return paper.cases[case - 1].copies(paper.exercise.parameters)
