"""What the last check of each exercise found, and how much help was taken."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from checker.packs.pack import Task
from checker.report import Status
from checker.storage import DamagedRecord, Stored, checksum, load_record, save_record
from checker.workspace.folder import Workspace, from_here

LOCK_SECONDS = 10
HAND_IN = "hand it in"  # All that is left to do for a function that could not be judged here.


@dataclass
class Entry:
    """One exercise's record. Until its first check, `file` is empty."""

    status: Status = "not_started"
    choice: str = ""
    explanation: str = ""
    headline: str = ""
    advice: str = ""  # For the last mistake, until `check hint` has given it.
    file: str = ""
    function: str = ""
    fingerprint: str = ""
    checked_at: float = 0.0
    hints: int = 0
    ever_passed: bool = False
    saw_solution_first: bool = False

    def forget_check(self) -> None:
        kept = Entry(
            hints=self.hints, ever_passed=self.ever_passed, saw_solution_first=self.saw_solution_first
        )
        vars(self).update(vars(kept))


class Progress(Stored):
    exercises: dict[int, Entry]


@dataclass(frozen=True)
class Standing:
    """Where a student is with one exercise."""

    task: Task
    entry: Entry
    file: Path
    edited: bool

    @property
    def to_do(self) -> str:
        """The next step, or nothing if the exercise is done."""
        task, entry = self.task, self.entry
        if self.edited:
            return "check your changes"
        if entry.status not in ("passed", "checker_fault"):
            return "write the function" if entry.status == "not_started" else "mend the function"
        if task.has_choice and entry.choice not in ("right", "recorded"):
            return "think again about ANSWER" if entry.choice == "wrong" else "choose an ANSWER"
        if task.has_explanation and entry.explanation != "written":
            return "write the EXPLANATION"
        return "" if entry.status == "passed" else HAND_IN


def standings(workspace: Workspace) -> list[Standing]:
    entries = read_progress(workspace)
    found = []
    for task in workspace.tasks:
        entry = entries.get(task.number, Entry())
        checked = workspace.root / entry.file
        file = checked if checked.is_file() else workspace.file(task)
        edited = bool(entry.file) and fingerprint(file, entry.function) != entry.fingerprint
        found.append(Standing(task, entry, file, edited))
    return found


def up_next(all_standings: list[Standing], *, resume: bool = True) -> Standing | None:
    """The exercise that was last worked on, until it is done, and then the first that is not."""
    latest = max(all_standings, key=lambda standing: standing.entry.checked_at)
    begun = [latest] if resume and (latest.edited or latest.entry.status != "not_started") else []
    unfinished = [standing for standing in begun + all_standings if standing.to_do]
    return min(unfinished, key=lambda standing: standing.to_do == HAND_IN, default=None)


def fingerprint(file: Path, function: str) -> str:
    """Changes when the work does. A notebook's outputs and scratch cells are not part of the work."""
    try:
        content = file.read_bytes()
    except OSError:
        return ""
    if file.suffix.lower() == ".ipynb":
        from checker.languages.python.history import saved_work

        content = saved_work(content, function).encode(errors="replace")
    return checksum(content)[:16]


def read_progress(workspace: Workspace) -> dict[int, Entry]:
    """A damaged file is set aside: it holds nothing that checking again will not bring back."""
    path = workspace.records / "progress.json"
    try:
        return load_record(path, Progress).exercises
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, DamagedRecord):
        with contextlib.suppress(OSError):
            path.replace(path.with_name("progress-damaged.json"))
        warn(f"{from_here(path)} could not be read. Your work is safe, and `check all` restores the record.")
        return {}


@contextlib.contextmanager
def updating(workspace: Workspace, task: Task) -> Iterator[Entry]:
    """Change one entry, under a lock. Where nothing can be saved, say so and carry on."""
    from filelock import FileLock

    with contextlib.ExitStack() as stack:
        problem = None
        try:
            workspace.records.mkdir(exist_ok=True)
            stack.enter_context(FileLock(workspace.records / "progress.lock", timeout=LOCK_SECONDS))
        except OSError as error:
            problem = error
        entries = read_progress(workspace)
        yield entries.setdefault(task.number, Entry())
        with unless_unwritable("Your progress"):
            if problem:
                raise problem
            save_record(workspace.records / "progress.json", Progress(dict(sorted(entries.items()))))


@contextlib.contextmanager
def unless_unwritable(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        warn(f"{what} could not be saved in this folder ({error.strerror or 'it is in use'}).")


def warn(message: str) -> None:
    print(f"Note: {message}", file=sys.stderr)
