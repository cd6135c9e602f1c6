"""Check an exercise, record the progress and write the pages. Every way of checking comes through here."""

import contextlib
import os
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Self

from checker.packs.pack import Task
from checker.report import NotJudged, Report, code
from checker.runner.launch import DEFAULT_TIMEOUT, Launcher
from checker.workspace import progress, warm
from checker.workspace.folder import Workspace
from checker.workspace.work import fingerprint, is_worked_on, readable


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
        self.launcher = warm.launcher_for(workspace.pack.folder) or Launcher(reused=reused)
        for source in filter(None, map(readable, files)):
            with contextlib.suppress(NotJudged):  # The check will say what is missing.
                self.launcher.warm_up(source)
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
        *,
        follow: bool = True,
    ) -> Report:
        """`announce` gets the verdict once, as early as can be. `file` may be a copy that `stands_for` another.

        With `follow`, open pages move to this exercise.
        """
        from checker.checking.submission import check_file

        workspace, case_set = self.workspace, self.case_set(task)
        shown = Path(os.path.normpath((stands_for or file).absolute()))
        if self.pages:
            from checker.workspace import site

            site.warm_up()
        announced = False

        def announce_once(report: Report) -> None:
            nonlocal announced
            report.file = shown.name
            if not announced:
                announced = True
                announce(report)

        # Taken first, so that a save during the check counts as an edit.
        work = fingerprint(file, case_set.exercise.function)
        report = check_file(file, case_set, self.launcher, self.timeout, announce=announce_once)
        announce_once(report)  # A file that cannot be read never reaches the judge.
        report.notes += self.rivals(task, shown)

        if self.pages or workspace.is_set_up:
            self.record(task, report, shown, work)
        if self.pages:
            with progress.unless_unwritable("The feedback page"):
                site.write_feedback(workspace, report, follow=follow)
                report.page = str(workspace.page(task))
        return report

    def rivals(self, task: Task, file: Path) -> list[str]:
        files = self.workspace.files(task)
        return [
            f"{code(other.name)} also holds work on this exercise. Hand in only one of the two."
            for other in files
            if other != file and file in files and is_worked_on(other) and is_worked_on(file)
        ]

    def record(self, task: Task, report: Report, file: Path, work: str) -> None:
        root, exercise = self.workspace.root, self.case_set(task).exercise
        diagnosed = report.mistakes or report.status in ("error", "timeout")
        with progress.updating(self.workspace, task) as entry:
            entry.status, entry.headline, entry.repair = report.status, report.finding.headline, report.repair
            entry.advice = report.finding.advice if diagnosed else ""
            unanswered = "unanswered" if exercise.choice_prompt else ""
            unwritten = "unwritten" if exercise.explanation_prompt else ""
            entry.choice = report.choice.status if report.choice else unanswered
            entry.explanation = report.explanation.status if report.explanation else unwritten
            entry.file = (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
            entry.function, entry.fingerprint, entry.checked_at = exercise.function, work, time.time()
            entry.begun_at = entry.begun_at or entry.checked_at
            entry.ever_passed |= report.status == "passed"
