"""Share the tasks among processes. Whatever may have failed only for being crowded is tried again alone."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from checker.grading.grader import Grader, Rules, Task, fault, temporary_folder
from checker.grading.records import Graded

MOST_JOBS = 61  # Windows can wait for no more processes.
_grader: Grader  # Of this process, if it is one of the pool's.


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def grade_all(tasks: list[Task], rules: Rules, jobs: int, keep: Callable[[Task, Graded], None]) -> None:
    """Call `keep` with each task's result as soon as it is final."""
    jobs = min(jobs, len(tasks), MOST_JOBS)
    waiting, alone = (deque(tasks), deque[Task]()) if jobs > 1 else (deque[Task](), deque(tasks))
    with temporary_folder() as workroom:
        while waiting or alone:  # Only a process that dies makes this go round again.
            running: dict[Future[Graded], Task] = {}
            with _pool(jobs if waiting else 1, rules, workroom) as pool:
                try:
                    while waiting or running:
                        # Few at a time, so that memory stays flat and an interruption is quick.
                        while waiting and len(running) < 2 * jobs:
                            running[pool.submit(_grade, waiting[0])] = waiting[0]
                            waiting.popleft()
                        for future in wait(running, return_when=FIRST_COMPLETED).done:
                            graded, task = future.result(), running.pop(future)
                            if graded.is_fault or graded.report["status"] == "timeout":
                                alone.append(task)
                            else:
                                keep(task, graded)
                except BrokenProcessPool:
                    alone.extend(running.values())
                else:
                    _one_by_one(alone, pool, rules, keep)


def _one_by_one(
    tasks: deque[Task], pool: ProcessPoolExecutor, rules: Rules, keep: Callable[[Task, Graded], None]
) -> None:
    while tasks:
        task = tasks.popleft()
        try:
            keep(task, pool.submit(_grade, task).result())
        except BrokenProcessPool:
            keep(task, fault(task, rules, "the process that was grading it died"))
            return


def _pool(jobs: int, rules: Rules, workroom: Path) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    return ProcessPoolExecutor(jobs, context, _start, (rules, workroom))


def _start(rules: Rules, workroom: Path) -> None:
    global _grader
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends this process without a traceback.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _grader = Grader(rules, workroom)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _grade(task: Task) -> Graded:
    return _grader.grade(task)
