"""The student's other files, where their code imports them: helper modules and earlier exercises."""

import contextlib
import re

from checker.languages.documents import Source, UnreadableSource, read_document
from checker.languages.language import MOST_HELPERS, helper_cells
from checker.languages.python.magics import plain_cells, written_files

IMPORT = re.compile(r"(?m)(?:^|;)[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w \t,.]+))")


def helpers_of(source: Source) -> dict[str, list[tuple[str, str]]]:
    """The cells of each module, read as the file itself is, so that their slips cost as little."""
    folder, written = source.path.parent, written_files(source.document)
    helpers: dict[str, list[tuple[str, str]]] = {}
    names = _imported_by(source.text)
    for name in names:  # It grows as helpers import others.
        if name in helpers or len(helpers) == MOST_HELPERS:
            continue
        paths = [folder / f"{name}{suffix}" for suffix in (".py", ".ipynb", ".qmd")]
        if name in written:
            helpers[name] = [(str(paths[0]), written[name])]
        elif path := next(filter(lambda path: len(name) < 200 and path.is_file(), paths), None):
            with contextlib.suppress(UnreadableSource):
                helpers[name] = helper_cells(path, plain_cells(read_document(path)))
        names += [other for _, text in helpers.get(name, []) for other in _imported_by(text)]
    return helpers


def _imported_by(text: str) -> list[str]:
    lists = (package or modules for package, modules in IMPORT.findall(text))
    return list(dict.fromkeys(name for modules in lists for name in re.findall(r"(?:^|,)\s*(\w+)", modules)))
