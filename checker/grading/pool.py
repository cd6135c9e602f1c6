"""Share the tasks among processes. Whatever may have failed only for being crowded is tried again alone."""

import signal
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

from checker.classroom.processes import Job, do, process_pool
from checker.grading.grader import Grader, Rules, Task, fault, temporary_folder
from checker.grading.records import Graded


def grade_all(tasks: list[Task], rules: Rules, jobs: int, keep: Callable[[Task, Graded], None]) -> None:
    """Call `keep` with each task's result as soon as it is final."""
    jobs = min(jobs, len(tasks))
    waiting, alone = (deque(tasks), deque[Task]()) if jobs > 1 else (deque[Task](), deque(tasks))
    with temporary_folder() as workroom:
        while waiting or alone:  # Only a process that dies makes this go round again.
            running: dict[Future[Graded], Task] = {}
            with process_pool(jobs if waiting else 1, partial(_prepare, rules, workroom)) as pool:
                try:
                    while waiting or running:
                        # Few at a time, so that memory stays flat and an interruption is quick.
                        while waiting and len(running) < 2 * jobs:
                            running[pool.submit(do, waiting[0])] = waiting[0]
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
            keep(task, pool.submit(do, task).result())
        except BrokenProcessPool:
            keep(task, fault(task, rules, "the process that was grading it died"))
            return


def _prepare(rules: Rules, workroom: Path) -> Job:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends this process without a traceback.
    return Grader(rules, workroom).grade
