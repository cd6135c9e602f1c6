"""The `check` command. It imports what it needs as it goes, so that help and a repeated check come at once."""

import gc
import io
import os
import re
import sys

BAD_INPUT, CHECKER_FAULT, INTERRUPTED = 2, 3, 130
EXERCISE_FILE = re.compile(r"(?i)(?:.*[/\\])?exercise_(\d+)\.(?:py|ipynb|r|rmd|qmd)")
EXERCISE_NUMBER = re.compile(r"(?i)(?:ex(?:ercise)?[-_]?)?(\d+)")
REPEATED_COMMANDS = ("exercise", "all", "case")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # Windows code pages lack many characters.
    # Our matrices are small, and idle BLAS threads would compete with the worker for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage among the libraries' many objects is a fifth of the time to start and to exit.
    gc.set_threshold(50_000)
    try:
        status = _run_warm(sys.argv[1:]) if _is_repeated(sys.argv[1:]) else run()
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        status = INTERRUPTED
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
    from checker.cli.commands import run_command

    return run_command(arguments)


def _is_repeated(arguments: list[str]) -> bool:
    if not arguments or {"-h", "--help"} & set(arguments):
        return False
    name = arguments[0].lower()
    return name in REPEATED_COMMANDS or any(form.fullmatch(name) for form in (EXERCISE_NUMBER, EXERCISE_FILE))


def _run_warm(arguments: list[str]) -> int:
    from checker.workspace import warm

    return warm.call(run, arguments)
