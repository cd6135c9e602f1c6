"""Turning what one student sent into a plain folder, with the files under their own names."""

import hashlib
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from checker.languages import CODE_SUFFIXES
from checker.lms.archives import PROGRESS, File, UnreadableError, open_zip
from checker.lms.naming import original
from checker.lms.student import FORBIDDEN_IN_NAME, RESERVED_ON_WINDOWS
from checker.lms.workspaces import Traces

OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz")
MAX_ZIP_MEGABYTES, MAX_ZIP_ENTRIES, MAX_ZIP_DEPTH = 200, 50_000, 3
MAX_MEGABYTES, MAX_FILES = 50, 1_000


def unpack(files: Iterable[File], folder: Path, traces: Traces) -> tuple[str, list[str]]:
    """Write the files into `folder`. Returns a digest of them, and notes on any that were left out."""
    with ExitStack() as stack:
        files = _unzipped([file for file in files if file.parts[-1]], stack)
        traces.add(files)
        files = _without_wrappers([file for file in files if file.parts[-2:] != PROGRESS])
        files = with_real_names(files, reuploads=False)
        code = [file for file in files if file.suffix in CODE_SUFFIXES and not file.fault]
        if len(code) > MAX_FILES or sum(file.size for file in code) > MAX_MEGABYTES * 10**6:
            raise UnreadableError(f"its code is over the limit of {MAX_FILES:,} files or {MAX_MEGABYTES} MB")
        for file in [] if code else files:
            if file.fault or file.suffix in OTHER_ARCHIVES:
                raise UnreadableError(f"{file.path} was not opened: {file.fault or 'only zips are'}")

        notes = [f"{file.path} was left out: {file.fault}." for file in files if file.fault][:10]
        others = [file for file in files if file.suffix not in CODE_SUFFIXES and not file.fault]
        room, digests = MAX_MEGABYTES * 10**6, []
        for count, file in enumerate(code + sorted(others, key=lambda file: (file.size, file.parts))):
            room -= file.size
            if room < 0 or count == MAX_FILES:
                notes.append(f"{file.path} and any larger files were left out, to keep within the limits.")
                break
            digests.append(_write(file, folder))
        return hashlib.sha256(b"".join(sorted(digests))).hexdigest(), notes


def with_real_names(files: list[File], *, reuploads: bool) -> list[File]:
    """Rename "helpers (1).py", "helpers.PY" or "helpers.py.txt", unless that name has a rival."""
    versions = defaultdict(list)
    for file in files:
        versions[real_name(file, reuploads=reuploads)].append(file)
    return [
        file.at(*parts) if len(rivals) == 1 else file for parts, rivals in versions.items() for file in rivals
    ]


def real_name(file: File, *, reuploads: bool) -> tuple[str, ...]:
    inner = file.at(*file.parts[:-1], file.path.stem)
    if inner.suffix in CODE_SUFFIXES and file.suffix in (".txt", ".json", inner.suffix):
        file = inner
    # Other code names a file as its author did: `import helpers`, but `source("helpers.R")`.
    suffix = file.suffix if file.suffix in (".py", ".ipynb") else file.path.suffix
    return (*file.parts[:-1], original(file.path.stem, reuploads=reuploads)[0] + suffix)


def _unzipped(files: list[File], stack: ExitStack) -> list[File]:
    """Open the zips that were sent. A zip within one is opened only while no code has turned up."""
    room, entries = MAX_ZIP_MEGABYTES * 10**6, 0
    for depth in range(MAX_ZIP_DEPTH):
        if depth and any(file.suffix in CODE_SUFFIXES for file in files):
            break
        opened = []
        for file in files:
            if file.suffix != ".zip" or file.fault:
                opened.append(file)
                continue
            room -= file.size
            if room < 0:
                raise UnreadableError(f"{file.path} is over the limit of {MAX_ZIP_MEGABYTES} MB for zips")
            copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            with file.open() as source:
                shutil.copyfileobj(source, copy)
            inside = open_zip(copy, str(file.path), MAX_ZIP_ENTRIES)
            if (entries := entries + len(inside)) > MAX_ZIP_ENTRIES:
                raise UnreadableError(f"its zips have more than {MAX_ZIP_ENTRIES:,} entries")
            place = (*file.parts[:-1], file.path.stem)
            opened += [entry.at(*place, *entry.parts) for entry in inside if entry.parts[-1]]
        files = opened
    return files


def _without_wrappers(files: list[File]) -> list[File]:
    while len({file.parts[0] for file in files}) == 1 and all(len(file.parts) > 1 for file in files):
        files = [file.at(*file.parts[1:]) for file in files]
    return files


def _write(file: File, folder: Path) -> bytes:
    parts = [FORBIDDEN_IN_NAME.sub("_", part).rstrip(". ") or "_" for part in file.parts]
    parts = [f"_{part}" if RESERVED_ON_WINDOWS.fullmatch(part) else part for part in parts]
    with file.open() as source:
        content = source.read(file.size)
    target = folder.joinpath(*parts)
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists() and target.read_bytes() != content and file.suffix in CODE_SUFFIXES:
        raise UnreadableError(f"it has two different files named {file.path}")
    target.write_bytes(content)
    return hashlib.sha256("/".join(parts).encode(errors="replace") + b"\0" + content).digest()
