"""Scripts, notebooks, R Markdown and Quarto, as cells of code in which every line keeps its number."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from checker.errors import InputError
from checker.languages.chunks import read_chunks
from checker.report import Place, code
from checker.storage import decoded

if TYPE_CHECKING:
    from checker.languages.language import Assigned, Definition, Language

# The language of each kind of file. A document names its own.
SUFFIXES = {".py": "python", ".r": "r", ".ipynb": "", ".rmd": "", ".qmd": ""}
MAX_SCRIPT_BYTES = 2_000_000
MAX_LINES = 50_000
MAX_NOTEBOOK_BYTES = 100_000_000  # Notebooks carry their plots.
FORMATTED = re.compile(r"\s*(\{\\rtf|<!doctype html|<html)", re.IGNORECASE)


class UnreadableSource(Exception):
    """The file is there, but holds no code that can be read. This is a verdict, not a usage error."""


@dataclass(frozen=True)
class Cell:
    name: str  # As a message calls it: the file's own name, or "cell 3".
    language: str
    text: str
    ran_as: int | None = None  # The number beside a notebook's cell.


@dataclass(frozen=True)
class Document:
    code: list[Cell]
    prose: str = ""  # All that is not run, chunks that are switched off included.
    is_script: bool = False

    @property
    def languages(self) -> set[str]:
        return {cell.language for cell in self.code}

    def cells(self, language: str) -> dict[str, str]:
        return {cell.name: cell.text for cell in self.code if cell.language == language}

    @property
    def text(self) -> str:
        return "\n".join([*(cell.text for cell in self.code), self.prose])


@dataclass(frozen=True, eq=False)
class Source:
    """The code of a document in one language."""

    path: Path
    language: "Language"
    cells: dict[str, str]
    document: Document

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        return {name: text.split("\n") for name, text in self.cells.items()}

    @cached_property
    def text(self) -> str:
        return "\n".join(self.cells.values())

    @cached_property
    def definitions(self) -> "list[Definition]":
        return self.language.definitions(self)

    @cached_property
    def assigned(self) -> "list[Assigned]":
        return self.language.assigned(self)

    @cached_property
    def job_fields(self) -> dict[str, Any]:
        """Read once, before any of the student's code can change their files."""
        return self.language.job_fields(self)

    def place_of(self, line: int) -> Place | None:
        """Where a line of `text` is."""
        for name, lines in self.lines.items():
            if line <= len(lines):
                return self.place(name, line)
            line -= len(lines)
        return None

    def place(self, file: str, line: int, code: str = "") -> Place | None:
        """Where this is in the student's own work, or None if it is in a library or in the checker."""
        name = self.path.name if file == _escaped(self.path.name) else file
        if lines := self.lines.get(name):
            return Place(name, line, lines[line - 1].strip()[:200] if 0 < line <= len(lines) else "")
        for folder in (str(self.path.parent), _escaped(str(self.path.parent))):
            if Path(file).is_relative_to(folder):
                helper = Path(file).relative_to(folder)
                if not {"site-packages", "lib", "Lib", "checker"} & set(helper.parts):
                    return Place(helper.as_posix()[:200], line, code[:200])
        return None


def _escaped(name: str) -> str:
    """A file's name as faulthandler prints it."""
    return name.encode("ascii", "backslashreplace").decode()


def read_document(path: Path) -> Document:
    document = _document(path)
    if sum(cell.text.count("\n") + 1 for cell in document.code) > MAX_LINES:
        raise UnreadableSource(f"{code(path.name)} is longer than the limit of {MAX_LINES:,} lines.")
    return document


def _document(path: Path) -> Document:
    if not path.is_file():
        raise InputError(f"There is no file called {path}.")
    suffix, size = path.suffix.lower(), path.stat().st_size
    limit = MAX_NOTEBOOK_BYTES if suffix == ".ipynb" else MAX_SCRIPT_BYTES
    if size > limit:
        raise UnreadableSource(f"{code(path.name)} is larger than the limit of {limit // 10**6} MB.")
    text = decoded(path.read_bytes())
    if text is None or "\0" in text:
        raise UnreadableSource(
            f"{code(path.name)} is not text. In your editor, save it with the encoding UTF-8."
        )
    if FORMATTED.match(text):
        raise UnreadableSource(f"{code(path.name)} is rich text or a web page. Save the code as plain text.")
    text = _plain_line_ends(text)
    # What a file holds counts for more than its name, which an upload may have changed.
    if (suffix == ".ipynb" and text.strip()) or (text.lstrip().startswith("{") and '"nbformat"' in text):
        return _notebook(text, path.name)
    if suffix in (".rmd", ".qmd") or (text.startswith("---\n") and "\n```{" in text):
        languages, prose = read_chunks(text)
        return Document([Cell(path.name, *pair) for pair in languages.items()], prose)
    return Document([Cell(path.name, SUFFIXES.get(suffix) or "python", text)], is_script=True)


def _plain_line_ends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


class _SavedCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    execution_count: int | None = None


class _Kernel(msgspec.Struct):
    name: str = ""
    language: str = ""


class _Metadata(msgspec.Struct):
    kernelspec: _Kernel | None = None
    language_info: _Kernel | None = None


class _Notebook(msgspec.Struct):
    cells: list[_SavedCell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)

    @property
    def language(self) -> str:
        kernel, info = self.metadata.kernelspec or _Kernel(), self.metadata.language_info or _Kernel()
        names = {kernel.language.lower(), info.name.lower(), kernel.name.replace("ir", "r")}
        return min(names & set(SUFFIXES.values()) - {""}, default="python")


def _notebook(text: str, name: str) -> Document:
    try:
        notebook = msgspec.convert(json.loads(text), _Notebook)
    except (ValueError, RecursionError) as error:
        raise UnreadableSource(
            f"{code(name)} is not a readable notebook. Open it and save it again."
        ) from error
    cells, prose, language = [], [], notebook.language
    for number, saved in enumerate(notebook.cells, start=1):
        source = _plain_line_ends("".join(saved.source)).encode(errors="replace").decode()
        if saved.cell_type != "code":
            prose.append(source)
        elif magic := re.match(r"%%R\b.*", source):
            cells.append(Cell(f"cell {number}", "r", source[magic.end() :], saved.execution_count))
        else:
            cells.append(Cell(f"cell {number}", language, source, saved.execution_count))
    if sum(len(cell.text) for cell in cells) > MAX_SCRIPT_BYTES:
        raise UnreadableSource(
            f"The code in {code(name)} is over the limit of {MAX_SCRIPT_BYTES // 10**6} MB."
        )
    return Document(cells or [Cell(name, language, "")], "\n\n".join(prose)[:MAX_SCRIPT_BYTES])
