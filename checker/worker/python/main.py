"""How a worker starts: it imports the libraries, then serves one job or forks a copy for each job."""

import contextlib
import gc
import importlib
import os
import sys
from collections.abc import Iterable


def main(options: str, *libraries: str) -> None:
    requests, replies = os.dup(0), os.dup(1)
    # The channel now has descriptors of its own, so nothing printed can pass for a reply.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    preload(["checker.worker.python.job", *libraries])
    if "private" in options:
        from checker.worker.linux.confinement import unavailable_reason

        unavailable_reason()  # Builds the filter once, for every fork.
    if sys.platform == "linux" and "fork" in options:
        from checker.worker.python.template import fork_on_request

        os.close(replies)
        fork_on_request(requests, preload, serve_and_exit)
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
        from checker.worker.python.job import serve

        serve(requests, replies)
    finally:
        os._exit(0)  # Without waiting for threads that the student left running.
