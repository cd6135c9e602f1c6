"""The list of commands, and what becomes of their errors."""

import os
import traceback

import click

from checker.cli import (
    BAD_INPUT,
    CHECKER_FAULT,
    EXERCISE_FILE,
    EXERCISE_NUMBER,
    INTERRUPTED,
    authoring,
    case,
    exercise,
    export,
    grading,
    statistics,
    variants,
    workspace,
)
from checker.errors import InputError

SECTIONS = {
    "Working on the exercises": [*workspace.COMMANDS, *exercise.COMMANDS, *case.COMMANDS],
    "Exploring data and models": statistics.COMMANDS,
    "Teaching a class": [*variants.COMMANDS, *grading.COMMANDS, *export.COMMANDS, *authoring.COMMANDS],
}


class Commands(click.Group):
    """Understands what beginners type, and lists the commands by who they are for."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, *rest = args
        if name.lower() == "exercise" and rest and EXERCISE_FILE.fullmatch(rest[0]):
            name, *rest = rest
        if found := EXERCISE_FILE.fullmatch(name):
            args = ["exercise", found[1], name, *rest]
        elif found := EXERCISE_NUMBER.fullmatch(name):
            args = ["exercise", found[1], *rest]
        elif name.lower() == "help":
            args = [*rest[:1], "--help"]
            if not rest:
                click.echo(ctx.get_help())
                ctx.exit()
        elif name.lower() not in self.commands and not name.startswith("-"):
            import difflib

            nearest = difflib.get_close_matches(name.lower(), self.commands, n=1)
            advice = (
                f"Did you mean `check {nearest[0]}`?" if nearest else "`check --help` lists the commands."
            )
            raise InputError(f"There is no command {name!r}. {advice}")
        else:
            args = [name.lower(), *rest]
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in SECTIONS.items():
            with formatter.section(heading):
                listed = [command for command in commands if not command.hidden]
                formatter.write_dl([(str(one.name), one.get_short_help_str(200)) for one in listed])


@click.group(
    cls=Commands,
    commands=[command for commands in SECTIONS.values() for command in commands],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="heldout", message="heldout %(version)s")
@click.pass_context
def check(context: click.Context) -> None:
    """Exercises on why a model that fits better can predict worse.

    Begin with `check init my-work`. By itself, `check` shows your progress, and `check 3` checks exercise 3.
    """
    if not context.invoked_subcommand:
        context.invoke(workspace.list_progress)


def run_command(arguments: list[str] | None) -> int:
    try:
        return int(check.main(arguments, prog_name="check", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        return BAD_INPUT
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        click.echo(f"Error: {error.strerror or error}{place}", err=True)
        return BAD_INPUT
    except click.Abort:
        click.echo("Stopped.", err=True)
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("HELDOUT_DEBUG"):
            traceback.print_exc()
        click.echo(
            f"Heldout itself went wrong ({type(error).__name__}: {error}). Your files are unchanged.\n"
            "To report it, run the command again with HELDOUT_DEBUG=1 set and send what it prints.",
            err=True,
        )
        return CHECKER_FAULT
