"""Watch a worker from outside, and kill it and all it started when it overruns."""

import contextlib
import math
import sys
import threading
import time

import psutil

from checker.outcomes import MEMORY, TIMEOUT

POLL_SECONDS = 0.2


class Watchdog:
    def __init__(self, pid: int, memory: int, *, supervised: bool) -> None:
        self.supervised = supervised
        self.root = psutil.Process(pid)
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
        while not self.finished.wait(POLL_SECONDS):
            if time.monotonic() > self.deadline:
                self.reason = TIMEOUT
            elif self.memory_in_use() > self.memory:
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
        if not self.supervised:  # Finding the family means reading every process on the machine.
            self.kill()
        if sys.platform == "win32":  # A process that is still dying keeps its folder from being deleted.
            psutil.wait_procs(list(self.family), timeout=5)
