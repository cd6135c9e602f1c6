"""A pack is a folder or installed package with one numbered module for each exercise.

Titles, prompts and hints are read without importing the modules, so that showing them takes no time.
"""

import ast
import contextlib
import importlib
import importlib.machinery
import importlib.util
import re
import sys
import traceback
import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from checker.errors import InputError

if TYPE_CHECKING:
    from checker.authoring import Exercise

BUILT_IN = "exercises"
MODULE_NAME = re.compile(r"ex(?:ercise)?_?(\d+)(_\w*)?\.py")
EXERCISE_NAME = re.compile(r"(?<![a-z])(?:exercise|ex)[ _-]?(?P<number>\d{1,3})(?!\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    """What a student may know of an exercise."""

    number: int
    path: Path
    package: str

    @cached_property
    def source(self) -> str:
        return importlib.util.decode_source(self.path.read_bytes())

    @cached_property
    def heading(self) -> list[ast.stmt]:
        """The statements above the first decorator. Parsing no further keeps `check list` quick."""
        return _parsed(self.source.partition("\n@exercise.")[0], self.path)

    @cached_property
    def docstring(self) -> str:
        text = ast.get_docstring(ast.Module(self.heading, []))
        if not text:
            raise InputError(
                f"{self.path} should begin with a docstring: the title, a blank line, and the prompt."
            )
        if re.search("[\a\b\f\v]", text):  # What Python makes of \alpha, \beta, \frac and \vec.
            raise InputError(
                f'In {self.path}, the docstring has backslashes. Begin it with r""" to keep them.'
            )
        return text

    @property
    def title(self) -> str:
        return self.docstring.partition("\n")[0]

    @property
    def prompt(self) -> str:
        return self.docstring.partition("\n")[2].strip()

    @property
    def hints(self) -> list[str]:
        return [str(hint) for hint in _listed("HINTS", self.heading, self.path)]

    @property
    def has_choice(self) -> bool:
        return self.load().choice_prompt is not None

    @property
    def has_explanation(self) -> bool:
        return self.load().explanation_prompt is not None

    def other_functions(self) -> set[str]:
        """The functions that the pack's other exercises ask for."""
        return {
            name
            for number, name in _functions(self.path.parent, self.package).items()
            if number != self.number
        }

    @property
    def stem(self) -> str:
        """The name of the student's file, and of its page, without the suffix."""
        return f"exercise_{self.number:02}"

    def load(self) -> "Exercise":
        from checker.authoring import Exercise

        if self.package not in sys.modules:
            spec = importlib.machinery.ModuleSpec(self.package, None, is_package=True)
            spec.submodule_search_locations = [str(self.path.parent)]
            sys.modules[self.package] = importlib.util.module_from_spec(spec)
        try:
            exercise = getattr(importlib.import_module(f"{self.package}.{self.path.stem}"), "exercise", None)
        except Exception as error:
            raise self.blame(error) from error
        if not isinstance(exercise, Exercise):
            raise InputError(f"{self.path} should set `exercise = Exercise(returns=...)`.")
        needs = {
            "starter": exercise.signature,
            "reference": exercise.right_forms,
            "cases": exercise.draw_cases,
        }
        for decorator in (name for name, found in needs.items() if not found):
            raise InputError(f"{self.path} has no function under @exercise.{decorator}.")
        return exercise

    def blame(self, error: Exception) -> InputError:
        """An error in the exercise's own code, with its line, for its author."""
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(self.path)
        ]
        line = f", line {frames[-1].lineno}" if frames else ""
        return InputError(f"{self.path}{line}: {type(error).__name__}: {error}")


