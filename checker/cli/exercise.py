"""The commands that check: `exercise`, `all` and `watch`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from checker.cli import BAD_INPUT
from checker.cli.options import (
    FILE,
    json_option,
    language_option,
    no_page_option,
    number_argument,
    open_option,
    pack_option,
    seed_option,
    timeout_option,
)
from checker.errors import InputError

if TYPE_CHECKING:
    from checker.languages.language import Language
    from checker.packs.pack import Task
    from checker.workspace.folder import Workspace


@click.command()
@number_argument
@click.argument("file", type=FILE, required=False)
@language_option
@json_option
@no_page_option
@open_option
@seed_option
@timeout_option
@pack_option
def exercise(
    number: int,
    file: Path | None,
    language: "Language | None",
    as_json: bool,
    no_page: bool,
    open_page: bool,
    seed: int | None,
    timeout: float,
    pack: str | None,
) -> int:
    """Check exercise N. FILE is a script, notebook or document; by default, the one that you worked on."""
    from checker.workspace.checking import WorkspaceChecker
    from checker.workspace.folder import find_workspace
    from checker.workspace.work import language_of, own_file

    workspace = find_workspace(pack=pack)
    task = workspace.pack.task(number)
    if file and not file.exists() and not (workspace.is_set_up and workspace.is_starter_name(task, file)):
        raise InputError(f"There is no file called {file}.")
    file = file or own_file(workspace, task, language)
    if is_new := not file.exists():
        from checker.workspace.setup import add_starter

        refuse_beside_a_workspace(workspace, number)
        add_starter(workspace, task, file)

    # The worker imports its libraries while we import ours.
    with WorkspaceChecker(
        workspace, [file], reused=False, pages=not no_page, seed=seed, timeout=timeout
    ) as checks:
        from checker.render import terminal
        from checker.workspace import screens
        from checker.workspace.standing import standing_of

        if as_json:
            report = checks.check(task, file)
            click.echo(json.dumps(screens.seen_from_here(report).to_json(), indent=2))
        elif is_new:
            report = checks.check(task, file)
            screens.show_new_starter(standing_of(workspace, task), language_of(workspace, file), file)
        else:
            report = checks.check(task, file, screens.show_verdict)
            screens.show_blocks([*terminal.details(report), screens.way_on(workspace, report)])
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

        reports = []
        for file, task in files.items():
            try:
                reports.append(screens.seen_from_here(checks.check(task, file, follow=False)))
            except InputError as error:  # One broken exercise should not hold up the others.
                click.echo(f"Error: {error}", err=True)
            else:
                if not as_json:
                    screens.show_one_line(reports[-1])
    if not reports:
        return BAD_INPUT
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
        return BAD_INPUT
    return max(int(bool(missing)), *(report.exit_status for report in reports))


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
    from checker.workspace.work import own_file

    read_progress(workspace)  # One from a newer Heldout is refused here, once.
    files = {file: task for task in workspace.tasks if (file := own_file(workspace, task)).exists()}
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

    has_file = bool(workspace.files(workspace.pack.task(number)))
    if not workspace.is_set_up and not has_file and workspace.nested():
        raise InputError(no_workspace(workspace))


COMMANDS: list[click.Command] = [exercise, watch, check_all]
