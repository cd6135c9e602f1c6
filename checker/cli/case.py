"""The command behind `load_case` in a language that cannot import the checker."""

import click

from checker.cli.options import number_argument, pack_option, seed_option
from checker.errors import InputError
from checker.languages import LANGUAGES


@click.command(hidden=True)
@number_argument
@click.option("--case", "position", type=int, default=1)
@click.option("--language", type=click.Choice(list(LANGUAGES)), required=True)
@seed_option
@pack_option
def case(number: int, position: int, language: str, seed: int | None, pack: str | None) -> int:
    """Print the arguments of one of exercise N's cases, as code."""
    from checker.workspace.folder import find_workspace

    workspace = find_workspace(pack=pack)
    case_set = workspace.case_set(workspace.pack.task(number), seed)
    if not 1 <= position <= len(case_set.cases):
        raise InputError(f"Exercise {number} has the cases 1 to {len(case_set.cases)}.")
    arguments = case_set.cases[position - 1].arguments
    in_order = {name: arguments[name] for name in case_set.exercise.parameters}
    click.echo(LANGUAGES[language].case_code(in_order), nl=False)
    return 0


COMMANDS: list[click.Command] = [case]
