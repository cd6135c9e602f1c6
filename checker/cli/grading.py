"""`check grade`: grade a class."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from checker.cli.exercise import pack_option, timeout_option

if TYPE_CHECKING:
    from checker.grading.run import Assignment

PATH = click.Path(path_type=Path)
CHECKER_FAULT = 3


def assignment_options(command: Callable[..., int]) -> Callable[..., int]:
    """The options that `read_assignment` takes."""
    options = [
        click.option("--variants", metavar="DIR", type=PATH, help="The folder that `check variants` made."),
        click.option("--exercises", metavar="LIST", help="Such as 1-9,12. By default, all that were set."),
        click.option(
            "--points",
            metavar="FILE",
            type=PATH,
            help="A TOML file of points. By default a function is worth 6, a choice 2 and an explanation 2.",
        ),
        pack_option,
        timeout_option,
        click.option(
            "--trust-submissions",
            is_flag=True,
            help="Run students' code unconfined, with all of your own rights.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def read_assignment(
    variants: Path | None,
    exercises: str | None,
    points: Path | None,
    pack: str | None,
    timeout: float,
    trust_submissions: bool,
    *,
    explanations: bool,
) -> "Assignment":
    from checker.grading.points import assign
    from checker.grading.run import Assignment
    from checker.packs.pack import find_pack
    from checker.variants.course import open_course

    course = open_course(variants) if variants else None
    found = find_pack(pack or (course.pack if course else None))
    assigned = assign(found, exercises, course.exercises if course else [], points, explanations=explanations)
    return Assignment(found, assigned, course, timeout, trust_submissions)


@click.command()
@click.argument("submissions", type=PATH)
@click.option("--out", required=True, metavar="DIR", type=PATH, help="The folder for grades and pages.")
@click.option("--roster", metavar="FILE", type=PATH, help="Who is in the class, if there are no variants.")
@assignment_options
@click.option(
    "--no-explanations", is_flag=True, help="Give explanations no points, so that none awaits marking."
)
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="How many to grade at once. By default, one a core."
)
def grade(
    submissions: Path, out: Path, roster: Path | None, no_explanations: bool, jobs: int | None, **options: Any
) -> int:
    """Grade a class. SUBMISSIONS is a folder, or the zip from your LMS.

    Run it again to resume, to grade late work or to take in marks that you have typed.
    Only what has changed is graded again.
    """
    from checker.grading.run import grade_class
    from checker.grading.summary import show_summary
    from checker.lms.roster import read_roster
    from checker.parallel import usable_cores
    from checker.render.summaries import progress_bar

    assignment = read_assignment(**options, explanations=not no_explanations)
    students = read_roster(roster) if roster else None
    with progress_bar("Grading") as show_progress:
        overview, new = grade_class(
            submissions, out, assignment, students, jobs or usable_cores(), show_progress
        )
    show_summary(overview, new, out)
    return CHECKER_FAULT if overview.faults else 0


COMMANDS: list[click.Command] = [grade]
