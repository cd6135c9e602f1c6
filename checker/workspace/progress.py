"""What the last check of each exercise found, and how much help was taken."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from checker.packs.pack import Task
from checker.report import Status
from checker.storage import DamagedRecord, Stored, load_record, save_record
from checker.workspace.folder import Workspace, from_here

LOCK_SECONDS = 10


@dataclass
class Entry:
    """One exercise's record. Until its first check, `file` is empty."""

    status: Status = "not_started"
    choice: str = ""  # Its status, or nothing if the exercise asks for none. So too the explanation.
    explanation: str = ""
    headline: str = ""
    advice: str = ""  # For the last mistake, until `check hint` has given it.
    repair: str = ""
    file: str = ""
    function: str = ""
    fingerprint: str = ""
    begun_at: float = 0.0  # The first check since the starter was put there.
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
    VERSION = 2

    exercises: dict[int, Entry]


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
