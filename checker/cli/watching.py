"""The loop of `check watch`."""

import contextlib
import shutil
import sys
import time
from pathlib import Path

import click

from checker.errors import InputError
from checker.render import terminal
from checker.render.plain import say, styled, width
from checker.report import Report
from checker.workspace import screens
from checker.workspace.checking import WorkspaceChecker
from checker.workspace.hints import next_hint
from checker.workspace.overview import show_progress
from checker.workspace.standing import Standing, standing_of, standings, up_next
from checker.workspace.watching import saves_and_keys
from checker.workspace.work import language_of

KEYS = {"h": "hint", "d": "details", "t": "task", "l": "list", "n": "next", "q": "quit"}


class Watch:
    def __init__(self, checks: WorkspaceChecker, open_page: bool) -> None:
        self.checks, self.workspace, self.open_page = checks, checks.workspace, open_page
        present = self.present()
        first = up_next(present) or present[0]
        self.task, self.file = first.task, first.file
        self.report: Report | None = None

    def present(self) -> list[Standing]:
        return [standing for standing in standings(self.workspace) if standing.file.exists()]

    def go_to_next(self) -> None:
        """To the next exercise that is not done, round the end of the list if need be."""
        present = self.present()
        after = next((at for at, standing in enumerate(present, 1) if standing.task == self.task), 0)
        if found := next((standing for standing in present[after:] + present if standing.to_do), None):
            self.task, self.file = found.task, found.file

    def run(self) -> None:
        with contextlib.suppress(KeyboardInterrupt):
            for event in saves_and_keys(self.workspace):
                if event in ("q", "quit", "exit"):
                    break
                try:
                    self.on_key(event[:1]) if isinstance(event, str) else self.on_save(event)
                except (InputError, OSError) as error:  # Such as a file that was moved a moment ago.
                    click.echo(f"Error: {error}", err=True)
                screens.show_blocks([self.footer()])

    def footer(self) -> str:
        """It repeats the verdict, which a hint or the task may have pushed off the screen."""
        verdict = f" Exercise {self.report.exercise}: {terminal.status(self.report)}." if self.report else ""
        keys = ", ".join(f"{styled(key, bold=True)} {meaning}" for key, meaning in KEYS.items())
        return f"Watching.{verdict} Save a file to check it.\nOr type a letter and Enter: {keys}."

    def on_save(self, saved: set[Path]) -> None:
        """A file that is no exercise may be a helper of the current one."""
        tasks = {
            file: task for task in self.workspace.pack.tasks.values() for file in self.workspace.files(task)
        }
        exercises = saved & tasks.keys()
        for file in sorted(exercises, key=lambda file: file.stat().st_mtime_ns):
            self.task, self.file = tasks[file], file
            self.check()
        if not exercises:
            self.check()

    def on_key(self, key: str) -> None:
        language = language_of(self.workspace, self.file)
        match key:
            case "":
                self.check()
            case "h":
                say(next_hint(self.workspace, self.task, language))
            case "d" if self.report:
                screens.show_verdict(self.report)
                screens.show_blocks(terminal.details(self.report))
            case "t":
                screens.show_task(standing_of(self.workspace, self.task), language)
            case "l":
                show_progress(self.workspace)
            case "n":
                self.go_to_next()
                self.check()

    def check(self) -> None:
        self.report = report = self.checks.check(self.task, self.file, self.announce)
        way_on = screens.way_on(self.workspace, report, watching=True)
        screens.show_blocks([*terminal.details(report, rows=self.rows_left(report, way_on)), way_on])
        if self.open_page and report.page:
            self.open_page = False
            click.launch(self.workspace.page(self.task).as_uri())

    def announce(self, report: Report) -> None:
        click.clear()
        click.echo(self.heading(report))

    def heading(self, report: Report) -> str:
        return f"{terminal.verdict(report)} at {time.strftime('%H:%M:%S')}"

    def rows_left(self, report: Report, way_on: str) -> int | None:
        if not sys.stdout.isatty():
            return None
        # Each takes a row more than its own: a gap, or the row in which keys are typed.
        taken = sum(
            terminal.height(text, width()) + 1 for text in (self.heading(report), way_on, self.footer())
        )
        return shutil.get_terminal_size().lines - taken
