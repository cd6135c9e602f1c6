"""One job: load a student's code, then answer calls. Each message is one line of JSON."""

import contextlib
import faulthandler
import json
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from checker.worker import guards, wire
from checker.worker.confinement import confine
from checker.worker.loading import Loader, describe


class Channel:
    def __init__(self, requests: int, replies: int) -> None:
        self.requests = os.fdopen(requests, "rb")
        self.replies = os.fdopen(replies, "wb")
        self.lock = threading.RLock()  # The student's threads may print at any time.
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self.disconnect)

    def disconnect(self) -> None:
        """A process that the student forks must not answer, or keep the channel open."""
        self.lock = threading.RLock()
        for stream in (self.requests, self.replies):
            os.dup2(1, stream.fileno())

    def send(self, **message: object) -> None:
        with self.lock:
            self.replies.write(json.dumps(message).encode() + b"\n")
            self.replies.flush()

    @contextlib.contextmanager
    def clock(self, seconds: float) -> Iterator[None]:
        """Report the current line and exit when time is up. It needs no signal, and works inside C code."""
        faulthandler.dump_traceback_later(seconds, file=self.replies, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def serve(requests: int, replies: int) -> None:
    channel = Channel(requests, replies)
    channel.send(ready=True)
    job = json.loads(channel.requests.readline())
    try:
        prepare(job, channel)
    except Exception as error:
        channel.send(prepared=f"{type(error).__name__}: {error}")
        return
    channel.send(prepared=True)

    def may_run(cell: str, line: int) -> bool:
        channel.send(running=[cell, line])
        return [cell, line] not in job["skip"]

    loader = Loader(job["file"], job["function"], may_run)
    with channel.clock(job["timeout"]):
        for name, text in job["cells"]:
            loader.run_cell(name, text)
        summary = loader.summary(job["arguments"])
    channel.send(loaded=summary)
    for request in channel.requests:
        with channel.clock(job["timeout"]):
            reply = call(getattr(loader.module, job["function"]), json.loads(request))
        channel.send(returned=reply)


def prepare(job: dict[str, Any], channel: Channel) -> None:
    folder = str(Path(job["file"]).parent)
    os.chdir(folder)
    if confinement := job["confinement"]:
        tempfile.tempdir = scratch = confinement["scratch"]
        os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], scratch))
        confine(Path(scratch), [Path(path) for path in confinement["hidden"]])
    sys.path.append(folder)  # Last, so that a random.py or pandas.py beside the file replaces nothing.
    sys.argv = [job["file"]]
    sys.dont_write_bytecode = True  # A helper saved twice in one second would otherwise load stale.
    np.random.seed()  # Every fork starts from the template's state.
    faulthandler.enable(channel.replies)
    guards.cap_memory(job["memory"])
    guards.capture_output(lambda text: channel.send(output=text))
    guards.never_wait_for_a_person()
    guards.bar_imports(job["barred"], job["allowed"])

    def show_warning(message: object, category: type, file: str, line: int, *_: object) -> None:
        channel.send(
            warning={"kind": category.__name__, "message": str(message)[:500], "places": [[file, line, ""]]}
        )

    warnings.showwarning = show_warning  # type: ignore[assignment]


def call(function: Callable[..., object], encoded: list[Any]) -> dict[str, Any]:
    arguments = [wire.decode(argument) for argument in encoded]
    try:
        value = wire.encode(function(*arguments))
    except BaseException as error:
        return {"error": describe(error)}
    try:
        changed = [wire.encode(argument) for argument in arguments] != encoded
    except Exception:
        changed = True
    return {"value": value, "changed": changed}
