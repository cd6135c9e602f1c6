"""The commands around checking: `init`, `list`, `show`, `hint`, `solution` and `reset`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from checker.cli.exercise import refuse_beside_a_workspace
from checker.cli.options import FOLDER, language_option, number_argument, pack_option
from checker.errors import InputError

if TYPE_CHECKING:
    from checker.languages.language import Language


@click.command()
@click.argument("folder", type=FOLDER, default=".", metavar="[DIR]")
@click.option(
    "--notebook", is_flag=True, help="Give notebooks, or for R Quarto documents, in place of scripts."
)
@language_option
@click.option("--exercises", "numbers", metavar="LIST", help="Only these exercises, such as 1-9,12.")
@pack_option
def init(
    folder: Path, notebook: bool, language: "Language | None", numbers: str | None, pack: str | None
) -> int:
    """Make a workspace in DIR, or in this folder. It never overwrites a file."""
    from checker.languages.language import as_typed
    from checker.packs.pack import find_pack
    from checker.render.plain import say
    from checker.report import code
    from checker.workspace.folder import Workspace, find_workspace
    from checker.workspace.overview import next_step
    from checker.workspace.settings import SETTINGS_FILE
    from checker.workspace.setup import complete_workspace, first_steps
    from checker.workspace.site import write_pages
    from checker.workspace.standing import standings, up_next

    root = folder.expanduser().resolve()
    is_new = not (root / SETTINGS_FILE).is_file()
    workspace = Workspace(root, find_pack(pack)) if is_new else find_workspace(root, pack)
    if not is_new and notebook and not workspace.settings.notebook:
        raise InputError(
            "This is already a workspace of scripts. For notebooks, make another: `check init --notebook DIR`."
        )
    written = complete_workspace(workspace, numbers, notebook=notebook, language=language)
    workspace = find_workspace(root)
    write_pages(workspace)

    is_here = root == Path.cwd().resolve()
    place = "this folder" if is_here else code(folder)
    if is_new:
        parts = [f"Your workspace is ready in {place}. `check --help` lists the commands."]
    else:
        parts = [f"There is a workspace in {place} already. Files added: {len(written)}. None was changed."]
    if not is_here:
        parts.append(f"Go there first: `cd {as_typed(folder)}`")
    if is_new:
        parts.append(first_steps(workspace).partition("\n\n")[0])
    else:
        parts.append(next_step(up_next(standings(workspace)), lambda file: file.name))
    say("\n\n".join(parts))
    return 0


@click.command("list")
@pack_option
def list_progress(pack: str | None) -> int:
    """Show your progress, and what to do next."""
    from checker.workspace.folder import find_workspace
    from checker.workspace.overview import show_progress

    show_progress(find_workspace(pack=pack))
    return 0


@click.command()
@number_argument
@language_option
@pack_option
def show(number: int, language: "Language | None", pack: str | None) -> int:
    """Print the task of exercise N."""
    from checker.workspace.folder import find_workspace
    from checker.workspace.screens import show_task
    from checker.workspace.standing import standing_of

    workspace = find_workspace(pack=pack)
    standing = standing_of(workspace, workspace.pack.task(number))
    show_task(standing, language or standing.language)
    return 0


@click.command()
@number_argument
@language_option
@pack_option
def hint(number: int, language: "Language | None", pack: str | None) -> int:
    """Give one more hint, or the one that fits your last mistake."""
    from checker.render.plain import say
    from checker.workspace.folder import find_workspace
    from checker.workspace.hints import next_hint
    from checker.workspace.standing import standing_of

    workspace = find_workspace(pack=pack)
    refuse_beside_a_workspace(workspace, number)
    task = workspace.pack.task(number)
    say(next_hint(workspace, task, language or standing_of(workspace, task).language))
    return 0


@click.command()
@number_argument
@click.option("--yes", "-y", is_flag=True, help="Show it without asking, even before you have passed.")
@language_option
@pack_option
def solution(number: int, yes: bool, language: "Language | None", pack: str | None) -> int:
    """Show a solution to exercise N."""
    from checker.workspace.folder import find_workspace
    from checker.workspace.progress import updating
    from checker.workspace.standing import standing_of

    workspace = find_workspace(pack=pack)
    task = workspace.pack.task(number)
    standing = standing_of(workspace, task)
    listing = (language or standing.language).solution(task)
    if not standing.entry.ever_passed:
        if not yes and not _confirmed(number):
            return 1
        if workspace.is_set_up:
            with updating(workspace, task) as entry:
                entry.saw_solution_first = True
    click.echo(listing, nl=False)
    return 0


def _confirmed(number: int) -> bool:
    question = (
        f"You have not passed exercise {number} yet. `check hint {number}` may be enough.\nShow the solution?"
    )
    try:
        return click.confirm(question, err=True)
    except click.Abort:
        click.echo(f"\nNot shown. `check solution {number} --yes` shows it without asking.", err=True)
        return False


@click.command()
@number_argument
@language_option
@pack_option
def reset(number: int, language: "Language | None", pack: str | None) -> int:
    """Start exercise N again. A copy of your work is kept."""
    from checker.render.plain import say
    from checker.report import code
    from checker.workspace.folder import find_workspace, from_here
    from checker.workspace.reset import start_again
    from checker.workspace.site import write_pages
    from checker.workspace.work import own_file

    workspace = find_workspace(pack=pack)
    task = workspace.pack.task(number)
    refuse_beside_a_workspace(workspace, number)
    file, copy = start_again(workspace, task, own_file(workspace, task, language))
    kept = f" Your work is kept in {code(from_here(copy))}." if copy else ""
    say(f"{code(from_here(file))} is a fresh starter.{kept} If it is open, close it and open it again.")
    workspace.page(task).unlink(missing_ok=True)
    write_pages(workspace)
    return 0


COMMANDS: list[click.Command] = [init, list_progress, show, hint, solution, reset]
