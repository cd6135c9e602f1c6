"""Find the workspace, and say where things are in it."""

import contextlib
import io
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from checker.errors import InputError
from checker.languages import CODE_SUFFIXES, LANGUAGES
from checker.languages.language import Language
from checker.packs.pack import BUILT_IN, Pack, Task, find_pack
from checker.workspace.settings import SETTINGS_FILE, Settings, load_settings

if TYPE_CHECKING:
    from checker.authoring import Exercise
    from checker.authoring.cases import Frame
    from checker.checking.drawing import CaseSet

RECORDS = ".heldout"
LOST_RECORDS = (
    f"This workspace has lost files from its hidden folder {RECORDS}, which holds your own data. Copy the whole "
    "folder that you were given again, and move your exercise files into it."
)


@dataclass(frozen=True)
class Workspace:
    root: Path
    pack: Pack
    settings: Settings = field(default_factory=Settings)

    @property
    def student(self) -> str | None:
        return self.settings.student

    @property
    def language(self) -> Language:
        """That of its starters. Any exercise may be answered in another."""
        return LANGUAGES[self.settings.language]

    @property
    def is_set_up(self) -> bool:
        return (self.root / SETTINGS_FILE).is_file()

    @cached_property
    def tasks(self) -> list[Task]:
        """The exercises that were set, and any others that were begun, in the order in which to do them."""
        numbers = self.settings.exercises
        return [
            task
            for task in self.pack.in_teaching_order
            if not numbers or task.number in numbers or self.files(task)
        ]

    @property
    def records(self) -> Path:
        return self.root / RECORDS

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

    def files(self, task: Task) -> list[Path]:
        """The exercise's scripts, notebooks and documents, in any language."""
        found = self.root.glob(f"{task.stem}.*")
        return sorted(file for file in found if file.name[len(task.stem) :].lower() in CODE_SUFFIXES)

    def file(self, task: Task, language: Language | None = None) -> Path:
        """Where the exercise's starter goes."""
        language = language or self.language
        suffix = language.notebook_suffix if self.settings.notebook else language.script_suffix
        return self.root / f"{task.stem}{suffix}"

    def is_starter_name(self, task: Task, file: Path) -> bool:
        suffixes = [
            suffix for one in LANGUAGES.values() for suffix in (one.script_suffix, one.notebook_suffix)
        ]
        return (
            file.stem == task.stem
            and file.suffix in suffixes
            and file.resolve().parent == self.root.resolve()
        )

    def page(self, task: Task) -> Path:
        return self.site / f"{task.stem}.html"

    def own_datasets(self) -> "dict[str, Frame]":
        paths = {path.stem: path for path in self.own_data.glob("*.csv")}
        # Version 1 did not list them, but every variant of the built-in exercises has some.
        has_none = self.student and self.settings.pack == BUILT_IN and not paths
        if has_none or set(self.settings.datasets) - set(paths):
            raise InputError(LOST_RECORDS)
        return {name: parse_dataset(path.read_bytes()) for name, path in paths.items()}

    def exercise(self, task: Task) -> "Exercise":
        """With its question as it was handed out. An option that has since gone keeps its letter."""
        from checker.authoring import Option

        exercise, texts = task.load(), self.settings.options.get(task.number)
        if texts is None or not exercise.choice_prompt:
            return exercise
        known = {option.text: option for option in exercise.choice_prompt.options.values()}
        return exercise.with_options([known.get(text, Option(text, "")) for text in texts])

    def case_set(self, task: Task, seed: int | None = None) -> "CaseSet":
        from checker.checking.drawing import draw_case_set
        from checker.checking.unseen import practice_cases

        drawn = practice_cases(task) if seed is None else draw_case_set(task, seed)
        return replace(drawn, exercise=self.exercise(task)).with_data(self.own_datasets())

    def arguments(self, number: int, case: int, seed: int | None) -> dict[str, Any]:
        """Those of one of an exercise's cases, counted from 1, in the order of the function's parameters."""
        case_set = self.case_set(self.pack.task(number), seed)
        if not 1 <= case <= len(case_set.cases):
            raise InputError(f"Exercise {number} has the cases 1 to {len(case_set.cases)}.")
        parameters = case_set.exercise.parameters
        return dict(zip(parameters, case_set.cases[case - 1].copies(parameters), strict=True))


def parse_dataset(content: bytes) -> "Frame":
    """A saved variant, read alike when it is verified, checked at home and graded."""
    import pandas as pd

    return pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=[""])


def as_csv(data: "Frame") -> str:
    return data.to_csv(index=False, lineterminator="\n")


@cache
def default_csv(default: "Callable[[], Frame]") -> str:
    return as_csv(default())


def find_workspace(start: Path | None = None, pack: str | None = None) -> Workspace:
    """The nearest folder, here or above, with a settings file. Without one, this folder will do."""
    start = (start or Path.cwd()).absolute()
    root = next((folder for folder in (start, *start.parents) if (folder / SETTINGS_FILE).is_file()), None)
    if root is None:
        return Workspace(start, find_pack(pack))
    settings = load_settings(root)
    named = settings.pack or BUILT_IN
    if named != BUILT_IN and (root / named).is_dir():
        named = str(root / named)
    elif RECORDS in Path(named).parts:
        raise InputError(LOST_RECORDS)
    return Workspace(root, find_pack(pack or named), settings)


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
