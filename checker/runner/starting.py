"""Start the workers of one language, with their libraries loaded ahead of time."""

import contextlib
import os
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from checker.languages.program import Program

STARTUP_SECONDS = 300  # A first import on a laptop with a virus scanner can take minutes.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

Libraries = tuple[str, ...]


class WorkerFault(Exception):
    """The worker failed before any of the student's code ran."""


@dataclass(frozen=True)
class Confinement:
    scratch: Path
    hidden: Sequence[Path]


@dataclass(frozen=True)
class Worker:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    supervised: bool = False  # Is it killed, with all it started, when the job or the checker ends?
    overflows: Callable[[], bool] | None = None  # Has it written more than it may?
    locate: Callable[[Path], str] = str  # Where it finds a file of the submission.


class Supplier(ABC):
    """Hands out one fresh worker at a time."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.first_environment: dict[str, str] = {}  # As it was when the process started.

    def inherited(self) -> dict[str, str]:
        """pytest's variable changes with each test, and so would spoil every spare worker."""
        return {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}

    def environment(self) -> dict[str, str]:
        return self.inherited() | ONE_THREAD | self.program.settings()

    @abstractmethod
    def warm_up(self, libraries: Libraries) -> None:
        """Begin to load these libraries, and return at once."""

    @abstractmethod
    def worker(
        self, libraries: Libraries, confinement: Confinement | None
    ) -> contextlib.AbstractContextManager[Worker]:
        """A worker that has run nothing yet. It is killed afterwards, with all that it started."""

    @abstractmethod
    def close(self) -> None: ...

    def popen(self, command: list[str], channel: Any, **variables: str) -> subprocess.Popen[bytes]:
        self.first_environment = self.environment()
        return subprocess.Popen(
            command,
            stdin=channel,
            stdout=channel,
            stderr=subprocess.DEVNULL,
            env=self.first_environment | variables,
            cwd=Path(sys.executable).anchor,  # It may outlive the command, and must hold no folder open.
            start_new_session=True,
        )


class Spawner(Supplier):
    """Keeps one spare process warm. It works on every platform."""

    def __init__(self, program: Program, *, reused: bool) -> None:
        super().__init__(program)
        self.reused = reused
        self.process: subprocess.Popen[bytes] | None = None
        self.libraries: Libraries = ()

    def warm_up(self, libraries: Libraries) -> None:
        if not self.process or self.process.poll() is not None:
            self.close()
            command, self.libraries = self.program.command(libraries), libraries
            # A worker that is killed cannot remove its temporary files.
            self.temporary = tempfile.TemporaryDirectory(prefix="heldout-", ignore_cleanup_errors=True)
            self.process = self.popen(command, subprocess.PIPE, TMPDIR=self.temporary.name)

    @contextlib.contextmanager
    def worker(self, libraries: Libraries, confinement: Confinement | None) -> Iterator[Worker]:
        if confinement:
            raise WorkerFault("this sandbox confines nothing")
        if (libraries, self.environment()) != (self.libraries, self.first_environment):
            self.close()  # A file can tell which libraries are loaded, so it gets its own and no others.
        self.warm_up(libraries)
        assert self.process
        assert self.process.stdin
        assert self.process.stdout
        try:
            yield Worker(self.process.pid, self.process.stdin, self.process.stdout)
        finally:
            self.close()
            if self.reused:
                self.warm_up(libraries)

    def close(self) -> None:
        if self.process:
            end(self.process)
            self.temporary.cleanup()
        self.process = None


def end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32" and process.returncode is None:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, 9)
    with contextlib.suppress(OSError), process:
        process.kill()
