"""A student's file or notebook, as named cells of Python."""

import importlib.util
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from checker.errors import InputError
from checker.languages.python.magics import without_magics
from checker.report import Place, code

MAX_SCRIPT_BYTES = 2_000_000
MAX_NOTEBOOK_BYTES = 100_000_000  # Notebooks carry their plots.


class UnreadableSource(Exception):
    """The file is there, but is not Python or a notebook. This is a verdict, not a usage error."""


@dataclass(frozen=True)
class Source:
    path: Path
    cells: dict[str, str]

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        return {name: text.split("\n") for name, text in self.cells.items()}

    @cached_property
    def text(self) -> str:
        return "\n".join(self.cells.values())

    def find(self, pattern: str) -> Place | None:
        """The first line that begins like this."""
        for name, lines in self.lines.items():
            for number, line in enumerate(lines, start=1):
                if re.match(pattern, line):
                    return self.place(name, number)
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


def read_source(path: Path) -> Source:
    if not path.is_file():
        raise InputError(f"There is no file called {path}.")
    is_notebook = path.suffix.lower() == ".ipynb"
    limit = MAX_NOTEBOOK_BYTES if is_notebook else MAX_SCRIPT_BYTES
    if path.stat().st_size > limit:
        raise UnreadableSource(f"{code(path.name)} is larger than the limit of {limit // 10**6} MB.")
    try:
        text = importlib.util.decode_source(path.read_bytes())
    except (SyntaxError, ValueError, LookupError):
        text = "\0"
    if "\0" in text:
        raise UnreadableSource(
            f"{code(path.name)} is not UTF-8 text. In your editor, save it with the encoding UTF-8."
        )
    # A notebook may also have been renamed to end in .py.
    if (is_notebook and text.strip()) or (text.startswith("{") and '"nbformat"' in text):
        return Source(path.absolute(), _notebook_cells(text, path.name))
    return Source(path.absolute(), {path.name: text})


def _notebook_cells(text: str, name: str) -> dict[str, str]:
    import nbformat

    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        cells = {
            f"cell {number}": cell.source
            for number, cell in enumerate(notebook.cells, start=1)
            if cell.cell_type == "code"
        }
        size = len("".join(cells.values()))
    except Exception as error:  # nbformat has no one error for a damaged file.
        raise UnreadableSource(
            f"{code(name)} is not a readable notebook. Open it and save it again."
        ) from error
    if size > MAX_SCRIPT_BYTES:
        raise UnreadableSource(
            f"The code in {code(name)} is over the limit of {MAX_SCRIPT_BYTES // 10**6} MB."
        )
    return {cell: without_magics(source) for cell, source in cells.items()}
