"""Grading: run a student's function, judge it and say why."""

import sys
from typing import Any

from checker.errors import InputError

if "IPython" in sys.modules:
    from checker.languages.python.notebook_imports import NotebookImporter

    sys.meta_path.append(NotebookImporter())


def check(exercise: int, *, timeout: float = 10, pack: str | None = None) -> None:
    """Show feedback on an exercise: in a notebook, on the cells that have been run; elsewhere, on its file."""
    from checker.workspace.kernel import check_and_show

    try:
        check_and_show(exercise, timeout, pack)
    except InputError as error:
        print(error, file=sys.stderr)


def load_case(exercise: int, case: int = 1, *, seed: int | None = None, pack: str | None = None) -> list[Any]:
    """The arguments of one of the checker's cases, in order, to try a function on."""
    from checker.workspace.folder import find_workspace, running_folder

    return list(find_workspace(running_folder(), pack).arguments(exercise, case, seed).values())
