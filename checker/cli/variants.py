"""`check variants`: a workspace with data of their own for each student."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from checker.cli.options import FOLDER, language_option, pack_option

if TYPE_CHECKING:
    from checker.languages.language import Language

EXISTING_FILE = click.Path(path_type=Path, dir_okay=False, exists=True)


@click.command()
@click.argument("roster", type=EXISTING_FILE, required=False)
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=FOLDER,
    help="The class's folder, which gets students/ and instructor/.",
)
@click.option(
    "--count", type=click.IntRange(1, 20_000), metavar="N", help="Make N anonymous variants, with no roster."
)
@click.option("--exercises", metavar="LIST", help="The exercises to set, such as 1-9,12. By default, all.")
@click.option("--notebook", is_flag=True, help="Give the students notebooks in place of scripts.")
@click.option(
    "--ranges", type=EXISTING_FILE, metavar="FILE", help="A TOML file of ranges for the true parameters."
)
@language_option
@pack_option
def variants(
    roster: Path | None,
    out: Path,
    count: int | None,
    exercises: str | None,
    notebook: bool,
    language: "Language | None",
    ranges: Path | None,
    pack: str | None,
) -> int:
    """Make each student's own data and workspace, and your answer key.

    ROSTER is a list of ids, or a download from your LMS. Run the command again to add
    students or exercises: it changes nobody's data and overwrites nobody's work.
    """
    if (roster is None) == (count is None):
        raise click.UsageError("Give either a ROSTER or --count N.")

    from checker.lms.roster import read_roster
    from checker.render.summaries import named, progress_bar, say_lines
    from checker.report import counted
    from checker.variants.course import INSTRUCTOR, KEY_PAGE, KEY_TABLE, STUDENTS
    from checker.variants.ranges import read_ranges
    from checker.variants.run import anonymous, make_variants

    students = read_roster(roster) if roster else anonymous(count or 0)
    with progress_bar("Making variants") as show_progress:
        summary = make_variants(
            students,
            out,
            pack=pack,
            exercises=exercises,
            notebook=notebook,
            language=language.name if language else None,
            ranges=read_ranges(ranges) if ranges else None,
            on_progress=show_progress,
        )

    lines = []
    if summary.new:
        lines.append(
            f"Made {counted(summary.new, 'verified variant')}, with {counted(summary.redraws, 'redraw')}."
        )
    if summary.kept:
        lines.append(f"Kept the data and work of {counted(summary.kept, 'earlier student')}.")
    if summary.kept and summary.ranges_changed:
        lines.append("The new ranges apply only to new students. For new data all round, use a new --out.")
    if summary.unlisted:
        lines.append(f"Not listed this time, but still in the class: {named(summary.unlisted)}.")
    if summary.unjudged:
        lines.append(
            f"Only your grading can judge exercise {', '.join(map(str, summary.unjudged))}, where the right values "
            "depend on the student's own choices. Their own check says so."
        )
    lines += [
        f"Give each student their own folder from {out / STUDENTS}.",
        f"Keep {out / INSTRUCTOR} private, and back it up: it holds the secret and the key.",
        f"Answer key: {out / INSTRUCTOR / KEY_PAGE}, and {KEY_TABLE} beside it.",
    ]
    say_lines(lines)
    return 0


COMMANDS: list[click.Command] = [variants]
