"""The processes among which work is shared, and what they leave behind. They run no student's code."""

import contextlib
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

MOST_PROCESSES = 61  # Windows can wait for no more.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
RUN_FOLDER = "heldout-run-"

T = TypeVar("T")
R = TypeVar("R")
_job: Callable[[Any], Any]  # Of this process, if it is one of a pool's.


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def in_parallel(
    prepare: Callable[[], Callable[[T], R]], tasks: Sequence[T], jobs: int, *, apart: bool = False
) -> Generator[R, None, None]:
    """Each task's result, in order. Every process calls `prepare` once, for the function that does a task.

    A single job is done in this process, unless it must be `apart`. If a process dies, this raises
    BrokenProcessPool. On Ctrl+C the tasks in hand are finished, so that nothing is left half written.
    """
    jobs = min(jobs, len(tasks), MOST_PROCESSES)
    if not tasks:
        return
    if jobs < 2 and not apart:
        yield from map(prepare(), tasks)
        return
    context = multiprocessing.get_context(START_METHOD)
    pool = ProcessPoolExecutor(max(jobs, 1), context, _start, (prepare, tempfile.gettempdir()))
    try:
        # The processes start here and inherit this, so they print no traceback even while they import.
        with _handling(signal.SIGINT, signal.SIG_IGN):
            results = pool.map(_do, tasks)
        yield from results
    finally:
        pool.shutdown(cancel_futures=True)


def _do(task: Any) -> Any:
    return _job(task)


@contextlib.contextmanager
def _handling(number: signal.Signals, handler: Any) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextlib.contextmanager
def tidy_when_killed() -> Iterator[None]:
    """Keep the block's temporary files in one folder, and take `kill` for Ctrl+C so that it is removed.

    A run that is killed outright leaves its folder unlocked, and the next run removes it.
    """
    from filelock import FileLock

    for left in Path(tempfile.gettempdir()).glob(f"{RUN_FOLDER}*"):
        with contextlib.suppress(OSError):  # It is in use, or is another user's.
            if _is_own(left) and (left / "begun").exists():
                FileLock(left / "lock").acquire(timeout=0).lock.release()
                _remove(left)
    folder, usual = Path(tempfile.mkdtemp(prefix=RUN_FOLDER)), tempfile.tempdir
    try:
        with FileLock(folder / "lock"), _handling(signal.SIGTERM, signal.default_int_handler):
            (folder / "begun").touch()
            tempfile.tempdir = str(folder)
            yield
    finally:
        tempfile.tempdir = usual
        _remove(folder)


def _is_own(path: Path) -> bool:
    return not path.is_symlink() and (sys.platform == "win32" or path.stat().st_uid == os.getuid())


def _remove(folder: Path) -> None:
    with contextlib.suppress(RecursionError):  # A submission may have nested folders without end.
        shutil.rmtree(folder, ignore_errors=True)


def _start(prepare: Callable[[], Callable[[Any], Any]], temporary: str) -> None:
    from threadpoolctl import threadpool_limits

    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    tempfile.tempdir = temporary
    _job = prepare()
    threadpool_limits(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
