"""Keep the checker's imports and its templates loaded between checks, in a process in the background.

This side is all that a repeated check has to import, so it stays light.
"""

import contextlib
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from checker.errors import InputError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from pathlib import Path

    from checker.workspace.warm.changes import KeptLauncher

T = TypeVar("T")
SILENCE_SECONDS = 15  # A warm process that is at work says so several times a second.

kept: "KeptLauncher | None" = None  # Set only inside the warm process.


class Retired(Exception):
    """The warm process is out of date, and has made way for a new one."""


def call(function: Callable[..., T], *arguments: object, cold: Callable[[], T] | None = None) -> T:
    """As `function(*arguments)`, but in the warm process if all goes well there. All three must pickle.

    Otherwise it is called here, or `cold` is, in its place.
    """
    paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    if os.environ.get("HELDOUT_WARM") != "0" and not kept and all(map(os.path.isabs, paths)):
        try:
            result: T = _call_warm(function, arguments)
        except Exception:  # Whatever the trouble, a cold call is still right.
            pass
        else:
            if isinstance(result, InputError):
                raise result
            return result
    return cold() if cold else function(*arguments)


def launcher_for(pack_folder: "Path") -> "KeptLauncher | None":
    """Inside the warm process, its launcher. From now on a change to this pack retires it."""
    if kept:
        kept.watch_code(pack_folder)
    return kept


def _call_warm(function: Callable[..., object], arguments: tuple[object, ...]) -> Any:
    from checker.workspace.warm.caller import Caller
    from checker.workspace.warm.contact import connect, contact_file

    request = (Caller.this_process(), function, arguments)
    try:
        connection = connect(contact_file().read_text(encoding="utf-8"))
    except (OSError, EOFError, ValueError):  # None is running.
        pass
    else:
        with contextlib.suppress(Retired):
            return _converse(connection, request)
    return _converse(connect(_start()), request)


def _converse(connection: "Connection[Any, Any]", request: object) -> Any:
    with connection:
        connection.send(request)
        while connection.poll(SILENCE_SECONDS):
            match connection.recv():
                case ("stdout" | "stderr") as name, text:
                    print(text, end="", file=getattr(sys, name), flush=True)
                case "result", result:
                    return result
                case ("retired",):
                    raise Retired
                case ("busy",):
                    break
    raise TimeoutError


def _start() -> str:
    """Start a warm process that has nothing of ours open, and return its contact details."""
    import subprocess

    from checker.worker import python_command

    process = subprocess.Popen(
        python_command("checker.workspace.warm.serving"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
        cwd=os.path.abspath(os.sep),  # noqa: PTH100
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    process.returncode = 0  # It is meant to outlive us, so Popen need not warn that it does.
    assert process.stdout
    with process.stdout:
        return process.stdout.readline().decode()
