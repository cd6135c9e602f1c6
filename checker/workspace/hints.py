"""Hints, and starting again."""

import itertools
from pathlib import Path

from checker.packs.pack import Task
from checker.storage import write_atomically
from checker.workspace.folder import Workspace
from checker.workspace.live_pages import signal_pages
from checker.workspace.progress import read_progress, unless_unwritable, updating


def next_hint(workspace: Workspace, task: Task) -> str:
    """In Markdown: the advice for a new mistake, or else the hints so far and one more."""
    with updating(workspace, task) as entry:
        advice, entry.advice = entry.advice, ""
        if not advice:
            entry.hints = min(entry.hints + 1, len(task.hints))
    with unless_unwritable("The feedback page"):
        signal_pages(workspace)

    total, number = len(task.hints), task.number
    if advice:
        parts = [f"**About your last check: {entry.headline}.**", advice]
    else:
        parts = [f"**Hint {at} of {total}.** {hint}" for at, hint in enumerate(task.hints[: entry.hints], 1)]
    if entry.hints < total:
        return "\n\n".join([*parts, "Ask again for another hint."])
    return "\n\n".join([*parts, f"There are no more hints. `check solution {number}` shows a solution."])


def start_again(workspace: Workspace, task: Task) -> Path | None:
    """Put the starter back. Return where the old work was kept, if there was any."""
    from checker.languages.python.listings import starter_for
    from checker.workspace.setup import write_new

    read_progress(workspace)  # One from a newer Heldout is refused before anything is changed.
    file, copy = workspace.file(task), None
    starter = starter_for(task, file).encode()
    if file.exists() and (work := file.read_bytes()) != starter:
        folder = workspace.root / "old-work"
        folder.mkdir(exist_ok=True)
        names = (folder / f"{file.stem}-{count}{file.suffix}" for count in itertools.count(1))
        copy = next(name for name in names if write_new(name, work))
    write_atomically(file, starter)
    with updating(workspace, task) as entry:
        entry.forget_check()
    return copy
