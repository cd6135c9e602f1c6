"""The process that forks a worker for each job. It never sees a job, so nothing passes from one to the next."""

import contextlib
import ctypes
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterable

assert sys.platform == "linux"

PR_SET_CHILD_SUBREAPER = 36


def fork_on_request(
    channel: int, preload: Callable[[Iterable[str]], None], serve: Callable[[int, int], None]
) -> None:
    control = socket.socket(fileno=channel)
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
            serve(channels[0], os.dup(channels[0]))
        os.close(channels[0])
        try:
            control.sendall(str(child).encode())
            control.recv(1)  # Returns when the job is over, or when the checker has died.
        finally:
            kill_all(child)
        control.sendall(b".")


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
