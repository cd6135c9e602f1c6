"""How a worker starts: it imports the libraries, then serves one job or forks a copy for each job."""

import contextlib
import ctypes
import gc
import importlib
import os
import socket
import sys
from collections.abc import Iterable

PR_SET_CHILD_SUBREAPER = 36


def main(mode: str, *libraries: str) -> None:
    requests, replies = os.dup(0), os.dup(1)
    # The channel now has descriptors of its own, so nothing printed can pass for a reply.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    preload(["checker.worker.job", *libraries])
    if mode == "fork":
        os.close(replies)
        fork_on_request(socket.socket(fileno=requests))
    else:
        serve_and_exit(requests, replies)


def preload(modules: Iterable[str]) -> None:
    gc.disable()  # Imports make many objects and no garbage.
    for module in modules:
        # If a library is broken, the student's own import will say so.
        with contextlib.suppress(Exception):
            importlib.import_module(module)
    gc.freeze()
    gc.enable()


def serve_and_exit(requests: int, replies: int) -> None:
    try:
        from checker.worker.job import serve

        serve(requests, replies)
    finally:
        os._exit(0)  # Without waiting for threads that the student left running.


def fork_on_request(control: socket.socket) -> None:
    """Be the template. It never sees a job, so nothing passes from one job to the next."""
    assert sys.platform == "linux"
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
            serve_and_exit(channels[0], os.dup(channels[0]))
        os.close(channels[0])
        try:
            control.sendall(str(child).encode())
            control.recv(1)  # Returns when the job is over, or when the checker has died.
        finally:
            kill_all(child)
        control.sendall(b".")


def kill_all(child: int) -> None:
    assert sys.platform == "linux"
    os.kill(child, 9)
    os.waitpid(child, 0)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)  # Raises once no descendant is left.
            import psutil

            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    process.kill()
