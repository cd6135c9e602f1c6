"""One student's code, loaded in one worker and ready to be called."""

import contextlib
import dataclasses
import io
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from checker import outcomes, protocol
from checker.languages.documents import Source
from checker.outcomes import MEMORY_BYTES, Failure, Loaded, Outcome, Skipped
from checker.protocol import OUTPUT_BYTES
from checker.report import Place
from checker.runner import replies
from checker.runner.launch import Launcher
from checker.runner.starting import STARTUP_SECONDS, Confinement, WorkerFault
from checker.runner.watchdog import Watchdog

T = TypeVar("T")
GRACE_SECONDS = 1  # For the worker to say which line it is on, before it is killed.
MAX_RESTARTS = 5
MAX_WARNINGS = 20
REPLY_MARK = b"\x1e"  # Any line without it is noise, or the last words of a worker.


@dataclass(frozen=True)
class Job:
    source: Source
    function: str
    arguments: int
    timeout: float  # For loading the file, and then for each call.
    barred: Sequence[str]
    allowed: Sequence[str]
    confinement: Confinement | None = None


class Session:
    def __init__(self, launcher: Launcher, job: Job) -> None:
        self.launcher, self.job, self.program = launcher, job, job.source.language.program
        self.resources = contextlib.ExitStack()
        self.output = ""
        self.warnings: list[Failure] = []
        self.running: Place | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resources.close()

    def load(self) -> Loaded | Failure:
        """Run the file. If a top-level line ends the process, start again without that line."""
        deadly: list[Skipped] = []
        while True:
            self.start(deadly)
            loaded = self.receive("loaded", replies.read_loaded)
            if isinstance(loaded, Loaded):
                loaded.skipped.extend(deadly)
                return loaded
            if not self.running or not _worth_restarting(loaded, self.running, deadly):
                return loaded
            deadly.append(Skipped(self.running, loaded))

    def start(self, skip: list[Skipped]) -> None:
        self.resources.close()
        self.output, self.running = "", None
        job = self.job
        self.worker = self.resources.enter_context(self.launcher.worker(job.source, job.confinement))
        self.watchdog = Watchdog(self.worker, MEMORY_BYTES * 9 // 8)
        self.resources.callback(self.watchdog.close)
        self.expect_true("ready")
        self.send(
            {
                "file": self.worker.locate(job.source.path),
                "cells": list(job.source.cells.items()),
                "skip": [[item.place.file, item.place.line] for item in skip],
                "hurry": any(item.failure.kind == outcomes.TIMEOUT for item in skip),
                "checker": None if self.worker.supervised else os.getpid(),
                "function": job.function,
                "arguments": job.arguments,
                "timeout": job.timeout,
                "memory": MEMORY_BYTES,
                "barred": job.barred,
                "allowed": job.allowed,
                **job.source.job_fields,
            }
        )
        self.expect_true("prepared")

    def expect_true(self, key: str) -> None:
        reply = self.receive(key, lambda plain, _: plain, STARTUP_SECONDS)
        if reply is not True:
            raise WorkerFault(
                f"the worker did not start ({reply.kind if isinstance(reply, Failure) else reply})"
            )

    def call(self, arguments: Mapping[str, object]) -> Outcome:
        """`arguments` are named as the exercise names them, and passed in this order."""
        self.send({"call": self.program.arguments(arguments)})
        outcome = self.receive("returned", replies.read_outcome)
        return Outcome(failure=outcome) if isinstance(outcome, Failure) else outcome

    def ask(self, kind: str, body: object, read: Callable[[Any, Source], T]) -> T | Failure:
        """Any other request, with the time of one call. After a fatal failure, `load` starts a new worker."""
        self.send({kind: body})
        return self.receive(kind, read)

    def send(self, message: Mapping[str, object]) -> None:
        self.watchdog.allow(self.job.timeout + GRACE_SECONDS)
        # If the worker has died, `receive` will find out why.
        with contextlib.suppress(OSError):
            self.worker.requests.write(self.program.request(message))
            self.worker.requests.flush()

    def receive(
        self, key: str, read: Callable[[Any, Source], T], seconds: float | None = None
    ) -> T | Failure:
        self.watchdog.allow(seconds or self.job.timeout + GRACE_SECONDS)
        dump = io.StringIO()
        try:
            while line := self.worker.replies.readline(protocol.MAX_MESSAGE_BYTES):
                if not line.startswith(REPLY_MARK + b"{"):
                    dump.write(line[: max(0, 50_000 - dump.tell())].decode(errors="replace"))
                elif key in (message := _parse(line[1:])):
                    return read(message[key], self.job.source)
                elif "stopped" in message:
                    failure = replies.read_failure(message["stopped"], self.job.source)
                    return dataclasses.replace(failure, fatal=True)
                else:
                    self.note(message)
        except (ValueError, RecursionError):
            return Failure(self.watchdog.reason or outcomes.GARBLED, fatal=True)
        except OSError:
            pass
        finally:
            self.watchdog.allow(float("inf"))
        return replies.read_last_words(dump.getvalue(), self.job.source, self.watchdog.reason)

    def note(self, message: dict[str, Any]) -> None:
        match message:
            case {"output": str(text)}:
                self.output = (self.output + text)[:OUTPUT_BYTES]
            case {"running": place}:
                self.running = replies.read_place(place, self.job.source)
            case {"warning": plain}:
                warning = replies.read_failure(plain, self.job.source)
                if len(self.warnings) < MAX_WARNINGS and warning not in self.warnings:
                    self.warnings.append(warning)
            case _:
                raise ValueError("not a message")


def _parse(line: bytes) -> Any:
    """JSON can hold half of a character, which could be neither printed nor saved."""
    if line.isascii() and b"\\u" not in line:
        return json.loads(line)
    return json.loads(json.dumps(json.loads(line), ensure_ascii=False).encode(errors="replace"))


def _worth_restarting(failure: Failure, line: Place, earlier: list[Skipped]) -> bool:
    """A slow experiment is left out, once. An endless loop is reported, and so is a slow import."""
    if failure.kind == outcomes.TIMEOUT:
        waited_before = any(item.failure.kind == outcomes.TIMEOUT for item in earlier)
        return not waited_before and not re.match(r"(while|repeat|import|from|library)\b", line.code)
    return failure.kind != outcomes.DISK and len(earlier) < MAX_RESTARTS
