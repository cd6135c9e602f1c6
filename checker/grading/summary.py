"""What `check grade` says in the terminal."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from rich.table import Column, Table

from checker.grading.overview import Overview
from checker.grading.points import shown
from checker.grading.sheets import GRADES, MARKING
from checker.grading.writeup import CLASS_PAGE, PAGES
from checker.render.summaries import named, say_lines
from checker.render.terminal import make_console
from checker.report import counted

MOST_MISTAKES, MOST_CHANGES = 3, 40


def show_summary(overview: Overview, new: int, results: Path) -> None:
    kept = overview.submitted * len(overview.outcomes) - new
    reuse = f" ({counted(new, 'new result')}, {kept} unchanged)" if kept > 0 else ""
    say_lines([f"Graded {overview.submitted:,} of {counted(len(overview.rows), 'student')}{reuse}.", ""])
    make_console().print(_table(overview))
    mistakes = [
        f"{counted(trouble.students, 'student')}: {trouble.headline.replace('`', '')}"
        for trouble in overview.commonest("mistakes")[:MOST_MISTAKES]
    ]
    if mistakes:
        say_lines(["", *mistakes])
    show_standing(overview, results)


def show_standing(overview: Overview, results: Path) -> None:
    places = [
        f"Class page: {results / CLASS_PAGE}",
        f"Grades:     {results / GRADES}",
        f"To return:  {results / PAGES}",
    ]
    for paragraph in filter(None, [list(changes(overview)), list(_to_attend_to(overview, results)), places]):
        say_lines(["", *paragraph])


def overruled(overview: Overview) -> Iterator[str]:
    if ids := [person.id for person in overview.overruled]:
        yield f"Marks that you typed in {GRADES} stand in place of the checker's: {named(ids)}"


def changes(overview: Overview) -> Iterator[str]:
    """Those whose grades changed alike share a line."""
    alike = defaultdict(list)
    for change in overview.changes:
        alike[f"{change.what} ({change.why})"].append(change.student)
    if alike:
        yield f"Changed, for {counted(len(overview.changes), 'student')}:"
    yield from (f"  {', '.join(ids)}: {how}" for how, ids in list(alike.items())[:MOST_CHANGES])
    if len(alike) > MOST_CHANGES:
        yield "  The class page lists the others."
    if overview.unread:
        yield f"Not read: {named(overview.unread)}. Save a sheet under its own name, as .csv or .xlsx."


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
    if held := list(dict.fromkeys(person.id for person, _ in overview.held)):
        yield f"Pending, for reasons on the class page: {named(held)}"
    yield from overruled(overview)
    if overview.late:
        yield f"Late: {named([person.id for person in overview.late])}"
    if overview.untimed:
        yield f"Taken as on time, since the LMS gave no time: {named([person.id for person in overview.untimed])}"
    if pairs := list(dict.fromkeys(" and ".join(one.students) for one in overview.run.likenesses)):
        yield f"Likely copies, side by side on the class page: {named(pairs)}"
    if overview.comments:
        yield f"Comments, on the class page: {named([person.id for person, _ in overview.comments])}"
    if overview.saw_solution:
        yield f"Opened a solution: {named([person.id for person, _ in overview.saw_solution])}"
    if overview.unmarked:
        unmarked = counted(overview.unmarked, "explanation")
        yield f"Pending: {unmarked} to mark, with `check mark` or in {results / MARKING}"
        yield "  (To leave explanations out of the grade, add --no-explanations.)"
    untouched = [outcomes.exercise for outcomes in overview.outcomes.values() if outcomes.is_untouched]
    if untouched:
        numbers = ", ".join(str(exercise.number) for exercise in untouched)
        points = sum(exercise.out_of for exercise in untouched)
        yield f"Nobody started these, which count for {shown(points)} points: {numbers}"
        yield f"  (To take them out, add --drop {numbers.replace(' ', '')}.)"
