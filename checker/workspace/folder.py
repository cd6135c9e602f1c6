"""Find the workspace, and say where things are in it."""

import contextlib
import io
import os
import sys
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from checker.errors import InputError
from checker.packs.pack import BUILT_IN, Pack, Task, find_pack

if TYPE_CHECKING:
    from checker.authoring.cases import Frame
    from checker.checking.drawing import CaseSet

SETTINGS_FILE = "heldout.toml"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Workspace:
    root: Path
    pack: Pack
    numbers: tuple[int, ...] = ()  # The exercises that were set. Empty means all of them.
    student: str | None = None
    notebook: bool = False

    @property
    def is_set_up(self) -> bool:
        return (self.root / SETTINGS_FILE).is_file()

    @cached_property
    def tasks(self) -> list[Task]:
        """The exercises that were set, and any others that were begun, in the order in which to do them."""
        return [
            task
            for task in self.pack.in_teaching_order
            if not self.numbers or task.number in self.numbers or self.file(task).exists()
        ]

    @property
    def records(self) -> Path:
        return self.root / ".heldout"

    @property
    def own_data(self) -> Path:
        """Where a variant keeps the copy of the student's datasets that no spreadsheet will save over."""
        return self.records / "data"

    @property
    def site(self) -> Path:
        return self.root / "feedback"

    @property
    def index(self) -> Path:
        return self.site / "index.html"

    def nested(self) -> Path | None:
        """A workspace one folder down."""
        with contextlib.suppress(OSError):
            return min((path.parent for path in self.root.glob(f"*/{SETTINGS_FILE}")), default=None)
        return None

    def file(self, task: Task) -> Path:
        """The exercise's script or notebook. If there are both, or neither, the workspace's usual kind."""
        script, notebook = self.root / f"{task.stem}.py", self.root / f"{task.stem}.ipynb"
        usual, other = (notebook, script) if self.notebook else (script, notebook)
        return other if other.exists() and not usual.exists() else usual

    def page(self, task: Task) -> Path:
        return self.site / f"{task.stem}.html"

    def own_datasets(self) -> "dict[str, Frame]":
        return {path.stem: parse_dataset(path.read_bytes()) for path in self.own_data.glob("*.csv")}

    def case_set(self, task: Task, seed: int | None = None) -> "CaseSet":
        from checker.checking.drawing import draw_case_set

        return draw_case_set(task, seed).with_data(self.own_datasets())


def parse_dataset(content: bytes) -> "Frame":
    """A saved variant, read alike when it is verified, checked at home and graded."""
    import pandas as pd

    return pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=[""])


def find_workspace(start: Path | None = None, pack: str | None = None) -> Workspace:
    """The nearest folder, here or above, with a settings file. Without one, this folder will do."""
    start = (start or Path.cwd()).absolute()
    root = next((folder for folder in (start, *start.parents) if (folder / SETTINGS_FILE).is_file()), None)
    if root is None:
        return Workspace(start, find_pack(pack))
    path = root / SETTINGS_FILE
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if int(settings["version"]) > FORMAT_VERSION:
            raise InputError(f"{path} was made by a newer Heldout. Upgrade Heldout to use it.")
        numbers = tuple(int(number) for number in settings.get("exercises", []))
    except (ValueError, TypeError, KeyError) as error:
        cause = "it has no version" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path} is damaged ({cause}). Put back the one you were given, or delete it and run "
            "`check init`, which keeps your work."
        ) from error
    named = str(settings.get("pack") or BUILT_IN)
    if named != BUILT_IN and (root / named).is_dir():
        named = str(root / named)
    student = str(settings.get("student", "")) or None
    return Workspace(root, find_pack(pack or named), numbers, student, settings.get("notebook") is True)


def running_folder() -> Path:
    """Where the running script is, if that is a workspace: editors often start it from another folder."""
    script = Path(getattr(sys.modules["__main__"], "__file__", "script")).absolute()
    return script.parent if (script.parent / SETTINGS_FILE).is_file() else Path.cwd()


def from_here(path: Path) -> str:
    """A path as it would be typed in the current folder."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # It is on another Windows drive.
        return str(path)
