"""Notice that Heldout, a pack or a library is no longer what was loaded."""

import contextlib
import itertools
import os
import site
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from checker.languages.documents import Source
from checker.languages.program import Program
from checker.runner.launch import Launcher
from checker.runner.sandboxes import OWN_PACKAGES
from checker.runner.starting import Confinement, Supplier, Worker, WorkerFault
from checker.worker import ROOT

MAX_FILES = 5_000  # Of a pack, whose folder may hold anything besides.
WRITTEN_BY_A_CHECK = ("__pycache__", "feedback")


class KeptLauncher(Launcher):
    """Outlives each check, and knows which files its process and its templates have come from."""

    def __init__(self) -> None:
        super().__init__()
        self.stamps: dict[str, object] = {}
        self.watched: set[Path] = set()
        for package in OWN_PACKAGES:
            self.watch_code(ROOT / package)
        for folder in {*sys.path, site.getusersitepackages()}:
            self.watch_libraries(Path(folder))

    def supplier(self, program: Program) -> Supplier:
        if type(program) not in self.suppliers:
            for path in [*program.installation(), *program.settings_files()]:
                self.watch_libraries(path)
        return super().supplier(program)

    @contextlib.contextmanager
    def worker(self, source: Source, confinement: Confinement | None = None) -> Iterator[Worker]:
        with contextlib.ExitStack() as stack:
            try:
                worker = stack.enter_context(super().worker(source, confinement))
            except (OSError, ValueError, WorkerFault):
                sys.exit()  # Past every handler, and before anything is said, so that the caller checks cold.
            yield worker

    def watch_code(self, folder: Path) -> None:
        if folder not in self.watched:
            self.watched.add(folder)
            self.stamps |= {path: _stamp(path) for path in itertools.islice(_files(folder), MAX_FILES)}

    def watch_loaded_packs(self) -> None:
        """Any package from outside the libraries is one, whichever command has loaded it."""
        for name, module in list(sys.modules.items()):
            folders = [] if "." in name else getattr(module, "__dict__", {}).get("__path__", [])
            for folder in map(Path, folders):
                if str(folder.parent) not in sys.path:
                    self.watch_code(folder)

    def watch_libraries(self, folder: Path) -> None:
        """An installer replaces a library's whole folder. A checkout is watched as code instead."""
        if folder == ROOT and (ROOT / "pyproject.toml").exists():
            return
        paths = [folder, *folder.glob("*/__init__.py"), *folder.glob("*.py"), *folder.glob("*/DESCRIPTION")]
        self.stamps |= {str(path): _stamp(str(path)) for path in paths}

    def is_outdated(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self.stamps.items())

    def close(self) -> None:
        """A check that is over leaves the templates running."""

    def retire(self) -> None:
        super().close()


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in WRITTEN_BY_A_CHECK]
        yield parent
        yield from (f"{parent}{os.sep}{name}" for name in files)


def _stamp(path: str) -> object:
    """Of a folder, the names in it: its own time also changes when Python saves compiled code."""
    with contextlib.suppress(OSError):
        status = os.stat(path)  # noqa: PTH116
        if stat.S_ISDIR(status.st_mode):
            return {name for name in os.listdir(path) if name[0] != "."}.difference(WRITTEN_BY_A_CHECK)  # noqa: PTH208
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
    return None
