"""Check an exercise, record the progress and write the pages. Every way of checking comes through here."""

import contextlib
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Self

from checker.languages import read_source
from checker.languages.documents import UnreadableSource
from checker.packs.pack import Task
from checker.report import Report
from checker.runner.launch import DEFAULT_TIMEOUT, Launcher
from checker.workspace import progress
from checker.workspace.folder import Workspace, from_here


class WorkspaceChecker:
    """Keeps libraries loaded and cases drawn between checks. Each check has a fresh worker."""

    def __init__(
        self,
        workspace: Workspace,
        files: Iterable[Path],
        *,
        reused: bool = True,
        pages: bool = True,
        seed: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        """The worker starts at once on the imports of `files`."""
        self.launcher = Launcher(reused=reused)
        for file in filter(Path.is_file, files):
            with contextlib.suppress(UnreadableSource):
                self.launcher.warm_up(read_source(file))
        self.workspace, self.pages, self.timeout = workspace, pages, timeout
        self.case_set = cache(lambda task: workspace.case_set(task, seed))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.launcher.close()

    def check(
        self,
        task: Task,
        file: Path,
        announce: Callable[[Report], object] = lambda report: None,
        stands_for: Path | None = None,
    ) -> Report:
        """`announce` gets the verdict before the page is drawn. `file` may be a copy that `stands_for` another."""
        from checker.checking.submission import check_file

        case_set = self.case_set(task)
        if self.pages:
            from checker.workspace import site

            site.warm_up()
        # Taken first, so that a save during the check counts as an edit.
        fingerprint = progress.fingerprint(file, case_set.exercise.function)
        report = check_file(file, case_set, self.launcher, self.timeout)
        report.file = (stands_for or file).name

        if self.pages or self.workspace.is_set_up:
            self.record(task, report, (stands_for or file).absolute(), fingerprint)
        announce(report)
        if self.pages:
            with progress.unless_unwritable("The feedback page"):
                site.write_pages(self.workspace, report)
                report.page = from_here(self.workspace.page(task))
        return report

    def record(self, task: Task, report: Report, file: Path, fingerprint: str) -> None:
        root = self.workspace.root
        diagnosed = report.mistakes or report.status in ("error", "timeout")
        with progress.updating(self.workspace, task) as entry:
            entry.status, entry.headline = report.status, report.finding.headline
            entry.advice = report.finding.advice if diagnosed else ""
            entry.choice = report.choice.status if report.choice else ""
            entry.explanation = report.explanation.status if report.explanation else ""
            entry.file = (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
            entry.function, entry.fingerprint = self.case_set(task).exercise.function, fingerprint
            entry.checked_at = time.time()
            entry.ever_passed |= report.status == "passed"
