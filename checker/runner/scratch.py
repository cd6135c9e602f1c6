"""The folder in which a confined submission may write: how full it is, and how to be rid of it."""

import contextlib
import itertools
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from checker.outcomes import SCRATCH_BYTES
from checker.storage import temporary_folder
from checker.worker.linux.confinement import MAX_FILE_BYTES

ENTRY_BYTES = 2**15  # What even an empty file or folder counts for, which keeps them few.
LOOKS_PER_MAP = 8  # A worker's map of its memory is long, and holds the worker up while it is read.


class Quota:
    """What was handed in does not count."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.limit = sum(_sizes(folder)) + SCRATCH_BYTES
        self.looks = itertools.count(1)

    def is_exceeded_by(self, pid: int) -> bool:
        try:
            with_maps = next(self.looks) % LOOKS_PER_MAP == 0
            return sum(_sizes(self.folder)) + _deleted_but_held(pid, self.folder, with_maps) > self.limit
        except OSError:  # It has made a folder too deep to look into, or has locked one.
            return True


def _sizes(folder: Path) -> Iterator[int]:
    waiting = [str(folder)]
    while waiting:
        # Anything may go or be replaced while we look.
        with contextlib.suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as listing:
            for entry in listing:
                with contextlib.suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size + ENTRY_BYTES
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)


def _deleted_but_held(pid: int, folder: Path, with_maps: bool) -> int:
    """A deleted file keeps its room for as long as it is open or mapped into memory."""
    sizes = {}
    with contextlib.suppress(FileNotFoundError, ProcessLookupError, PermissionError):  # It has ended.
        for line in Path(f"/proc/{pid}/maps").read_bytes().split(b"\n") if with_maps else []:
            if line.endswith(b"(deleted)") and folder.name.encode() in line:
                sizes[int(line.split()[4])] = MAX_FILE_BYTES  # Its size cannot be asked.
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                    sizes[status.st_ino] = status.st_size + ENTRY_BYTES
    return sum(sizes.values())


@contextlib.contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A new folder that is removed afterwards, however deeply folders were nested in it."""
    with temporary_folder(parent) as folder:
        try:
            yield folder
        finally:
            _flatten(folder)


def _flatten(root: Path) -> None:
    """Move every folder to the top, since `rmtree` recurses and paths have a greatest length."""
    waiting = [root]
    while waiting:
        with contextlib.suppress(OSError):
            for child in list(waiting.pop().iterdir()):
                if stat.S_ISDIR(child.lstat().st_mode):
                    child.chmod(0o700)
                    waiting.append(child.rename(root / os.urandom(8).hex()))
