"""`check(3)` in a notebook: judge the cells that have been run, whether or not they were saved."""

import atexit
from functools import cache
from pathlib import Path

from checker.errors import InputError
from checker.languages.python.kernel import running_kernel
from checker.render import terminal
from checker.workspace import screens, site
from checker.workspace.checking import WorkspaceChecker
from checker.workspace.folder import find_workspace, running_folder
from checker.workspace.work import own_file, readable


def check_and_show(number: int, timeout: float, pack: str | None) -> None:
    checks, kernel = _checker(running_folder(), pack), running_kernel()
    checks.timeout = timeout
    task = checks.workspace.pack.task(number)
    function, file = task.load().function, own_file(checks.workspace, task)

    if kernel and kernel.has_typed(function, file):
        with kernel.copy_of(function) as copy:
            report = checks.check(task, copy, stands_for=kernel.notebook(file))
    elif file.exists() and not (kernel and (source := readable(file)) and not source.document.is_script):
        report = checks.check(task, file)
    else:
        raise InputError(f"Run the cell that defines {function} first, and then this one again.")

    report = screens.seen_from_here(report)
    if kernel:
        kernel.show(site.inline_feedback(task, report), terminal.as_text(report))
    else:
        print(terminal.as_text(report))


@cache
def _checker(folder: Path, pack: str | None) -> WorkspaceChecker:
    workspace = find_workspace(folder, pack)
    checks = WorkspaceChecker(workspace, [], pages=workspace.is_set_up)
    atexit.register(checks.launcher.close)
    return checks
