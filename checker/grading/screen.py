"""What `check grade` says in the terminal."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Column, Table

from checker.grading.marks import GRADES, MARKING, shown
from checker.grading.overview import Overview
from checker.grading.writeup import CLASS_PAGE, PAGES
from checker.render.terminal import make_console, printable

MOST_NAMED, MOST_MISTAKES = 8, 3


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], object]]:
    console = make_console(stderr=True)
    with Progress(
        "Grading",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console,
        auto_refresh=False,  # That takes a thread, and the graders are forked from this process.
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as progress:
        bar = progress.add_task("", total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total, refresh=True)


def show_summary(overview: Overview, new: int, results: Path) -> None:
    console = make_console()

    def say(lines: Sequence[str]) -> None:
        for line in ["", *lines] if lines else []:
            console.print(printable(line), soft_wrap=True)

    kept = overview.submitted * len(overview.outcomes) - new
    reuse = f" ({_some(new, 'new result')}, {kept} unchanged)" if kept else ""
    console.print(f"Graded {overview.submitted} of {_some(len(overview.rows), 'student')}{reuse}.\n")
    console.print(_table(overview))
    say(
        [
            f"{_some(trouble.students, 'student')}: {trouble.headline.replace('`', '')}"
            for trouble in overview.commonest("mistakes")[:MOST_MISTAKES]
        ]
    )
    say(list(_to_attend_to(overview, results)))
    say(
        [
            f"Class page: {results / CLASS_PAGE}",
            f"Grades:     {results / GRADES}",
            f"To return:  {results / PAGES}",
        ]
    )


def _table(overview: Overview) -> Table:
    counts = (Column(name, justify="right") for name in ("Passed", "Wrong", "Not started"))
    table = Table(Column("", justify="right"), "Exercise", *counts, box=None, pad_edge=False)
    for number, outcomes in overview.outcomes.items():
        statuses = outcomes.statuses
        cells = (number, outcomes.item.title, statuses["passed"], outcomes.wrong, statuses["not_started"])
        table.add_row(*map(str, cells))
    return table


def _to_attend_to(overview: Overview, results: Path) -> Iterator[str]:
    for kind, listed in overview.problems.items():
        yield f"{kind.capitalize()}: {_named([person.id for person, _ in listed])}"
    if overview.run.unmatched:
        yield f"Unmatched: {_named(list(overview.run.unmatched))}"
    if held := list(dict.fromkeys(person.id for person, _, _ in overview.held)):
        yield f"Pending, for reasons on the class page: {_named(held)}"
    if overview.unmarked:
        yield f"Pending: {_some(overview.unmarked, 'explanation')} to mark in {results / MARKING}"
        yield "  (To leave explanations out of the grade, add --no-explanations.)"
    untouched = [outcomes.item for outcomes in overview.outcomes.values() if outcomes.is_untouched]
    if untouched:
        numbers, points = (
            ", ".join(str(item.number) for item in untouched),
            sum(item.out_of for item in untouched),
        )
        yield f"Nobody started these, which count for {shown(points)} points: {numbers}"
        yield "  (To grade only what you set, add --exercises.)"


def _named(names: list[str]) -> str:
    others = f" and {len(names) - MOST_NAMED} more" if names[MOST_NAMED:] else ""
    return ", ".join(names[:MOST_NAMED]) + others


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
