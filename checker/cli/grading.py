"""`check grade` and `check mark`: grade a class."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from checker.cli import CHECKER_FAULT
from checker.cli.options import PATH, pack_option, timeout_option

if TYPE_CHECKING:
    from checker.grading.assignment import Assignment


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


def read_assignment(**options: Any) -> "Assignment":
    """One that has no results folder."""
    from checker.grading.assignment import Options, settle
    from checker.grading.records import Records
    from checker.storage import temporary_folder

    with temporary_folder() as empty:
        return settle(Options(**options), Records(empty))


@click.command()
@click.argument("submissions", type=PATH)
@click.option("--out", required=True, metavar="DIR", type=PATH, help="The folder for grades and pages.")
@click.option("--roster", metavar="FILE", type=PATH, help="Who is in the class, if there are no variants.")
@assignment_options
@click.option("--drop", metavar="LIST", help="Take these exercises out of the assignment.")
@click.option(
    "--explanations/--no-explanations",
    default=None,
    help="Whether explanations earn points, and so await your marks. At first they do.",
)
@click.option("--due", metavar="TIME", help='The deadline in your time zone, such as "2027-03-01 23:59".')
@click.option(
    "--sandbox",
    type=click.Choice(["landlock", "container"]),
    help="How students' code is confined. By default Landlock on Linux, and a container elsewhere.",
)
@click.option(
    "--image", metavar="IMAGE", help="A container image of your own, in place of the one that Heldout builds."
)
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="How many to grade at once. By default, one a core."
)
def grade(
    submissions: Path,
    out: Path,
    roster: Path | None,
    jobs: int | None,
    **options: Any,
) -> int:
    """Grade a class. SUBMISSIONS is a folder, or the zip from your LMS.

    Run it again to resume, to grade late work or to take in marks that you have typed.
    The results folder remembers your options, and only what has changed is graded again.
    """
    from checker.grading.assignment import Options
    from checker.grading.run import grade_class
    from checker.grading.summary import show_summary
    from checker.parallel import usable_cores
    from checker.render.summaries import progress_bar

    if click.get_current_context().get_parameter_source("timeout") is click.core.ParameterSource.DEFAULT:
        del options["timeout"]
    with progress_bar("Grading") as show_progress:
        overview, new = grade_class(
            submissions, out, Options(**options), roster, jobs or usable_cores(), show_progress
        )
    show_summary(overview, new, out)
    return CHECKER_FAULT if overview.faults else 0


@click.command()
@click.argument("results", type=PATH)
@click.option("--hide-names", is_flag=True, help="Begin with the students' names hidden.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="By default, any that is free."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def mark(results: Path, hide_names: bool, port: int, no_browser: bool) -> int:
    """Mark explanations and settle pending cases in your browser.

    RESULTS is the folder that `check grade` wrote. The pages are served to this computer alone.
    """
    import contextlib
    import threading
    import webbrowser

    from checker.grading.marking.server import serve
    from checker.grading.marking.session import MarkingSession
    from checker.grading.records import Records
    from checker.grading.summary import changes, show_standing
    from checker.parallel import tidy_when_killed
    from checker.render.summaries import say_lines

    def announce(address: str) -> None:
        say_lines([f"Mark at {address}", "Each mark is saved at once. Press Ctrl+C when you have finished."])
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    marking = MarkingSession(Records(results), hides_names=hide_names)
    say_lines(changes(marking.write_up()))
    with tidy_when_killed(), contextlib.suppress(KeyboardInterrupt):
        serve(marking, port, announce)
    show_standing(marking.write_up(), results)
    return 0


COMMANDS: list[click.Command] = [grade, mark]
