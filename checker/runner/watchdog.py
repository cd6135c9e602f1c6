"""Watch a worker from outside, and kill it and all it started when it overruns."""

import contextlib
import itertools
import math
import sys
import threading
import time

import psutil

from checker.outcomes import DISK, MEMORY, TIMEOUT
from checker.runner.starting import Worker

POLL_SECONDS = 0.025  # A fast disk takes some tens of MB in this time.
POLLS_PER_WEIGHING = 8  # Finding the family, to add up its memory, is slow.


class Watchdog:
    def __init__(self, worker: Worker, memory: int) -> None:
        self.worker = worker
        self.root = psutil.Process(worker.pid)
        self.family = {self.root}  # Remembered, because an orphan can no longer be found from the root.
        self.memory = memory
        self.deadline = math.inf
        self.reason: str | None = None
        self.finished = threading.Event()
        self.thread = threading.Thread(target=self.watch, daemon=True)
        self.thread.start()

    def allow(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    def watch(self) -> None:
        polls = itertools.count(1)
        while not self.finished.wait(POLL_SECONDS):
            if self.worker.overflows and self.worker.overflows():
                self.reason = DISK
            elif time.monotonic() > self.deadline:
                self.reason = TIMEOUT
            elif next(polls) % POLLS_PER_WEIGHING == 0 and self.memory_in_use() > self.memory:
                self.reason = MEMORY
            else:
                continue
            self.kill()

    def memory_in_use(self) -> int:
        total = 0
        for process in self.living():
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def living(self) -> set[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            self.family.update(self.root.children(recursive=True))
        self.family = {process for process in self.family if process.is_running()}
        return self.family

    def kill(self) -> None:
        for process in self.living():
            with contextlib.suppress(psutil.Error):
                process.kill()

    def close(self) -> None:
        self.finished.set()
        self.thread.join()
        if not self.worker.supervised:  # Finding the family means reading every process on the machine.
            self.kill()
        if sys.platform == "win32":  # A process that is still dying keeps its folder from being deleted.
            psutil.wait_procs(list(self.family), timeout=5)
