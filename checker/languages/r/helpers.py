"""The student's other files, where their code sources them: helper scripts and earlier exercises."""

import contextlib
import re
from pathlib import Path, PureWindowsPath

from checker.languages.documents import Source, UnreadableSource, read_document
from checker.languages.language import MOST_HELPERS, helper_cells
from checker.languages.r.listings import CONSOLE_FILE

SCRIPT_NAME = re.compile(r"""["']([^"'\n\0]{1,200}\.[Rr])["']""")
SUFFIXES = (".r", ".qmd", ".rmd", ".ipynb")


def helpers_of(source: Source) -> dict[str, list[tuple[str, str]]]:
    """The cells of each script that is named, by its bare name. They are read as the file itself is."""
    helpers: dict[str, list[tuple[str, str]]] = {CONSOLE_FILE: []}  # The worker has stand-ins for that.
    names = SCRIPT_NAME.findall(source.text)
    for written in names:  # It grows as helpers source others.
        name = PureWindowsPath(written).name
        if name in helpers or len(helpers) > MOST_HELPERS or not (path := _find(written, source.path.parent)):
            continue
        with contextlib.suppress(UnreadableSource):
            helpers[name] = helper_cells(path, read_document(path).cells("r")) if path != source.path else []
            names += [other for _, text in helpers[name] for other in SCRIPT_NAME.findall(text)]
    return helpers


def _find(written: str, folder: Path) -> Path | None:
    """Within the student's folder, whatever path and capitals served on their own computer."""
    wanted = PureWindowsPath(written)
    is_inside = not wanted.anchor and ".." not in wanted.parts
    for place in [folder.joinpath(*wanted.parts[:-1]), folder] if is_inside else [folder]:
        with contextlib.suppress(OSError):
            files = {path.name.lower(): path for path in sorted(place.iterdir())}
            for path in filter(None, (files.get(wanted.stem.lower() + suffix) for suffix in SUFFIXES)):
                if path.is_file():
                    return path
    return None
