"""Fork each worker from a template process, in a few milliseconds. Linux only."""

import contextlib
import json
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping
from typing import IO

from checker.languages.program import Program
from checker.runner.starting import STARTUP_SECONDS, Confinement, Libraries, Starter, Worker, WorkerFault, end


class Forker(Starter):
    def __init__(self, program: Program, environment: Mapping[str, str]) -> None:
        super().__init__(program, environment)
        self.process: subprocess.Popen[bytes] | None = None

    def warm_up(self, libraries: Libraries) -> None:
        if self.process and self.process.poll() is None:
            return
        self.close()
        if not (command := self.program.template_command()):
            raise WorkerFault("this language's workers cannot be forked here")
        self.control, theirs = socket.socketpair()
        self.control.settimeout(STARTUP_SECONDS)
        with theirs:
            self.process = self.popen([*command, *libraries], theirs)

    @contextlib.contextmanager
    def worker(self, libraries: Libraries, confinement: Confinement | None) -> Iterator[Worker]:
        if sys.platform != "linux":
            raise NotImplementedError
        self.warm_up(libraries)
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
                ours.sendall(json.dumps(confinement and vars(confinement), default=str).encode() + b"\n")
                if (problem := replies.readline()) != b"\n":
                    raise WorkerFault(f"the worker did not start ({problem.decode().strip()})")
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
        if self.process:
            self.control.close()
            end(self.process)
        self.process = None


@contextlib.contextmanager
def _quietly_closed(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Closing flushes, which fails if the worker died with a request still unsent."""
    try:
        yield stream
    finally:
        with contextlib.suppress(OSError):
            stream.close()
