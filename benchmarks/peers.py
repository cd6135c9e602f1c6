"""Exercise 3 in Heldout and in other autograders: for one student, and for a class."""

import contextlib
import itertools
import os
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.graders import Grader, heldout
from benchmarks.measuring import CHECK, medians, print_table, target, timed
from benchmarks.solutions import Solutions, require_right_results

CORES = os.cpu_count() or 1
WRONG = 2  # The number of a wrong solution. Multiples of 3 are right.
PAUSE = 0.5  # Seconds in which the student edits.


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    assert sys.platform == "linux"
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def one_student(peer: Grader, scratch: Path, quick: bool, goal: float, first_goal: float = 0) -> None:
    own, rounds, numbers = heldout(peer.solutions, scratch), 1 if quick else 5, itertools.count(3, 3)
    folder = own.new_folder()

    def repeat(offset: int = 0) -> float:
        time.sleep(PAUSE)
        return own.seconds(next(numbers) + offset, folder)

    def first() -> float:
        """It has to start the warm checker, since it looks for one in a folder where there is none."""
        (temporary := own.new_folder() / "t").mkdir()
        seconds = own.seconds(0, TMPDIR=str(temporary))
        for contact in temporary.glob("heldout-warm-*/*"):
            contact.unlink()  # That tells it to end.
        return seconds

    def row(work: str, seconds: float, theirs: float, goal: float = 0) -> list[str]:
        aim = target(f"{goal}x", theirs / seconds >= goal) if goal else ""
        return [work, f"{seconds:.2f}", f"{theirs:.2f}", f"{theirs / seconds:.1f}x", aim]

    # Untimed. It proves that each can fail a solution, and warms the disk's cache.
    peer.seconds(WRONG)
    repeat(WRONG)
    runs = {"peer": partial(peer.seconds, 0), "repeat": repeat}
    times = medians(runs | {"wrong": partial(repeat, WRONG), "first": first}, rounds)
    rows = [
        row("the first check", times["first"], times["peer"], first_goal),
        row("a repeated check", times["repeat"], times["peer"], goal),
        row("a repeated check of a wrong answer, with the tutor", times["wrong"], times["peer"]),
    ]
    if sys.platform == "linux":
        with one_core():
            repeat()
            times = medians(runs, min(rounds, 3))
        rows.append(row("a repeated check, on one core", times["repeat"], times["peer"], goal))
    print_table(
        f"Checking exercise 3, against {peer.name}",
        ["`check exercise 3`, with its page", "seconds", "the peer's seconds", "speed", "target"],
        rows,
        f"Medians of {rounds} interleaved runs. The file is changed before each.",
    )


def grade_class(solutions: Solutions, size: int, folder: Path) -> float:
    solutions.write_class(folder / "submissions", size)
    seconds = timed([CHECK, "grade", "submissions", "--out", "results", "--exercises", "3"], folder)
    require_right_results(folder / "results", size)
    return seconds


def whole_class(peer: Grader, scratch: Path, quick: bool, size: int, goal: float) -> None:
    size, sample = (6, 3) if quick else (size, 6 * CORES)

    def seconds_each() -> list[float]:
        """What one more submission would add. Setting up folders, and cores idle at the end, are not counted."""
        with ThreadPoolExecutor(CORES) as pool:
            return [seconds / CORES for seconds in pool.map(peer.seconds, range(sample))]

    before, own, after = seconds_each(), grade_class(peer.solutions, size, scratch), seconds_each()
    theirs = size * statistics.median(before + after)
    print_table(
        f"Grading a class on exercise 3, against {peer.name}",
        ["submissions", "`check grade`, seconds", "the peer's seconds", "speed", "target"],
        [
            [
                str(size),
                f"{own:.1f}",
                f"{theirs:.1f}",
                f"{theirs / own:.1f}x",
                target(f"{goal}x", theirs >= goal * own),
            ]
        ],
        f"Every submission is different, and one in three is wrong. Both use {CORES} cores. Heldout confines them "
        f"all, tutors the wrong ones and writes every page. The peer runs unconfined, and its time is scaled up "
        f"from the median of {2 * sample} submissions, half before Heldout's run and half after.",
    )


def other_peers(peers: list[Grader], scratch: Path, quick: bool) -> None:
    graders, rounds = [heldout(peers[0].solutions, scratch, HELDOUT_WARM="0"), *peers], 1 if quick else 3
    for grader in graders:
        grader.seconds(WRONG)
    times = medians({grader.name: partial(grader.seconds, 0) for grader in graders}, rounds)
    print_table(
        "Checking exercise 3 from a cold start",
        ["grader", "seconds"],
        [[name, f"{seconds:.2f}"] for name, seconds in times.items()],
        f"A right statsmodels solution. Medians of {rounds} interleaved runs.",
    )
