"""The files in a folder or a zip, listed in one way and without trusting their names."""

import contextlib
import io
import re
import stat
import struct
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

CLUTTER = {"__macosx", "__pycache__", "site-packages", "venv", "node_modules", "thumbs.db", "desktop.ini"}
PROGRESS = (".heldout", "progress.json")  # The one hidden file that is listed.
UTF8_NAME, ENCRYPTED, UNICODE_PATH = 0x800, 0x1, 0x7075
LONGEST_TEXT = 10_000_000
JUNCTION = 0xA0000003  # How Windows tags a folder that is a link.


class UnreadableError(Exception):
    """Why one submission cannot be opened."""


@dataclass(frozen=True, slots=True)
class File:
    """A file by its relative path. One with a `fault` is never opened. A last part "" marks a folder."""

    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    fault: str = ""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(*self.parts)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def text(self) -> str:
        """The start of a file that Heldout or an LMS wrote."""
        if self.fault or not self.parts[-1]:
            return ""
        with self.open() as source:
            return source.read(LONGEST_TEXT).decode("utf-8-sig", errors="replace")

    def at(self, *parts: str) -> "File":
        return replace(self, parts=parts)


def is_clutter(name: str) -> bool:
    """What systems and editors leave behind, such as .ipynb_checkpoints and __MACOSX."""
    return (name.startswith((".", "~$")) and name != "..") or name.lower() in CLUTTER


def files_at(path: Path, parts: tuple[str, ...]) -> Iterator[File]:
    """The file at `path`, or all files below it, with `parts` as its own name."""
    opener = partial(io.FileIO, path)
    try:
        status = path.lstat()
        if stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != JUNCTION:
            names = sorted(child.name for child in path.iterdir() if not is_clutter(child.name))
            for name in names:
                yield from files_at(path / name, (*parts, unicodedata.normalize("NFC", name)))
            if not path.joinpath(PROGRESS[0]).is_symlink() and path.joinpath(*PROGRESS).is_file():
                yield from files_at(path.joinpath(*PROGRESS), (*parts, *PROGRESS))
            if not names:
                yield File((*parts, ""), 0, opener)
        elif stat.S_ISREG(status.st_mode):
            yield File(parts, status.st_size, opener)
        else:
            yield File(parts, 0, opener, "it is a link or a device, not a file")
    except (OSError, RecursionError) as error:
        yield File(parts, 0, opener, f"it cannot be read ({getattr(error, 'strerror', 'too deep')})")


def open_zip(stream: IO[bytes], name: str, most_entries: int) -> list[File]:
    """The files in a zip. They can be opened for as long as `stream` is."""
    try:
        archive = zipfile.ZipFile(stream)
    except Exception as error:  # A damaged zip raises errors of many kinds.
        raise UnreadableError(f"{name} is damaged, or is not a zip") from error
    if len(archive.infolist()) > most_entries:
        raise UnreadableError(f"{name} has more than {most_entries:,} entries")
    files = []
    for entry in archive.infolist():
        parts = tuple(part for part in re.split(r"[/\\]", _entry_name(entry)) if part not in ("", "."))
        if parts and not any(map(is_clutter, parts[:-2] if parts[-2:] == PROGRESS else parts)):
            is_folder = entry.filename.endswith(("/", "\\"))
            opener = partial(archive.open, entry)
            files.append(
                File((*parts, "") if is_folder else parts, entry.file_size, opener, _fault(entry, parts))
            )
    return files


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """From the name as it was stored, since only some versions of zipfile heed the Unicode Path field."""
    name = entry.orig_filename
    if not entry.flag_bits & UTF8_NAME:  # macOS and Canvas write UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            name = (_unicode_path(entry.extra) or name.encode("cp437")).decode()
    return unicodedata.normalize("NFC", name.partition("\0")[0])


def _unicode_path(extra: bytes) -> bytes:
    at = 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        if kind == UNICODE_PATH:
            return extra[at + 9 : at + 4 + size]  # After a version and a checksum.
        at += 4 + size
    return b""


def _fault(entry: zipfile.ZipInfo, parts: tuple[str, ...]) -> str:
    if ".." in parts:
        return "its path leads out of the zip"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "it is a link, not a file"
    if entry.flag_bits & ENCRYPTED:
        return "it is protected by a password"
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is compressed in an unusual way"  # zipfile puts no bound on unpacking the others.
    return ""
