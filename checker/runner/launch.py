"""Start worker processes, with their libraries loaded ahead of time.

This module is light, so that a command can start a worker before it imports anything else.
"""

import contextlib
import os
import re
import socket
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

DEFAULT_TIMEOUT = 10.0  # For loading a file, and then for each call.
STARTUP_SECONDS = 300  # A first import on a laptop with a virus scanner can take minutes.

# Words in a student's file, and what to import for them before the clock starts.
LIBRARIES = {
    "statsmodels": "statsmodels.formula.api",
    "statsmodels.api": "statsmodels.api",
    "patsy": "patsy",
    "scipy": "scipy.stats",
    "sklearn": "sklearn.linear_model sklearn.model_selection sklearn.metrics sklearn.pipeline",
    "matplotlib": "matplotlib.pyplot",
    "seaborn": "matplotlib.pyplot seaborn",
    "simulations": "scipy.special",
}
SETTINGS = {
    "MPLBACKEND": "agg",
    "SM_FORMULA_ENGINE": "patsy",
    "PYTHONHASHSEED": "0",  # The order of a set, and so a verdict, is the same on every run.
    "PYTHONBREAKPOINT": "0",
    "JOBLIB_MULTIPROCESSING": "0",
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
}
# All that a confined worker learns of the instructor's environment.
HARMLESS_VARIABLES = re.compile(
    r"PATH|HOME|LANG|LC_\w+|(DY)?LD_LIBRARY_PATH|PYTHON[A-Z]+|OPENBLAS_\w+|TMPDIR"
    # Without these, Python on Windows finds neither its system libraries nor the user's packages.
    r"|SYSTEMROOT|WINDIR|USERPROFILE|(LOCAL)?APPDATA|TE?MP"
)
BOOT = """\
import sys
if sys.argv[1] not in sys.path: sys.path.insert(0, sys.argv[1])
from checker.worker.python.main import main
main(*sys.argv[2:])
"""


def libraries_in(text: str) -> list[str]:
    return [module for word, modules in LIBRARIES.items() if word in text for module in modules.split()]


def libraries_for(path: Path) -> list[str]:
    """A first look at a file, to start its imports before anything else is done."""
    with path.open(encoding="ascii", errors="ignore") as file:
        return libraries_in(file.read(1_000_000))


@dataclass(frozen=True)
class Worker:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    supervised: bool = False  # Does a template kill it, and all it started, when the job or the checker ends?


class Launcher(ABC):
    """Hands out one fresh worker at a time."""

    def __init__(self, libraries: Iterable[str] = (), *, reused: bool = True, private: bool = False) -> None:
        """`reused` says that more than one job will come; `private` withholds environment variables."""
        self.libraries = dict.fromkeys(libraries)
        self.reused = reused
        self.private = private
        self.process = self.start()

    @abstractmethod
    def start(self) -> subprocess.Popen[bytes]: ...

    @abstractmethod
    def worker(self, libraries: Iterable[str]) -> contextlib.AbstractContextManager[Worker]:
        """A worker that has run nothing yet. It is killed afterwards, with all that it started."""

    def popen(self, mode: str, channel: Any) -> subprocess.Popen[bytes]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not self.private or HARMLESS_VARIABLES.fullmatch(name)
        }
        options = mode + " private" * self.private
        root = str(Path(__file__).parents[2])
        return subprocess.Popen(
            [sys.executable, "-P", "-c", BOOT, root, options, *self.libraries],
            stdin=channel,
            stdout=channel,
            stderr=subprocess.DEVNULL,
            env=inherited | SETTINGS,
            start_new_session=True,
        )

    def close(self) -> None:
        if sys.platform != "win32" and self.process.returncode is None:
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, 9)
        with contextlib.suppress(OSError), self.process:
            self.process.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Spawner(Launcher):
    """Keeps one spare process warm. It works on every platform."""

    def start(self) -> subprocess.Popen[bytes]:
        return self.popen("spawn", subprocess.PIPE)

    @contextlib.contextmanager
    def worker(self, libraries: Iterable[str]) -> Iterator[Worker]:
        missing = dict.fromkeys(module for module in libraries if module not in self.libraries)
        if missing or self.process.poll() is not None:
            self.libraries |= missing
            self.close()
            self.process = self.start()
        assert self.process.stdin
        assert self.process.stdout
        try:
            yield Worker(self.process.pid, self.process.stdin, self.process.stdout)
        finally:
            self.close()
            if self.reused:
                self.process = self.start()


class Forker(Launcher):
    """Forks each worker from a template process, in a few milliseconds."""

    def start(self) -> subprocess.Popen[bytes]:
        self.control, theirs = socket.socketpair()
        self.control.settimeout(STARTUP_SECONDS)
        with theirs:
            return self.popen("fork", theirs)

    @contextlib.contextmanager
    def worker(self, libraries: Iterable[str]) -> Iterator[Worker]:
        if sys.platform != "linux":
            raise NotImplementedError
        if self.process.poll() is not None:
            self.close()
            self.process = self.start()
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as replies, _quietly_closed(ours.makefile("wb")) as requests:
            try:
                with theirs:
                    socket.send_fds(
                        self.control, [" ".join(["", *libraries, ""]).encode()], [theirs.fileno()]
                    )
                pid = int(self.control.recv(32))
            except BaseException:
                self.close()
                raise
            try:
                yield Worker(pid, requests, replies, supervised=True)
            finally:
                self.end_job()

    def end_job(self) -> None:
        with contextlib.suppress(OSError):
            self.control.sendall(b".")
            if self.control.recv(1):
                return
        self.close()  # The template is gone; the next job starts another.

    def close(self) -> None:
        self.control.close()
        super().close()


@contextlib.contextmanager
def _quietly_closed(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Closing flushes, which fails if the worker died with a request still unsent."""
    try:
        yield stream
    finally:
        with contextlib.suppress(OSError):
            stream.close()


def launch(libraries: Iterable[str] = (), *, reused: bool = True, private: bool = False) -> Launcher:
    """Fork on Linux. Windows cannot, and macOS's own libraries are not safe after a fork."""
    forks = sys.platform == "linux" and os.environ.get("HELDOUT_START") != "spawn"
    return (Forker if forks else Spawner)(libraries, reused=reused, private=private)
