"""Fork each worker from a template process, in a few milliseconds. Linux only.

A file can tell which libraries are loaded, so it gets a template with its own and no others. Templates are
forked from one another, each adding a library, so that what they share is loaded once.
"""

import contextlib
import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from typing import IO, Any

from checker.languages.program import Program
from checker.runner.starting import (
    STARTUP_SECONDS,
    Confinement,
    Libraries,
    Supplier,
    Worker,
    WorkerFault,
    end,
)

MAX_TEMPLATES = 16


class Forker(Supplier):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.process: subprocess.Popen[bytes] | None = None
        self.templates: dict[Libraries, socket.socket] = {}  # The most recently used come last.

    def warm_up(self, libraries: Libraries) -> None:
        try:
            self.template(libraries)
        except OSError:  # A template has died.
            self.close()
            self.template(libraries)
        while len(self.templates) > MAX_TEMPLATES:
            parents = {key[:-1] for key in self.templates}
            if not (spare := [key for key in self.templates if key not in parents and key != libraries]):
                break
            self.templates.pop(spare[0]).close()

    def template(self, libraries: Libraries) -> socket.socket:
        if sys.platform != "linux":
            raise NotImplementedError
        if not (control := self.templates.pop(libraries, None)):
            control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs, contextlib.ExitStack() as on_failure:
                on_failure.callback(control.close)
                control.settimeout(STARTUP_SECONDS)
                if libraries:
                    request = f"template {libraries[-1]}".encode()
                    socket.send_fds(self.template(libraries[:-1]), [request], [theirs.fileno()])
                elif command := self.program.template_command():
                    self.process = self.popen(command, theirs)
                else:
                    raise WorkerFault("Landlock cannot confine this build of the language; a container can")
                on_failure.pop_all()
        self.templates[libraries] = control
        return control

    @contextlib.contextmanager
    def worker(self, libraries: Libraries, confinement: Confinement | None) -> Iterator[Worker]:
        try:
            pid, channel = self.fork(libraries)
        except (ConnectionError, ValueError):  # The template has died since the last job.
            pid, channel = self.fork(libraries)
        with channel, channel.makefile("rb") as replies, _quietly_closed(channel.makefile("wb")) as requests:
            try:
                channel.sendall(json.dumps(self.surroundings(confinement)).encode() + b"\n")
                if (problem := replies.readline()) != b"\n":
                    raise WorkerFault(f"the worker did not start ({problem.decode().strip()})")
                yield Worker(pid, requests, replies, supervised=True)
            finally:
                self.end_job(libraries)

    def fork(self, libraries: Libraries) -> tuple[int, socket.socket]:
        if sys.platform != "linux":
            raise NotImplementedError
        self.warm_up(libraries)
        ours, theirs = socket.socketpair()
        try:
            with theirs:
                socket.send_fds(self.templates[libraries], [b"worker"], [theirs.fileno()])
            return int(self.templates[libraries].recv(32)), ours
        except BaseException:
            ours.close()
            self.close()
            raise

    def surroundings(self, confinement: Confinement | None) -> dict[str, Any]:
        """What a fork is told before it becomes a worker."""
        if confinement:
            raise WorkerFault("this sandbox confines nothing")
        now, then = self.environment(), self.first_environment
        return {"changed_variables": {name: now.get(name) for name, _ in now.items() ^ then.items()}}

    def end_job(self, libraries: Libraries) -> None:
        with contextlib.suppress(OSError, KeyError):
            self.templates[libraries].sendall(b".")
            if self.templates[libraries].recv(1):
                return
        self.close()  # The template is gone; the next job starts another.

    def close(self) -> None:
        while self.templates:
            self.templates.popitem()[1].close()
        if self.process:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(0.2)  # Left to end by themselves, they leave no zombies.
            end(self.process)  # The other templates are in its process group.
        self.process = None


@contextlib.contextmanager
def _quietly_closed(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Closing flushes, which fails if the worker died with a request still unsent."""
    try:
        yield stream
    finally:
        with contextlib.suppress(OSError):
            stream.close()
