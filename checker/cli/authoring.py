"""`check new` and `check audit`: write exercises, and test them."""

import dataclasses
import json
from pathlib import Path

import click

from checker.cli.options import FOLDER, json_option


@click.command()
@click.argument("folder", type=FOLDER, default="my_pack")
def new(folder: Path) -> int:
    """Start a pack of your own exercises in FOLDER, or add an exercise to one."""
    from checker.packs.scaffold import add_exercise

    number, path = add_exercise(folder)
    click.echo(f"Wrote {path}, a working exercise to make your own. Test it, and try it as a student:")
    click.echo(f'  check audit "{folder}"\n  check exercise {number} --pack "{folder}"')
    return 0


@click.command()
@click.argument("pack", required=False)
@click.option("--exercises", metavar="LIST", help="Only these, such as 1-9,12.")
@click.option(
    "--seeds", type=click.IntRange(0, 10_000), default=3, show_default=True, help="Fresh draws to try."
)
@json_option
def audit(pack: str | None, exercises: str | None, seeds: int, as_json: bool) -> int:
    """Test the exercises themselves. PACK is a folder or package; by default, the built-in ones."""
    from checker.checking.audit import audit_pack
    from checker.languages import LANGUAGES
    from checker.packs.pack import find_pack
    from checker.render.figures import plot_svg
    from checker.render.plain import printable
    from checker.render.summaries import progress_bar
    from checker.render.terminal import make_console, tick

    tasks, audits = find_pack(pack).select(exercises), []
    with progress_bar("Auditing") as show_progress:
        show_progress(0, len(tasks))
        for result in audit_pack(tasks, seeds, plot_svg):
            audits.append(result)
            show_progress(len(audits), len(tasks))
    if as_json:
        click.echo(json.dumps({"exercises": [dataclasses.asdict(result) for result in audits]}, indent=2))
    else:
        console = make_console()
        for task, result in zip(tasks, audits, strict=True):
            summary = f"{task.number:2} {task.title}: practice cases and {result.seeds} seeds, {result.redraws} redrawn"
            console.print(tick(console, not result.faults), printable(summary))
            for fault in result.faults[:5]:
                console.print(printable(f"     {fault}"), soft_wrap=True)
    for language in LANGUAGES.values():
        if not language.program.is_installed():
            click.echo(f"{language.title} is not installed, so no code in it was tried.", err=True)
    return int(any(result.faults for result in audits))


COMMANDS: list[click.Command] = [new, audit]
