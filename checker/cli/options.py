"""The options and arguments that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from checker.errors import InputError

if TYPE_CHECKING:
    from checker.languages.language import Language

PATH = click.Path(path_type=Path)
FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)


def exercise_number(context: click.Context, _: click.Parameter, typed: str) -> int:
    if not typed.isdecimal():
        raise InputError(f"Give the exercise's number, as in `check {context.info_name} 3`.")
    return int(typed)


def seconds(_: click.Context, __: click.Parameter, value: float) -> float:
    if value != value:  # NaN lies outside no range.
        raise click.BadParameter("nan is not a number of seconds.")
    return value


def language_named(_: click.Context, __: click.Parameter, typed: str | None) -> "Language | None":
    if typed is None:
        return None
    from checker.languages import LANGUAGES

    if typed.lower() not in LANGUAGES:
        raise click.BadParameter(f"{typed!r} is not one of {', '.join(LANGUAGES)}.")
    return LANGUAGES[typed.lower()]


language_option = click.option(
    "--language", callback=language_named, metavar="NAME", help="The language to work in: python or r."
)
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
