"""A student's file or notebook, as named cells of Python."""

import ast
import importlib.util
import re
from dataclasses import dataclass
from pathlib import Path

from checker.errors import InputError
from checker.report import Place

MAX_SCRIPT_BYTES = 2_000_000
MAX_NOTEBOOK_BYTES = 100_000_000  # Notebooks carry their plots.
WRAPS_PYTHON = r"(?:time|timeit|capture|prun)\b"


class UnreadableSource(Exception):
    """The file is there, but is not Python or a notebook. This is a verdict, not a usage error."""


@dataclass(frozen=True)
class Source:
    path: Path
    cells: dict[str, str]

    @property
    def text(self) -> str:
        return "\n".join(self.cells.values())

    def place(self, file: str, line: int, code: str = "") -> Place | None:
        """Where this is in the student's own work, or None if it is in a library or in the checker."""
        for name, text in self.cells.items():
            if file in (name, _escaped(name)):
                lines = text.split("\n")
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
        raise UnreadableSource(f"`{path.name}` is larger than the limit of {limit // 10**6} MB.")
    try:
        text = importlib.util.decode_source(path.read_bytes())
    except (SyntaxError, ValueError, LookupError):
        text = "\0"
    if "\0" in text:
        raise UnreadableSource(
            f"`{path.name}` is not UTF-8 text. In your editor, save it with the encoding UTF-8."
        )
    cells = _notebook_cells(text, path.name) if is_notebook and text.strip() else {path.name: text}
    return Source(path.absolute(), cells)


def _notebook_cells(text: str, name: str) -> dict[str, str]:
    import nbformat

    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        return {
            f"cell {number}": without_magics(cell.source)
            for number, cell in enumerate(notebook.cells, start=1)
            if cell.cell_type == "code"
        }
    except Exception as error:  # nbformat has no one error for a damaged file.
        raise UnreadableSource(f"`{name}` is not a readable notebook. Open it and save it again.") from error


def without_magics(cell: str) -> str:
    """Make IPython's own syntax harmless, keeping every line's number."""
    if re.match(rf"\s*%%(?!{WRAPS_PYTHON})", cell):
        return ""
    lines = cell.replace("\r\n", "\n").split("\n")
    # Only lines that Python rejects are touched: a line may also start with % or != inside brackets.
    for _ in lines:
        try:
            ast.parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            plain = re.sub(r"^(\s*(?:[\w, ]+=\s*)?)%time\s+", r"\1", lines[at])
            plain = re.sub(
                r"^(\s*)(?:(?:\w+\s*=\s*)?[%!].*|\?.*|[\w.]+\?\??\s*|pip\s+install.*)$", r"\1pass", plain
            )
            if plain != lines[at]:
                lines[at] = plain
                continue
        except (ValueError, RecursionError, MemoryError):
            pass
        break
    return "\n".join(lines)
