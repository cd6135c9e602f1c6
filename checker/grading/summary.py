"""What `check grade` says in the terminal."""

from collections.abc import Iterator
from pathlib import Path

from rich.table import Column, Table

from checker.grading.overview import Overview
from checker.grading.typed_marks import GRADES, MARKING, shown
from checker.grading.writeup import CLASS_PAGE, PAGES
from checker.render.summaries import named, say, some
from checker.render.terminal import make_console

MOST_MISTAKES = 3


def show_summary(overview: Overview, new: int, results: Path) -> None:
    kept = overview.submitted * len(overview.outcomes) - new
    reuse = f" ({some(new, 'new result')}, {kept} unchanged)" if kept else ""
    say([f"Graded {overview.submitted:,} of {some(len(overview.rows), 'student')}{reuse}.", ""])
    make_console().print(_table(overview))
    mistakes = [
        f"{some(trouble.students, 'student')}: {trouble.headline.replace('`', '')}"
        for trouble in overview.commonest("mistakes")[:MOST_MISTAKES]
    ]
    places = [
        f"Class page: {results / CLASS_PAGE}",
        f"Grades:     {results / GRADES}",
        f"To return:  {results / PAGES}",
    ]
    for paragraph in filter(None, [mistakes, list(_to_attend_to(overview, results)), places]):
        say(["", *paragraph])


def overruled(overview: Overview) -> Iterator[str]:
    if ids := [person.id for person in overview.overruled]:
        yield f"Marks that you typed in {GRADES} stand in place of the checker's: {named(ids)}"


def _table(overview: Overview) -> Table:
    counts = (Column(name, justify="right") for name in ("Passed", "Wrong", "Not started"))
    table = Table(Column("", justify="right"), "Exercise", *counts, box=None, pad_edge=False)
    for number, outcomes in overview.outcomes.items():
        statuses = outcomes.statuses
        cells = (number, outcomes.exercise.title, statuses["passed"], outcomes.wrong, statuses["not_started"])
        table.add_row(*map(str, cells))
    return table


def _to_attend_to(overview: Overview, results: Path) -> Iterator[str]:
    for kind, listed in overview.problems.items():
        yield f"{kind.capitalize()}: {named([person.id for person, _ in listed])}"
    if overview.run.unmatched:
        yield f"Unmatched: {named(list(overview.run.unmatched))}"
    if held := list(dict.fromkeys(person.id for person, _, _ in overview.held)):
        yield f"Pending, for reasons on the class page: {named(held)}"
    yield from overruled(overview)
    if overview.unmarked:
        yield f"Pending: {some(overview.unmarked, 'explanation')} to mark in {results / MARKING}"
        yield "  (To leave explanations out of the grade, add --no-explanations.)"
    untouched = [outcomes.exercise for outcomes in overview.outcomes.values() if outcomes.is_untouched]
    if untouched:
        numbers, points = (
            ", ".join(str(exercise.number) for exercise in untouched),
            sum(exercise.out_of for exercise in untouched),
        )
        yield f"Nobody started these, which count for {shown(points)} points: {numbers}"
        yield "  (To grade only what you set, add --exercises.)"