@dataclass(frozen=True)
class Pack:
    name: str  # As `find_pack` takes it: a package's name or a folder's full path.
    folder: Path
    tasks: dict[int, Task]

    def task(self, number: int) -> Task:
        if number not in self.tasks:
            numbers = list(self.tasks)
            in_a_row = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[-1] + 1))
            known = f"{numbers[0]} to {numbers[-1]}" if in_a_row else ", ".join(map(str, numbers))
            raise InputError(f"There is no exercise {number}. The exercises are {known}.")
        return self.tasks[number]

    @property
    def in_teaching_order(self) -> list[Task]:
        """As `ORDER` in the pack's __init__.py suggests, and otherwise by number."""
        order = _setting("ORDER", self.folder)
        return [self.tasks[number] for number in dict.fromkeys([*order, *self.tasks]) if number in self.tasks]

    def select(self, numbers: str | None) -> list[Task]:
        """The exercises in a list such as `1-9,12`, or all of them."""
        chosen: dict[int, Task] = {}
        for part in numbers.split(",") if numbers else []:
            found = re.fullmatch(r"\s*(\d{1,6})\s*(?:[-:\u2013]\s*(\d{1,6})\s*)?", part)
            if not found or int(found[1]) > int(found[2] or found[1]):
                raise InputError(f"{numbers!r} is not a list of exercises. Write it like 1-9,12.")
            first, last = self.task(int(found[1])).number, self.task(int(found[2] or found[1])).number
            chosen |= {number: task for number, task in self.tasks.items() if first <= number <= last}
        return [task for _, task in sorted((chosen or self.tasks).items())]


def _parsed(source: str | bytes, path: Path) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error


def _listed(name: str, statements: list[ast.stmt], path: Path) -> list[Any]:
    for statement in statements:
        match statement:
            case ast.Assign(targets=[ast.Name(id=target)], value=value) if target == name:
                try:
                    return list(ast.literal_eval(value))
                except (ValueError, TypeError) as error:
                    raise InputError(f"In {path}, {name} should be a plain list, written out.") from error
    return []


def find_pack(name: str | None = None) -> Pack:
    """The built-in pack, or else the folder or installed package of this name."""
    if name in (None, BUILT_IN):
        # By position, since a student's own folder may well be called "exercises".
        name = package = BUILT_IN
        folder = Path(__file__).parents[2] / BUILT_IN
    elif Path(name).is_dir():
        folder = Path(name).resolve()
        name, package = str(folder), f"pack_{zlib.crc32(bytes(folder)):x}"
    else:
        spec = importlib.util.find_spec(name) if name.isidentifier() else None
        if not spec or not spec.submodule_search_locations:
            raise InputError(
                f"There is no folder or installed package called {name}, so no pack of exercises."
            )
        package, folder = name, Path(next(iter(spec.submodule_search_locations)))
    tasks = _tasks_in(folder, package)
    for number in _setting("BUILT_IN", folder):
        if number in tasks:
            raise InputError(
                f"{tasks[number].path} has the number of a built-in exercise that the pack takes in."
            )
        tasks[number] = find_pack().task(number)
    if not tasks:
        raise InputError(f"{folder} holds no exercises, which are files named like ex01_topic.py.")
    return Pack(name, folder, dict(sorted(tasks.items())))


def number_in(path: PurePath) -> int | None:
    """The exercise that a student's file is named after."""
    match = EXERCISE_NAME.search(path.stem)
    return int(match["number"]) if match else None


def _tasks_in(folder: Path, package: str) -> dict[int, Task]:
    tasks: dict[int, Task] = {}
    for path in sorted(folder.glob("*.py")):
        if found := MODULE_NAME.fullmatch(path.name):
            if other := tasks.get(int(found[1])):
                raise InputError(f"{other.path} and {path.name} have the same number.")
            tasks[int(found[1])] = Task(int(found[1]), path, package)
    return tasks


@cache
def _functions(folder: Path, package: str) -> dict[int, str]:
    names = {}
    for number, task in _tasks_in(folder, package).items():
        with contextlib.suppress(InputError):  # One broken exercise should not hold up the others.
            names[number] = task.load().function
    return names


def _setting(name: str, folder: Path) -> list[Any]:
    """A list in the pack's __init__.py."""
    path = folder / "__init__.py"
    return _listed(name, _parsed(path.read_bytes(), path), path) if path.is_file() else []
