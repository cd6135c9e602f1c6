"""The process that forks a worker for each job. It never sees a job, so nothing passes from one to the next."""

import contextlib
import ctypes
import json
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from checker.worker.linux.confinement import confine, unavailable_reason

assert sys.platform == "linux"

PR_SET_CHILD_SUBREAPER = 36


def take_control() -> socket.socket:
    """Move the checker's socket off standard input and output, where a library might print to it."""
    control = socket.socket(fileno=os.dup(0))
    for standard in (0, 1):
        os.dup2(2, standard)
    return control


def fork_on_request(
    control: socket.socket, preload: Callable[[Iterable[str]], None], serve: Callable[[int], None]
) -> None:
    unavailable_reason()  # Builds the filter of system calls once, for every fork.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Orphans come to us, to be killed.
    while True:
        request, channels, _, _ = socket.recv_fds(control, 4096, 1)
        if not channels:
            os._exit(0)
        preload(request.decode().split())
        child = os.fork()
        if child == 0:
            control.close()
            os.setsid()
            os.set_inheritable(channels[0], False)
            settle_in(channels[0])
            serve(channels[0])
        os.close(channels[0])
        try:
            control.sendall(str(child).encode())
            control.recv(1)  # Returns when the job is over, or when the checker has died.
        finally:
            kill_all(child)
        control.sendall(b".")


def settle_in(channel: int) -> None:
    """Put on the confinement that the checker names, if any. An empty line says that all is well."""
    try:
        with os.fdopen(channel, "rb", closefd=False) as requests:
            confinement = json.loads(requests.readline())
        if confinement:
            os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], confinement["scratch"]))
            confine(Path(confinement["scratch"]), [Path(path) for path in confinement["hidden"]])
    except Exception as error:
        os.write(channel, f"{type(error).__name__}: {error}\n".encode(errors="replace"))
        os._exit(1)
    os.write(channel, b"\n")


def kill_all(child: int) -> None:
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)  # Raises once no descendant is left.
            import psutil

            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    process.kill()
