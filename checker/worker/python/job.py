"""One job: load a student's code, then answer calls. Each message is one line of JSON."""

import contextlib
import faulthandler
import functools
import json
import os
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from checker import protocol
from checker.worker.memory import cap_memory
from checker.worker.python import guards, trials
from checker.worker.python.loading import Loader, describe

RESERVE_BYTES = 32 * 2**20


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
        line = b"\x1e" + json.dumps(message).encode() + b"\n"
        if len(line) > protocol.MAX_MESSAGE_BYTES:
            raise protocol.TooLarge
        with self.lock:
            self.replies.write(line)
            self.replies.flush()

    def stop(self, failure: dict[str, Any]) -> NoReturn:
        self.send(stopped=failure)
        os._exit(0)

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

    reserve = bytes(RESERVE_BYTES)  # Room in which to report that there is no more.
    try:
        work(job, channel)
    except MemoryError as error:
        del reserve
        channel.stop(describe(error) | {"kind": "MemoryError"})


def prepare(job: dict[str, Any], channel: Channel) -> None:
    os.chdir(Path(job["file"]).parent)
    tempfile.tempdir = None  # A library may have asked for it before confinement changed it.
    if job["checker"]:
        guards.end_with(job["checker"])
    sys.argv = [job["file"]]
    sys.dont_write_bytecode = True  # Leave nothing in the student's folder.
    np.random.seed()  # Every fork starts from the template's state.
    faulthandler.enable(channel.replies)
    cap_memory(job["memory"])
    guards.bar_imports(job["barred"], job["allowed"])

    def give_up() -> NoReturn:
        places = [[frame.filename, frame.lineno, frame.line or ""] for frame in traceback.extract_stack()]
        channel.stop({"kind": "AskedForInput", "message": "", "places": places})

    @functools.cache  # Once is enough, whatever the filters say.
    def warn(kind: str, message: str, file: str, line: int) -> None:
        channel.send(warning={"kind": kind, "message": message, "places": [[file, line, ""]]})

    def show_warning(message: object, category: type, file: str, line: int, *_: object) -> None:
        warn(category.__name__, str(message)[:500], file, line)

    guards.never_wait_for_a_person(give_up)
    warnings.showwarning = show_warning  # type: ignore[assignment]


def work(job: dict[str, Any], channel: Channel) -> None:
    output = guards.Output(lambda text: channel.send(output=text))
    loader = Loader(job, lambda place: channel.send(running=place))
    loader.find_helpers_in(str(Path(job["file"]).parent))
    with channel.clock(job["timeout"]):
        for name, text in job["cells"]:
            output.capture()
            loader.run_cell(name, text)
        summary = loader.summary(job["arguments"])
    channel.send(loaded=summary)
    # This warning explains a wrong answer, so it is heard even if the file silences all of them.
    warnings.filterwarnings("default", r"\s*A value is .* set on a copy")
    for line in channel.requests:
        [(kind, body)] = json.loads(line).items()
        output.capture()
        with channel.clock(job["timeout"]):
            reply = REQUESTS[kind](loader, body)
        key = "returned" if kind == "call" else kind
        try:
            channel.send(**{key: reply})
        except protocol.TooLarge as error:
            channel.send(**{key: {"error": describe(error)}})


def call(loader: Loader, encoded: list[Any]) -> dict[str, Any]:
    assert loader.function is not None
    arguments = [protocol.decode(argument) for argument in encoded]
    try:
        value = protocol.encode(loader.function(*arguments))
    except MemoryError:
        raise
    except BaseException as error:
        return {"error": describe(error)}
    try:
        changed = [protocol.encode(argument) for argument in arguments] != encoded
    except Exception:
        changed = True
    return {"value": value, "changed": changed}


REQUESTS: dict[str, Callable[[Loader, Any], Any]] = {
    "call": call,
    "trial": lambda loader, body: trials.trial(vars(loader.module), body),
}
