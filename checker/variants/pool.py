"""Share a class among the cores."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import ProcessPoolExecutor

from threadpoolctl import threadpool_limits

from checker.classroom.roster import Student
from checker.variants.answer_key import Variant
from checker.variants.maker import Maker, Plan

MOST_PROCESSES = 8
WORTH_A_PROCESS = 20  # Students. Fewer take less time than a new process takes to start.

_maker: list[Maker] = []


def make_each(maker: Maker, students: list[Student]) -> Generator[Variant, None, None]:
    """The variants, in the order of the students."""
    processes = min(os.cpu_count() or 1, MOST_PROCESSES, len(students) // WORTH_A_PROCESS)
    if processes < 2:
        yield from map(maker.make, students)
        return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start, (maker.plan,))
    try:
        with _deaf_to_ctrl_c():
            variants = pool.map(_make, students, chunksize=4)
        yield from variants
    finally:
        pool.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile inherit this, so they print no traceback if it comes while they import."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _start(plan: Plan) -> None:
    # On Ctrl-C the parent lets the students in hand be finished, so that no workspace is left half written.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _maker.append(Maker(plan))
    threadpool_limits(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _make(student: Student) -> Variant:
    return _maker[0].make(student)
