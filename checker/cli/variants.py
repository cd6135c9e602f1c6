"""`check variants`: a workspace with data of their own for each student."""

from pathlib import Path

import click

from checker.cli.exercise import pack_option

FILE = click.Path(path_type=Path, dir_okay=False, exists=True)
IDS_SHOWN = 10


@click.command()
@click.argument("roster", type=FILE, required=False)
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path, file_okay=False),
    help="The class's folder, which gets students/ and instructor/.",
)
@click.option(
    "--count", type=click.IntRange(1, 20_000), metavar="N", help="Make N anonymous variants, with no roster."
)
@click.option("--exercises", metavar="LIST", help="The exercises to set, such as 1-9,12. By default, all.")
@click.option("--notebook", is_flag=True, help="Give the students notebooks in place of scripts.")
@click.option("--ranges", type=FILE, metavar="FILE", help="A TOML file of ranges for the true parameters.")
@pack_option
def variants(
    roster: Path | None,
    out: Path,
    count: int | None,
    exercises: str | None,
    notebook: bool,
    ranges: Path | None,
    pack: str | None,
) -> int:
    """Make each student's own data and workspace, and your answer key.

    ROSTER is a list of ids, or a download from Blackboard, Canvas or Moodle. Run the command again to add
    students or exercises: it changes nobody's data and overwrites nobody's work.
    """
    if (roster is None) == (count is None):
        raise click.UsageError("Give either a ROSTER or --count N.")

    from rich.progress import MofNCompleteColumn, Progress

    from checker.classroom.roster import read_roster
    from checker.render.terminal import make_console, printable
    from checker.variants.answer_key import KEY_PAGE, KEY_TABLE
    from checker.variants.course import INSTRUCTOR, STUDENTS
    from checker.variants.making import anonymous, make_variants
    from checker.variants.ranges import read_ranges

    students = read_roster(roster) if roster else anonymous(count or 0)
    console = make_console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Making variants", total=len(students))
        outcome = make_variants(
            students,
            out,
            pack=pack,
            exercises=exercises,
            notebook=notebook,
            ranges=read_ranges(ranges) if ranges else None,
            on_progress=lambda done, total: bar.update(task, completed=done, total=total),
        )

    lines = []
    if outcome.new:
        lines.append(
            f"Made {_some(outcome.new, 'verified variant')}, with {_some(outcome.redraws, 'redraw')}."
        )
    if outcome.kept:
        lines.append(f"Kept the data and work of {_some(outcome.kept, 'earlier student')}.")
    if outcome.kept and outcome.ranges_changed:
        lines.append("The new ranges apply only to new students. For new data all round, use a new --out.")
    if unlisted := outcome.unlisted:
        ids = ", ".join(unlisted[:IDS_SHOWN]) + (" and others" if unlisted[IDS_SHOWN:] else "")
        lines.append(f"Not listed this time, but still in the class: {ids}.")
    if outcome.unjudged:
        lines.append(
            f"Only your grading can judge exercise {', '.join(map(str, outcome.unjudged))}, where the right values "
            "depend on the student's own choices. Their own check says so."
        )
    lines += [
        f"Give each student their own folder from {out / STUDENTS}.",
        f"Keep {out / INSTRUCTOR} private, and back it up: it holds the secret and the key.",
        f"Answer key: {out / INSTRUCTOR / KEY_PAGE}, and {KEY_TABLE} beside it.",
    ]
    click.echo(printable("\n".join(lines)))
    return 0


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


COMMANDS: list[click.Command] = [variants]
