"""Wait for the student to save a file or to type a letter."""

import os
import queue
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import watchfiles

from checker.languages import CODE_SUFFIXES
from checker.workspace.folder import Workspace

QUIET_MILLISECONDS = 30  # An editor may save in several steps.
LISTEN_MILLISECONDS = 100


def saves_and_keys(workspace: Workspace) -> Iterator[set[Path] | str]:
    """The files of each save, and each line typed. The first item, an empty line, says that watching has begun."""
    typed: queue.SimpleQueue[str] = queue.SimpleQueue()
    typed.put("")
    if sys.stdin.isatty():
        threading.Thread(target=_listen, args=[typed], daemon=True).start()
    root = workspace.root.resolve()

    def is_code(_: watchfiles.Change, name: str) -> bool:
        parts = Path(os.path.relpath(name, root)).parts
        hidden = any(part.startswith(".") or part in ("old-work", "site-packages") for part in parts)
        return name.lower().endswith(CODE_SUFFIXES) and not hidden

    for changes in watchfiles.watch(
        root,
        watch_filter=is_code,
        step=QUIET_MILLISECONDS,
        rust_timeout=LISTEN_MILLISECONDS,
        yield_on_timeout=True,
        recursive=workspace.is_set_up,  # Any other folder may be a whole home folder.
        ignore_permission_denied=True,
    ):
        while not typed.empty():
            yield typed.get()
        if saved := {Path(name) for _, name in changes if Path(name).is_file()}:
            yield {workspace.root / os.path.relpath(file, root) for file in saved}


def _listen(typed: queue.SimpleQueue[str]) -> None:
    # Not sys.stdin, whose lock this thread would still hold when Python exits.
    while line := os.read(sys.stdin.fileno(), 1000):
        typed.put(line.decode(errors="replace").strip().lower())
