"""What the instructor's commands share in the terminal."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

import click
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from checker.render.plain import printable
from checker.render.terminal import make_console

MOST_NAMED = 8


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], object]]:
    """Yields a function to tell how many are done, of how many."""
    console = make_console(stderr=True)
    with Progress(
        label,
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console,
        auto_refresh=False,  # That takes a thread, and a pool is forked from this process.
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as progress:
        bar = progress.add_task("", total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total, refresh=True)


def say_lines(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line.replace("\n", " ")))


def named(names: list[str]) -> str:
    others = f" and {len(names) - MOST_NAMED} more" if names[MOST_NAMED:] else ""
    return ", ".join(names[:MOST_NAMED]) + others
