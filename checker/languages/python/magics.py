"""Turn what was written for Jupyter into plain Python, keeping every line's number."""

import re

from checker.languages.documents import Document
from checker.languages.python.statements import end_of_line

OTHER_LANGUAGE = re.compile(r"\s*%%(?!(?:time|timeit|capture|prun)\b)")
WRITES_FILE = re.compile(r"\s*%%(?:writefile|file)[ \t]+[\"']?(?:\./)?(\w+)\.py\b.*")
RUNS_FILE = re.compile(
    r"%run[ \t]+(?:-\w+[ \t]+)*[\"']?(?:\./)?([^\W\d]\w*)(?:\.py|\.ipynb)?[\"']?[ \t]*(?=\n|\Z)"
)
TIMED = re.compile(r"([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+")
MAGIC = re.compile(
    r"""([ \t]*+) (?:
        (?:[\w, ]+=[ \t]*)? [%!]                  # %magic, !shell, files = !ls
        | \? | [\w.]+\?                           # requests for help
        | (?:pip|conda)[ ]+[a-z]*install\b      # magics that need no %
    ) (?:\\\n|.)*""",
    re.VERBOSE,
)


def plain_cells(document: Document) -> dict[str, str]:
    """A script may have been downloaded from a notebook, so it too loses its magics."""
    cells = document.cells("python")
    if document.is_script:
        return {name: _without_line_magics(text) for name, text in cells.items()}
    # Code that is only written to a file goes first, so that whatever the notebook itself defines prevails.
    written = {name: _file_body(text) for name, text in cells.items() if WRITES_FILE.match(text)}
    return written | {name: without_magics(text) for name, text in cells.items() if name not in written}


def written_files(document: Document) -> dict[str, str]:
    """The modules that `%%writefile` cells make."""
    cells = document.cells("python").values()
    return {found[1]: _file_body(text) for text in cells if (found := WRITES_FILE.match(text))}


def _file_body(cell: str) -> str:
    return WRITES_FILE.sub(lambda found: "\n" * found[0].count("\n"), cell, count=1)


def without_magics(cell: str) -> str:
    return "" if OTHER_LANGUAGE.match(cell) else _without_line_magics(_without_margin(cell))


def _without_line_magics(cell: str) -> str:
    """Inside brackets and quotes, a line may begin with % or != and still be Python."""
    parts, at = [], 0
    while at < len(cell):
        if timed := TIMED.match(cell, at):
            parts.append(timed[1])
            at = timed.end()
        elif run := RUNS_FILE.match(cell, at):
            parts.append(f"from {run[1]} import *")
            at = run.end()
        elif magic := MAGIC.match(cell, at):
            parts.append(f"{magic[1]}pass" + "\n" * magic[0].count("\n"))
            at = magic.end()
        end = end_of_line(cell, at)
        parts.append(cell[at:end])
        at = end
    return "".join(parts)


def _without_margin(cell: str) -> str:
    """Jupyter runs a cell that is indented as a whole."""
    margin = re.match(r"(?:[ \t]*+(?:#.*)?+\n)*+([ \t]++)(?!#)", cell)
    return re.sub(f"(?m)^{margin[1]}", "", cell) if margin else cell
