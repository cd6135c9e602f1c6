"""The processes among which a class's work is shared. They are ours, and run no student's code."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

MOST_PROCESSES = 61  # Windows can wait for no more.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"

Job = Callable[[Any], Any]
_job: Job  # Of this process, if it is one of a pool's.


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextlib.contextmanager
def process_pool(size: int, prepare: Callable[[], Job]) -> Iterator[ProcessPoolExecutor]:
    """Each process calls `prepare` once, for the function that `do` then calls there."""
    context = multiprocessing.get_context(START_METHOD)
    pool = ProcessPoolExecutor(min(size, MOST_PROCESSES), context, _start, (prepare,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def do(task: Any) -> Any:
    return _job(task)


@contextlib.contextmanager
def handling(number: signal.Signals, handler: Any) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


def tidy_when_killed() -> contextlib.AbstractContextManager[None]:
    """Take `kill` for Ctrl+C, so that temporary folders are removed."""
    return handling(signal.SIGTERM, signal.default_int_handler)


def _start(prepare: Callable[[], Job]) -> None:
    global _job
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _job = prepare()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
