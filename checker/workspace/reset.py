"""`check reset`: start an exercise again, and keep a copy of the work."""

import itertools
from pathlib import Path

from checker.packs.pack import Task
from checker.storage import write_atomically
from checker.workspace.folder import Workspace
from checker.workspace.progress import read_progress, updating
from checker.workspace.setup import starter_for, write_new
from checker.workspace.work import language_of


def start_again(workspace: Workspace, task: Task, file: Path) -> tuple[Path, Path | None]:
    """Put the starter back. Return where it is, and where the old work was kept, if there was any."""
    read_progress(workspace)  # One from a newer Heldout is refused before anything is changed.
    language = language_of(workspace, file)
    # Some kinds of document have no starter of their own.
    is_usual = file.suffix.lower() in (language.script_suffix.lower(), language.notebook_suffix)
    fresh = file if is_usual else file.with_suffix(language.notebook_suffix)
    starter = starter_for(workspace, task, fresh, language).encode()
    copies = []
    for old in dict.fromkeys([file, fresh]):
        if old.exists() and (work := old.read_bytes()) != starter:
            folder = workspace.root / "old-work"
            folder.mkdir(exist_ok=True)
            names = (folder / f"{old.stem}-{count}{old.suffix}" for count in itertools.count(1))
            copies.append(next(name for name in names if write_new(name, work)))
    write_atomically(fresh, starter)
    if fresh != file:
        file.unlink()
    with updating(workspace, task) as entry:
        entry.forget_check()
    return fresh, next(iter(copies), None)
