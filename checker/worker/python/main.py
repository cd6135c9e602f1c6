"""How a worker starts: it imports the libraries, then serves one job."""

import contextlib
import gc
import importlib
import os
from collections.abc import Iterable


def main(*libraries: str) -> None:
    requests, replies = os.dup(0), os.dup(1)
    # The channel now has descriptors of its own, so nothing printed can pass for a reply.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    preload(libraries)
    serve_and_exit(requests, replies)


def preload(libraries: Iterable[str]) -> None:
    gc.disable()  # Imports make many objects and no garbage.
    for module in ["checker.worker.python.job", *" ".join(libraries).split()]:
        # If a library is broken, the student's own import will say so.
        with contextlib.suppress(Exception):
            importlib.import_module(module)
    gc.freeze()
    gc.enable()


def serve_and_exit(requests: int, replies: int) -> None:
    try:
        from checker.worker.python.job import serve

        serve(requests, replies)
    finally:
        os._exit(0)  # Without waiting for threads that the student left running.
