"""`check new` and `check audit`: write exercises, and test them."""

import dataclasses
import json
from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False), default="my_pack")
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
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def audit(pack: str | None, exercises: str | None, seeds: int, as_json: bool) -> int:
    """Test the exercises themselves. PACK is a folder or package; by default, the built-in ones."""
    from rich.progress import track

    from checker.checking.audit import audit_pack
    from checker.packs.pack import find_pack
    from checker.render.figures import plot_svg
    from checker.render.terminal import make_console, printable, tick

    tasks = find_pack(pack).select(exercises)
    progress, console = make_console(stderr=True), make_console()
    audits = list(
        track(
            audit_pack(tasks, seeds, plot_svg),
            "Auditing",
            len(tasks),
            console=progress,
            transient=True,
            disable=not progress.is_terminal,
        )
    )
    if as_json:
        click.echo(json.dumps({"exercises": [dataclasses.asdict(result) for result in audits]}, indent=2))
    else:
        for task, result in zip(tasks, audits, strict=True):
            summary = f"{task.number:2} {task.title}: practice cases and {result.seeds} seeds, {result.redraws} redrawn"
            console.print(tick(console, not result.faults), printable(summary))
            for fault in result.faults[:5]:
                console.print(printable(f"     {fault}"), soft_wrap=True)
    return int(any(result.faults for result in audits))


COMMANDS: list[click.Command] = [new, audit]
