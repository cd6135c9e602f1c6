"""`check(3)` in a notebook: judge the cells that have been run, whether or not they were saved."""

import atexit
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from checker.errors import InputError
from checker.languages.python.history import defines, needed_cells
from checker.render import terminal
from checker.workspace import site
from checker.workspace.checking import WorkspaceChecker
from checker.workspace.folder import find_workspace, running_folder


def check_and_show(number: int, timeout: float, pack: str | None) -> None:
    checks = _checker(running_folder(), pack)
    checks.timeout = timeout
    task = checks.workspace.pack.task(number)
    function, file = checks.case_set(task).exercise.function, checks.workspace.file(task)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    history = shell.history_manager.input_hist_raw[1:] if shell else []

    if defines(history, function) and not _was_run_from(file, shell, function):
        with _as_notebook(needed_cells(history, function)) as copy:
            report = checks.check(task, copy, stands_for=_notebook_path(shell) or file.with_suffix(".ipynb"))
    elif file.suffix == ".py" and file.exists():
        report = checks.check(task, file)
    else:
        raise InputError(f"Run the cell that defines {function} first, and then this one again.")

    if shell:
        shown = {"text/html": site.inline_feedback(task, report), "text/plain": terminal.as_text(report)}
        sys.modules["IPython.display"].display(shown, raw=True)
    else:
        print(terminal.as_text(report))


@cache
def _checker(folder: Path, pack: str | None) -> WorkspaceChecker:
    workspace = find_workspace(folder, pack)
    checks = WorkspaceChecker(workspace, [], pages=workspace.is_set_up)
    atexit.register(checks.launcher.close)
    return checks


def _notebook_path(shell: Any) -> Path | None:
    """VS Code and Jupyter each tell the kernel its notebook. The name may be stale, after a renaming."""
    name = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    path = Path.cwd() / Path(name).name
    return path if path.is_file() else None


def _was_run_from(file: Path, shell: Any, function: str) -> bool:
    """Spyder and `%run` define the function from a script, which leaves no trace in the history."""
    code = getattr(shell.user_ns.get(function), "__code__", None)
    return code is not None and Path(code.co_filename).name.lower() == file.name


@contextmanager
def _as_notebook(cells: list[str]) -> Iterator[Path]:
    """A passing copy, in the current folder so that helper modules are found as the kernel finds them."""
    nodes = [{"cell_type": "code", "source": cell, "metadata": {}, "outputs": []} for cell in cells]
    folder = Path.cwd() if os.access(Path.cwd(), os.W_OK) else None
    handle, name = tempfile.mkstemp(".ipynb", ".heldout-", folder)
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            json.dump({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": nodes}, file)
        yield Path(name)
    finally:
        Path(name).unlink()
