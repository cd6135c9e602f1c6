"""`check(3)` in a notebook: judge the cells that have been run, whether or not they were saved."""

import atexit
from functools import cache
from pathlib import Path

from checker.errors import InputError
from checker.languages.python.kernel import running_kernel
from checker.workspace import warm
from checker.workspace.checking import WorkspaceChecker
from checker.workspace.folder import find_workspace, running_folder
from checker.workspace.work import own_file, readable


def check_and_show(number: int, timeout: float, pack: str | None) -> None:
    workspace, kernel = find_workspace(running_folder(), pack), running_kernel()
    task = workspace.pack.task(number)
    file, request = own_file(workspace, task), (workspace.root, pack, number, timeout, bool(kernel))

    if kernel and kernel.has_typed(task.load().function, file):
        with kernel.copy_of(task.load().function) as copy:
            html, text = warm.call(_feedback, *request, copy, kernel.notebook(file))
    elif file.exists() and not (kernel and (source := readable(file)) and not source.document.is_script):
        html, text = warm.call(_feedback, *request, file, None)
    else:
        raise InputError(f"Run the cell that defines {task.load().function} first, and then this one again.")

    if kernel:
        kernel.show(html, text)
    else:
        print(text)


def _feedback(
    root: Path,
    pack: str | None,
    number: int,
    timeout: float,
    as_html: bool,
    file: Path,
    stands_for: Path | None,
) -> tuple[str, str]:
    # The warm process keeps its own launcher, and must read the workspace anew each time.
    checks = _checker(root, pack, file) if warm.kept else _kept_checker(root, pack)
    from checker.render import terminal
    from checker.workspace import screens, site

    checks.timeout, task = timeout, checks.workspace.pack.task(number)
    report = screens.seen_from_here(checks.check(task, file, stands_for=stands_for))
    return site.inline_feedback(task, report) if as_html else "", terminal.as_text(report)


def _checker(root: Path, pack: str | None, *files: Path) -> WorkspaceChecker:
    workspace = find_workspace(root, pack)
    return WorkspaceChecker(workspace, files, pages=workspace.is_set_up)


@cache
def _kept_checker(root: Path, pack: str | None) -> WorkspaceChecker:
    checks = _checker(root, pack)
    atexit.register(checks.launcher.close)
    return checks
