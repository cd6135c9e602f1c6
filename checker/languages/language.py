"""What the rest of Heldout may ask of a language. A new one implements this and joins LANGUAGES."""

import importlib
import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from checker.errors import InputError
from checker.languages.program import Program
from checker.outcomes import Failure
from checker.packs.pack import Task
from checker.report import Cause, Status

if TYPE_CHECKING:
    from checker.authoring import Case, Exercise, Misconception
    from checker.authoring.cases import Answer
    from checker.languages.documents import Document, Source
    from checker.languages.syntax import Syntax


WRITTEN_NAMES = ("ANSWER", "EXPLANATION")
MOST_HELPERS = 50


@dataclass(frozen=True)
class Definition:
    """A function that a file defines, as far as can be told without running it."""

    name: str
    line: int  # Counted from 1 in `Source.text`.
    code: str  # Without comments or layout, so that two copies are equal.
    is_starter: bool = False
    is_nested: bool = False  # Inside something else, where it may be out of reach.
    is_alias: bool = False  # Only a name for something defined elsewhere, as an import makes.


@dataclass(frozen=True)
class Assigned:
    """Text that a file gives to a name, which may be meant as a written answer."""

    name: str
    line: int  # Counted from 1 in `Source.text`.
    text: str
    is_quoted: bool = True


@dataclass(frozen=True)
class OwnMistake:
    """A mistake that only this language allows, as code in it."""

    misconception: "Misconception"
    versions: list[str]  # Wrong answers, whose values give it away.
    sign: str  # Where they cannot: a function that recognises it by a result, the warnings or the code.


@dataclass(frozen=True)
class Sample:
    """A file that an exercise's author vouches for, with the verdict that it must get."""

    title: str
    suffix: str
    code: str
    status: Status
    mistakes: list[str]


class Language(ABC):
    """Workers name a failure as Python would: SyntaxError, NotImplementedError for the placeholder, and so on."""

    name: str  # As `--language` takes it, and as documents name it.
    title: str
    program: Program
    script_suffix: str
    notebook_suffix: str
    placeholder: str  # What the starter has in place of a body.
    advice: Mapping[str, str]  # In this language's terms, for kinds in `checking.failures.PLAIN_WORDS`.

    # Reading a file.

    def runnable(self, document: "Document") -> dict[str, str]:
        """The document's cells in this language, as its worker can run them, with no line moved."""
        return document.cells(self.name)

    @abstractmethod
    def definitions(self, source: "Source") -> list[Definition]:
        """In the order of the file, broken ones too."""

    @abstractmethod
    def assigned(self, source: "Source") -> list[Assigned]:
        """In the order of the file. A slip in the quoting loses no text, and text inside a string is not code."""

    @abstractmethod
    def definition_pattern(self, function: str) -> str:
        """A regular expression for the start of a definition, to notice one in prose or in a comment."""

    def work_in(self, source: "Source", function: str) -> str:
        """The part of a document that a check depends on."""
        return "\n".join(filter(str.strip, source.text.split("\n")))

    def job_fields(self, source: "Source") -> dict[str, Any]:
        """Whatever the worker needs to load this file, besides its cells."""
        return {}

    # Judging.

    def adapted(self, case: "Case") -> "Case":
        """The case as this language's contract has it."""
        return case

    def read_result(self, value: Any, exercise: "Exercise", case: "Case") -> "Answer":
        """It raises Misfit, in this language's words, if the value is not of the kind that was asked for."""
        return exercise.returns.read(value, case)

    def preview(self, argument: Any) -> str | None:
        """An argument of a failing case as this language prints it, where that is not as Python does."""
        return None

    # What an exercise has of its own in this language.

    def own_mistakes(self, task: Task) -> list[OwnMistake]:
        return []

    def dispatcher(self, name: str, codes: Sequence[str]) -> str:
        """A script whose function `name(n, ...)` calls the function that the nth of these defines, from 1."""
        raise NotImplementedError

    def samples(self, task: Task, exercise: "Exercise") -> Iterable[Sample]:
        """The very files that students are given, which the audit sends through the real worker."""
        yield Sample("the starter", self.script_suffix, self.starter(task, exercise), "not_started", [])
        if exercise.solution:
            yield Sample("the solution", self.script_suffix, self.solution(task), "passed", [])

    def faults_in_text(self, task: Task, exercise: "Exercise") -> Iterable[str]:
        return []

    # Explaining what went wrong.

    @property
    def syntax(self) -> "Syntax":
        """How the tutor reads and edits this language. Only a wrong answer needs it, so it is imported late."""
        syntax: Syntax = importlib.import_module(f"{type(self).__module__}.syntax").SYNTAX
        return syntax

    @abstractmethod
    def quote(self, failure: Failure) -> str:
        """The error as this language would print it."""

    @abstractmethod
    def hint(self, failure: Failure, source: "Source") -> str: ...

    @abstractmethod
    def missing_name(self, failure: Failure) -> str | None:
        """The variable or function that was not found, if that is the failure."""

    def may_be_imported(self, failure: Failure) -> bool:
        """Might the missing name have come from a line that loads a whole library or file?"""
        return True

    @abstractmethod
    def cause(self, failure: Failure) -> Cause: ...

    # What students are given.

    @abstractmethod
    def header(self, exercise: "Exercise") -> str:
        """The first line of the function."""

    @abstractmethod
    def starter(self, task: Task, exercise: "Exercise", *, notebook: bool = False) -> str: ...

    @abstractmethod
    def solution(self, task: Task) -> str:
        """A file that passes. It raises InputError if there is none to show."""

    @abstractmethod
    def load_line(self, exercise: "Exercise", arguments: str) -> str:
        """One line that gives the function's parameters the values of `load_case(arguments)`."""

    def prompt(self, task: Task) -> str:
        return task.prompt

    def hints(self, task: Task) -> list[str]:
        return task.hints

    def advice_on(self, task: Task, mistake: str, usual: str) -> str:
        """What to try after a named mistake. `usual` is the exercise's own advice."""
        return usual

    def command(self, verb: str, number: int, file: str = "") -> str:
        """What a student types to `exercise`, `hint`, `show`, `solution` or `reset`."""
        return f"check {verb} {number} {as_typed(file)}".strip()

    def first_steps(self, *, notebook: bool) -> str:
        """For a workspace's README: a numbered list in Markdown, with {file} and {number} to fill in."""
        return ""

    def handout_files(self, task: Task) -> dict[str, str]:
        """What a student's copy of a private exercise holds beside its module, by suffix."""
        return {}

    def case_code(self, arguments: Mapping[str, Any]) -> str:
        """Code whose value is these arguments, for a `load_case` that cannot import the checker."""
        raise InputError(f"In {self.title}, call `load_case` in your code.")

    def workspace_files(self, root: Path) -> dict[str, str]:
        """What a workspace holds besides the starters, by relative path."""
        return {}


def as_typed(path: Path | str) -> str:
    """In double quotes if need be, which every usual shell understands."""
    return str(path) if re.fullmatch(r"[\w./-]*", str(path)) else f'"{path}"'


def comment(text: str, label: str = "") -> str:
    """Wrapped for a starter, with its further lines set in by the width of the label."""
    first, further = f"# {label}", "# " + " " * len(label)
    return textwrap.fill(text, 96, initial_indent=first, subsequent_indent=further, break_on_hyphens=False)


def helper_cells(path: Path, cells: Mapping[str, str]) -> list[tuple[str, str]]:
    """The cells of a student's other file, under the names that a worker reports them by."""
    return [(str(path) if name == path.name else f"{path}, {name}", text) for name, text in cells.items()]
