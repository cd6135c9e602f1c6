"""`check export`: handing results on to other systems."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from checker.cli.grading import assignment_options, read_assignment


@click.group()
def export() -> None:
    """Pass grades on to your LMS."""


@export.command()
@click.argument("results_dir", type=click.Path(path_type=Path))
@click.argument("download", metavar="GRADEBOOK", type=click.Path(path_type=Path))
@click.option("--column", required=True, metavar="NAME", help="The assignment's name in the gradebook.")
@click.option(
    "--out", required=True, metavar="FILE", type=click.Path(path_type=Path), help="The copy to upload."
)
def gradebook(results_dir: Path, download: Path, column: str, out: Path) -> int:
    """Fill one column of a Blackboard, Canvas or Moodle gradebook.

    RESULTS_DIR is the folder that `check grade` wrote, and GRADEBOOK is the file that you downloaded.
    The copy differs from it only in that column. Marks that you have typed since grading are included.
    """
    from checker.grading.summary import overruled
    from checker.grading.writeup import take_in_marks
    from checker.lms.gradebook import fill_gradebook
    from checker.render.summaries import say, some

    overview = take_in_marks(results_dir)
    done = fill_gradebook(results_dir, download, column, out)
    out_of = " or ".join(f"{points:g}" for points in sorted(done.out_of))
    lines = [f"Filled {done.column!r} for {some(done.filled, 'student')}."]
    if done.filled and done.points_possible is None:
        lines.append(f"The gradebook states no points possible, so the totals stay out of {out_of}.")
    elif done.filled and done.out_of != {done.points_possible}:
        lines.append(f"Totals out of {out_of} were scaled to the column's {done.points_possible:g} points.")
    if done.replaced:
        lines.append("Replaced: " + ", ".join(f"{student} (was {old})" for student, old in done.replaced))
    if overview:
        lines += overruled(overview)
    by_reason = defaultdict(list)
    for student, reason in done.left:
        by_reason[reason].append(student)
    lines += [f"Not filled ({reason}): {', '.join(students)}" for reason, students in by_reason.items()]
    say([*lines, f"Upload {out} to your LMS."])
    return 0


@export.command()
@click.option(
    "--out",
    required=True,
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The zip to upload.",
)
@assignment_options
def gradescope(out: Path, **options: Any) -> int:
    """Build a Gradescope autograder.

    It marks the functions and the choices. Explanations are for you to mark in Gradescope.
    """
    from checker.grading.gradescope import build_autograder

    assignment = read_assignment(**options, explanations=False)
    build_autograder(assignment, out)
    points = sum(item.out_of for item in assignment.items)
    click.echo(
        f"Upload {out} as the autograder of a programming assignment with {points:g} autograder points."
    )
    click.echo("It holds the answers, so keep it from students.")
    return 0


COMMANDS: list[click.Command] = [export]
