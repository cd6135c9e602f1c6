"""Share the jobs among processes. Whatever may have failed only for being crowded is tried again alone."""

import contextlib
import importlib
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

from checker.grading.grader import Grader, GradingJob, Rules, fault
from checker.grading.records import Graded
from checker.parallel import START_METHOD, in_parallel
from checker.storage import temporary_folder


def grade_all(
    queue: list[GradingJob], rules: Rules, jobs: int
) -> Generator[tuple[GradingJob, Graded], None, None]:
    """Each job with its result, as soon as that is final."""
    waiting, alone = deque(queue if jobs > 1 else []), deque([] if jobs > 1 else queue)
    if START_METHOD == "fork":
        _share(queue, rules)
    with temporary_folder() as workroom:
        prepare = partial(_prepare, rules, workroom)
        while waiting:  # Only a process that dies makes either loop go round again.
            for job, graded in _until_one_dies(prepare, waiting, jobs):
                if graded.is_fault or graded.report["status"] == "timeout":
                    alone.append(job)
                else:
                    yield job, graded
            alone.extend(waiting.popleft() for _ in range(min(jobs, len(waiting))))
        while alone:
            yield from _until_one_dies(prepare, alone, 1)
            if alone:
                yield alone[0], fault(alone.popleft(), rules, "the process that was grading it died")


def _share(queue: list[GradingJob], rules: Rules) -> None:
    """Load and draw here, once, what every forked grader needs. No worker is forked from a grader."""
    for number in sorted({job.number for job in queue}):
        from checker.checking.unseen import deciding_cases

        deciding_cases(rules.pack.task(number), rules.seeds[number])
        for module in ("checker.checking.submission", "checker.render.feedback"):
            importlib.import_module(module)


def _until_one_dies(
    prepare: Callable[[], Callable[[GradingJob], Graded]], queue: deque[GradingJob], jobs: int
) -> Iterator[tuple[GradingJob, Graded]]:
    results = in_parallel(prepare, list(queue), jobs, apart=True)
    with contextlib.suppress(BrokenProcessPool), contextlib.closing(results):
        for graded in results:
            yield queue.popleft(), graded


def _prepare(rules: Rules, workroom: Path) -> Callable[[GradingJob], Graded]:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends this process at once, without a traceback.
    return Grader(rules, workroom).grade
