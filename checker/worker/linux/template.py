"""The process that forks a worker for each job. It never sees a job, so nothing passes from one to the next."""

import contextlib
import ctypes
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from checker.worker.linux.confinement import confine, unavailable_reason

assert sys.platform == "linux"

PR_SET_CHILD_SUBREAPER = 36


class Template(ABC):
    """Each language says how to load a library and how to serve a job."""

    def __init__(self) -> None:
        # The checker's socket leaves standard input and output, where a library might print to it.
        self.control = socket.socket(fileno=os.dup(0))
        for standard in (0, 1):
            os.dup2(2, standard)
        self.templates: set[int] = set()  # Those that were forked from this one.

    @abstractmethod
    def load(self, library: str) -> None: ...

    @abstractmethod
    def serve(self, channel: int) -> None: ...

    def run(self) -> None:
        unavailable_reason()  # Builds the filter of system calls once, for every fork.
        while True:
            request, channels, _, _ = socket.recv_fds(self.control, 4096, 1)
            if not channels:
                for template in self.templates:
                    os.waitpid(template, 0)
                os._exit(0)
            os.set_inheritable(channels[0], False)
            self.templates = {pid for pid in self.templates if not os.waitpid(pid, os.WNOHANG)[0]}
            kind, _, library = request.decode().partition(" ")
            if kind == "worker":
                self.fork_worker(channels[0])
            else:
                self.fork_template(channels[0], library)

    def fork_template(self, control: int, library: str) -> None:
        if child := os.fork():
            os.close(control)
            self.templates.add(child)
        else:
            self.control.close()
            self.control, self.templates = socket.socket(fileno=control), set()
            self.load(library)

    def fork_worker(self, channel: int) -> None:
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Orphans come to us, to be killed.
        temporary = tempfile.mkdtemp(prefix="heldout-")  # A killed worker cannot remove its own files.
        if (child := os.fork()) == 0:
            try:
                self.control.close()
                os.setsid()
                os.environ["TMPDIR"] = temporary
                self.settle_in(channel)
                self.serve(channel)
            finally:
                os._exit(0)
        os.close(channel)
        try:
            self.control.sendall(str(child).encode())
            self.control.recv(1)  # Returns when the job is over, or when the checker has died.
        finally:
            while started := _children() - self.templates:
                for process in started:
                    os.kill(process, signal.SIGKILL)
                    os.waitpid(process, 0)
            shutil.rmtree(temporary, ignore_errors=True)
        self.control.sendall(b".")

    def settle_in(self, channel: int) -> None:
        """Take on the surroundings that the checker names. An empty line says that all is well."""
        try:
            with os.fdopen(channel, "rb", closefd=False) as requests:
                self.surround(json.loads(requests.readline()))
        except Exception as error:
            os.write(channel, f"{type(error).__name__}: {error}\n".encode(errors="replace"))
            raise
        os.write(channel, b"\n")

    def surround(self, surroundings: dict[str, Any]) -> None:
        for name, value in surroundings["changed_variables"].items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        if scratch := surroundings.get("scratch"):
            os.environ.update(HOME=scratch, TMPDIR=scratch)
            hidden, readable = ([Path(path) for path in surroundings[key]] for key in ("hidden", "readable"))
            confine(Path(scratch), hidden, readable)


def _children() -> set[int]:
    """Found without a library, which later workers would then see loaded."""
    with contextlib.suppress(FileNotFoundError):  # Not every kernel keeps this list.
        return set(map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_bytes().split()))
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if int((process / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.add(int(process.name))
    return found
