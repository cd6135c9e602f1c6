"""Hints, and starting again."""

import itertools
from pathlib import Path

from checker.languages.language import Language
from checker.packs.pack import Task
from checker.storage import write_atomically
from checker.workspace.folder import Workspace
from checker.workspace.live_pages import signal_pages
from checker.workspace.progress import read_progress, unless_unwritable, updating
from checker.workspace.standing import standing_of
from checker.workspace.work import language_of


def next_hint(workspace: Workspace, task: Task, language: Language) -> str:
    """In Markdown: the advice for a new mistake, or the hints so far and one more, or last of all a repair."""
    hints, is_edited = language.hints(task), standing_of(workspace, task).edited
    with updating(workspace, task) as entry:
        advice, entry.advice, has_had_all = entry.advice, "", entry.hints >= len(hints)
        if not advice and not has_had_all:
            entry.hints += 1
    with unless_unwritable("The feedback page"):
        signal_pages(workspace)

    repair = "" if is_edited else entry.repair  # It speaks of lines that may have changed.
    if advice:
        parts = [f"**About your last check: {entry.headline}.**", advice]
    elif has_had_all and repair:
        parts, repair = ["**The last hint, about your own code.**", repair], ""
    else:
        parts = [f"**Hint {at} of {len(hints)}.** {hint}" for at, hint in enumerate(hints[: entry.hints], 1)]
    if entry.hints < len(hints):
        ending = "Ask again for another hint."
    elif repair:
        ending = "Ask again for one last hint, which shows a change that mends your code."
    else:
        ending = f"There are no more hints. `{language.command('solution', task.number)}` shows a solution."
    return "\n\n".join([*parts, ending])


def start_again(workspace: Workspace, task: Task, file: Path) -> tuple[Path, Path | None]:
    """Put the starter back. Return where it is, and where the old work was kept, if there was any."""
    from checker.workspace.setup import starter_for, write_new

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
