"""Share the tasks among processes. Whatever may have failed only for being crowded is tried again alone."""

import signal
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

from checker.grading.grader import Grader, GradingJob, Rules, fault, temporary_folder
from checker.grading.records import Graded
from checker.parallel import Job, do, process_pool


def grade_all(
    queue: list[GradingJob], rules: Rules, jobs: int, keep: Callable[[GradingJob, Graded], None]
) -> None:
    """Call `keep` with each task's result as soon as it is final."""
    jobs = min(jobs, len(queue))
    waiting, alone = (deque(queue), deque[GradingJob]()) if jobs > 1 else (deque[GradingJob](), deque(queue))
    with temporary_folder() as workroom:
        while waiting or alone:  # Only a process that dies makes this go round again.
            running: dict[Future[Graded], GradingJob] = {}
            with process_pool(jobs if waiting else 1, partial(_prepare, rules, workroom)) as pool:
                try:
                    while waiting or running:
                        # Few at a time, so that memory stays flat and an interruption is quick.
                        while waiting and len(running) < 2 * jobs:
                            running[pool.submit(do, waiting[0])] = waiting[0]
                            waiting.popleft()
                        for future in wait(running, return_when=FIRST_COMPLETED).done:
                            graded, job = future.result(), running.pop(future)
                            if graded.is_fault or graded.report["status"] == "timeout":
                                alone.append(job)
                            else:
                                keep(job, graded)
                except BrokenProcessPool:
                    alone.extend(running.values())
                else:
                    _one_by_one(alone, pool, rules, keep)


def _one_by_one(
    queue: deque[GradingJob],
    pool: ProcessPoolExecutor,
    rules: Rules,
    keep: Callable[[GradingJob, Graded], None],
) -> None:
    while queue:
        job = queue.popleft()
        try:
            keep(job, pool.submit(do, job).result())
        except BrokenProcessPool:
            keep(job, fault(job, rules, "the process that was grading it died"))
            return


def _prepare(rules: Rules, workroom: Path) -> Job:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends this process without a traceback.
    return Grader(rules, workroom).grade
