"""The command behind `load_case` in a language that cannot import the checker."""

import click

from checker.cli.options import number_argument, pack_option, seed_option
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

    arguments = find_workspace(pack=pack).arguments(number, position, seed)
    click.echo(LANGUAGES[language].case_code(arguments), nl=False)
    return 0


COMMANDS: list[click.Command] = [case]
