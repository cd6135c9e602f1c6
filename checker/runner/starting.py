"""Start the workers of one language, with their libraries loaded ahead of time."""

import contextlib
import os
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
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
    supervised: bool = False  # Does a template kill it, and all it started, when the job or the checker ends?


class Starter(ABC):
    """Hands out one fresh worker at a time."""

    def __init__(self, program: Program, environment: Mapping[str, str]) -> None:
        self.program = program
        self.environment = {**environment, **ONE_THREAD, **program.settings()}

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

    def popen(self, command: list[str], channel: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            stdin=channel,
            stdout=channel,
            stderr=subprocess.DEVNULL,
            env=self.environment,
            start_new_session=True,
        )


class Spawner(Starter):
    """Keeps one spare process warm. It works on every platform."""

    def __init__(self, program: Program, environment: Mapping[str, str], *, reused: bool) -> None:
        super().__init__(program, environment)
        self.reused = reused
        self.process: subprocess.Popen[bytes] | None = None
        self.libraries: Libraries = ()

    def warm_up(self, libraries: Libraries) -> None:
        if not self.process or self.process.poll() is not None or libraries != self.libraries:
            self.close()
            self.process = self.popen(self.program.command(libraries), subprocess.PIPE)
            self.libraries = libraries

    @contextlib.contextmanager
    def worker(self, libraries: Libraries, confinement: Confinement | None) -> Iterator[Worker]:
        if confinement:
            raise WorkerFault("a spawned worker cannot be confined")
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
        self.process = None


def end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32" and process.returncode is None:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, 9)
    with contextlib.suppress(OSError), process:
        process.kill()
