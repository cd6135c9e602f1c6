"""The `check` command. Commands import what they need when they run, so that help comes at once."""

import gc
import io
import os
import sys
import traceback

import click

from checker.cli import authoring, classroom, exercise, export, statistics, workspace
from checker.errors import InputError

BAD_INPUT, CHECKER_FAULT, INTERRUPTED = 2, 3, 130


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="heldout")
def check() -> None:
    """Exercises on why a model that fits better can predict worse."""


for module in (exercise, workspace, statistics, classroom, export, authoring):
    for command in module.COMMANDS:
        check.add_command(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # Windows code pages lack many characters.
    # Our matrices are small, and idle BLAS threads would compete with the worker for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage among the libraries' many objects is a fifth of the time to start and to exit.
    gc.set_threshold(50_000)
    status = run()
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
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
