"""The commands that check: `exercise`, `all` and `watch`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from checker.errors import InputError

if TYPE_CHECKING:
    from checker.packs.pack import Task
    from checker.workspace.folder import Workspace


def exercise_number(context: click.Context, _: click.Parameter, typed: str) -> int:
    if not typed.isdecimal():
        raise InputError(f"Give the exercise's number, as in `check {context.info_name} 3`.")
    return int(typed)


def seconds(_: click.Context, __: click.Parameter, value: float) -> float:
    if value != value:  # NaN lies outside no range.
        raise click.BadParameter("nan is not a number of seconds.")
    return value


pack_option = click.option(
    "--pack",
    metavar="PACK",
    help="A folder or installed package of exercises, in place of the built-in ones.",
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0.1, 3600),
    callback=seconds,
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="The time allowed for each call of the function.",
)
number_argument = click.argument("number", metavar="N", default="", callback=exercise_number)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
no_page_option = click.option("--no-page", is_flag=True, help="Write no feedback page.")
open_option = click.option("--open", "open_page", is_flag=True, help="Open the feedback in your browser.")
seed_option = click.option("--seed", type=int, metavar="S", help="Draw fresh cases from this seed.")


@click.command()
@number_argument
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False, exists=True), required=False)
@json_option
@no_page_option
@open_option
@seed_option
@timeout_option
@pack_option
def exercise(
    number: int,
    file: Path | None,
    as_json: bool,
    no_page: bool,
    open_page: bool,
    seed: int | None,
    timeout: float,
    pack: str | None,
) -> int:
    """Check exercise N. FILE is a script or notebook; by default, the workspace's own."""
    from checker.workspace.checking import WorkspaceChecker
    from checker.workspace.folder import find_workspace, from_here

    workspace = find_workspace(pack=pack)
    task = workspace.pack.task(number)
    file = file or workspace.file(task)
    if is_new := not file.exists():
        from checker.languages.python.listings import starter_for
        from checker.workspace.setup import write_new

        refuse_beside_a_workspace(workspace, number)
        write_new(file, starter_for(task, file).encode())

    # The worker imports its libraries while we import ours.
    with WorkspaceChecker(
        workspace, [file], reused=False, pages=not no_page, seed=seed, timeout=timeout
    ) as checks:
        from checker.workspace import screens

        if as_json:
            report = checks.check(task, file)
            click.echo(json.dumps(report.to_json(), indent=2))
        elif is_new:
            report = checks.check(task, file, lambda _: screens.show_new_starter(task, from_here(file)))
        else:
            report = checks.check(task, file, screens.show_verdict)
            screens.show_way_on(workspace, report)
    if open_page and report.page:
        click.launch(workspace.page(task).as_uri())
    return report.exit_status


@click.command("all")
@json_option
@no_page_option
@open_option
@seed_option
@timeout_option
@pack_option
def check_all(
    as_json: bool, no_page: bool, open_page: bool, seed: int | None, timeout: float, pack: str | None
) -> int:
    """Check every exercise in the workspace."""
    from checker.workspace.checking import WorkspaceChecker
    from checker.workspace.folder import find_workspace

    workspace = find_workspace(pack=pack)
    files = exercise_files(workspace)
    with WorkspaceChecker(workspace, files, pages=not no_page, seed=seed, timeout=timeout) as checks:
        from checker.workspace import screens

        announce = (lambda _: None) if as_json else screens.show_one_line
        reports = []
        for file, task in files.items():
            try:
                reports.append(checks.check(task, file, announce))
            except InputError as error:  # One broken exercise should not hold up the others.
                click.echo(f"Error: {error}", err=True)
    if not reports:
        return 2
    missing = [task.number for task in workspace.tasks if workspace.is_set_up and task not in files.values()]
    if as_json:
        click.echo(
            json.dumps({"exercises": [report.to_json() for report in reports], "missing": missing}, indent=2)
        )
    else:
        screens.show_totals(workspace, reports, missing)
    if open_page and reports[0].page:
        click.launch((workspace.index if workspace.is_set_up else Path(reports[0].page).resolve()).as_uri())
    if len(reports) < len(files):
        return 2
    return max([report.exit_status for report in reports] + [1] * len(missing))


@click.command()
@open_option
@seed_option
@timeout_option
@pack_option
def watch(open_page: bool, seed: int | None, timeout: float, pack: str | None) -> int:
    """Check each exercise as you save it. An open feedback page follows along."""
    from checker.workspace.checking import WorkspaceChecker
    from checker.workspace.folder import find_workspace

    workspace = find_workspace(pack=pack)
    with WorkspaceChecker(workspace, exercise_files(workspace), seed=seed, timeout=timeout) as checks:
        from checker.cli.watching import Watch

        Watch(checks, open_page).run()
    return 0


def exercise_files(workspace: "Workspace") -> "dict[Path, Task]":
    from checker.workspace.overview import no_workspace
    from checker.workspace.progress import read_progress

    read_progress(workspace)  # One from a newer Heldout is refused here, once.
    files = {file: task for task in workspace.tasks if (file := workspace.file(task)).exists()}
    if not files:
        raise InputError(
            "There are no exercise files. `check init` brings them back."
            if workspace.is_set_up
            else no_workspace(workspace)
        )
    return files


def refuse_beside_a_workspace(workspace: "Workspace", number: int) -> None:
    """Someone who forgot to `cd` should not be handed a second, empty copy of their exercise."""
    from checker.workspace.overview import no_workspace

    has_file = workspace.file(workspace.pack.task(number)).exists()
    if not workspace.is_set_up and not has_file and workspace.nested():
        raise InputError(no_workspace(workspace))


COMMANDS: list[click.Command] = [exercise, watch, check_all]
