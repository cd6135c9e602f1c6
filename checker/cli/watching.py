"""The loop of `check watch`."""

import contextlib
import time
from pathlib import Path

import click

from checker.errors import InputError
from checker.render.plain import say
from checker.report import Report
from checker.workspace import screens
from checker.workspace.checking import WorkspaceChecker
from checker.workspace.hints import next_hint
from checker.workspace.overview import show_progress
from checker.workspace.progress import Standing, standings, up_next
from checker.workspace.watching import saves_and_keys

KEYS = "Or type a letter and Enter: **h** hint, **t** task, **l** list, **n** next exercise, **q** quit."


class Watch:
    def __init__(self, checks: WorkspaceChecker, open_page: bool) -> None:
        self.checks, self.workspace, self.open_page = checks, checks.workspace, open_page
        present = self.present()
        first = up_next(present) or present[0]
        self.task, self.file = first.task, first.file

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
                click.echo()
                say(f"Watching. Save a file to check it. {KEYS}")

    def on_save(self, saved: set[Path]) -> None:
        """A file that is no exercise may be a helper of the current one."""
        tasks = {task.stem: task for task in self.workspace.pack.tasks.values()}
        exercises = [file for file in saved if file.stem in tasks and file.parent == self.workspace.root]
        for file in sorted(exercises, key=lambda file: file.stat().st_mtime_ns):
            self.task, self.file = tasks[file.stem], file
            self.check()
        if not exercises:
            self.check()

    def on_key(self, key: str) -> None:
        match key:
            case "":
                self.check()
            case "h":
                say(next_hint(self.workspace, self.task))
            case "t":
                screens.show_task(self.task)
            case "l":
                show_progress(self.workspace)
            case "n":
                self.go_to_next()
                self.check()

    def check(self) -> None:
        report = self.checks.check(self.task, self.file, self.announce)
        screens.show_way_on(self.workspace, report, watching=True)
        if self.open_page and report.page:
            self.open_page = False
            click.launch(self.workspace.page(self.task).as_uri())

    def announce(self, report: Report) -> None:
        click.clear()
        click.echo(f"Checked at {time.strftime('%H:%M:%S')}\n")
        screens.show_verdict(report)
