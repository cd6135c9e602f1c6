"""Exercise 3 in Heldout and in other autograders: for one student, and for a class."""

import itertools
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.class_grading import KINDS, RIGHT, SOLUTION, write_submissions
from benchmarks.graders import FILE, Grader, Lineup
from benchmarks.measuring import CHECK, PATIENCE, medians, print_table, target, timed

CORES = os.cpu_count() or 1
WRONG = KINDS[-2]
PAUSE = 0.3  # Seconds between one verdict and the next save.


def recheck(heldout: Grader, saves: int) -> tuple[float, float]:
    """Median seconds from a save to the verdict of `check watch`, and to its finished page."""
    folder = heldout.folder_with(SOLUTION.format(number=0, **RIGHT))
    with subprocess.Popen(
        [CHECK, "watch"], cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8"
    ) as watch:

        def wait_for(*beginnings: str) -> str:
            assert watch.stdout
            line = next((line for line in watch.stdout if line.startswith(beginnings)), None)
            return line or sys.exit(f"`check watch` never printed {beginnings[0]!r}.")

        def save(number: int, kind: dict[str, str]) -> tuple[float, float]:
            time.sleep(PAUSE)
            start = time.perf_counter()
            (folder / FILE).write_text(SOLUTION.format(number=number, **kind), encoding="utf-8")
            verdict = "Passed" if kind == RIGHT else "Not right yet"
            if not wait_for(verdict, "Watching").startswith(verdict):
                sys.exit(f"`check watch` should have said {verdict!r}.")
            judged = time.perf_counter() - start
            wait_for("Watching")
            return judged, time.perf_counter() - start

        deadline = threading.Timer(PATIENCE, watch.terminate)
        deadline.start()
        try:
            wait_for("Watching")
            # Wrong and right alternate, so that an old verdict cannot be taken for the new one.
            times = [save(number, kind) for number, kind in enumerate([WRONG, RIGHT] * saves, 1)]
        finally:
            deadline.cancel()
            watch.terminate()
    verdicts, pages = zip(*times[1::2], strict=True)
    return statistics.median(verdicts), statistics.median(pages)


def one_student(lineup: Lineup, quick: bool) -> None:
    graders, rounds, saves = [lineup.floor, lineup.heldout, *lineup.peers], *((1, 2) if quick else (5, 7))
    for grader in graders:  # Untimed. It proves that each can fail a solution, and warms the disk's cache.
        grader.seconds(SOLUTION.format(number=0, **WRONG), right=False)
    right = SOLUTION.format(number=0, **RIGHT)
    cold = medians({grader.name: partial(grader.seconds, right, right=True) for grader in graders}, rounds)
    fastest = min(cold[peer.name] for peer in lineup.peers)
    verdict, page = recheck(lineup.heldout, saves)

    def row(work: str, seconds: float, goal: float = 0) -> list[str]:
        speed = fastest / seconds
        aim = target(f"{goal}x", speed >= goal) if goal else ""
        return [work, f"{seconds:.2f}", f"{seconds / cold['floor']:.2f}", f"{speed:.2f}x", aim]

    print_table(
        "Checking exercise 3",
        ["work", "seconds", "over the floor", "speed against the fastest peer", "target"],
        [
            row("floor: import the solution, call it once", cold["floor"]),
            *(row(peer.name, cold[peer.name]) for peer in lineup.peers),
            row("cold `check exercise 3`, with its page", cold["Heldout"], goal=1),
            row("`check watch`, from save to verdict", verdict, goal=4),
            row("`check watch`, from save to page", page),
        ],
        f"A right statsmodels solution. Medians of {rounds} interleaved runs, and of {saves} saves.",
    )


def grade_class(size: int, scratch: Path) -> float:
    folder = scratch / "class"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    write_submissions(folder / "submissions", size)
    seconds = timed([CHECK, "grade", "submissions", "--out", "results", "--exercises", "3"], folder)
    with (folder / "results" / "results.jsonl").open(encoding="utf-8") as lines:
        records = sorted(map(json.loads, lines), key=lambda record: record["student"])
    kinds = itertools.islice(itertools.cycle(KINDS), size)
    expected = ["passed" if kind == RIGHT else "failed" for kind in kinds]
    if [record["status"] for record in records] != expected:
        sys.exit("`check grade` gave a wrong verdict.")
    if len(list(folder.glob("results/**/*.html"))) < size:
        sys.exit("`check grade` left a student without a page.")
    return seconds


def seconds_each(peer: Grader, sample: list[dict[str, str]], at_once: int) -> float:
    """What one more submission would add. Setting up folders, and cores idle at the end, are not counted."""
    solutions = [SOLUTION.format(number=number, **kind) for number, kind in enumerate(sample)]
    with ThreadPoolExecutor(at_once) as pool:
        times = pool.map(peer.seconds, solutions, [kind == RIGHT for kind in sample])
    return statistics.median(times) / at_once


def whole_class(lineup: Lineup, scratch: Path, quick: bool) -> None:
    sizes = [6] if quick else [40, 300]
    sample = [RIGHT, WRONG] if quick else [RIGHT, RIGHT, RIGHT, WRONG]
    ours: dict[int, list[float]] = {size: [] for size in sizes}
    theirs = {}
    lineup.heldout.seconds(SOLUTION.format(number=0, **RIGHT), right=True)  # Untimed, to compile its code.
    for peer in lineup.peers:  # The small class runs between the peers; the large one runs once.
        for at_once in (1, CORES):
            enough = sample * math.ceil(at_once / len(sample))
            theirs[peer.name, at_once] = seconds_each(peer, enough, at_once)
        for size in sizes if peer is lineup.peers[1] else sizes[:1]:
            ours[size].append(grade_class(size, scratch))

    fastest = min(lineup.peers, key=lambda peer: theirs[peer.name, 1])
    goals = {(fastest.name, 1): 5, (lineup.otter.name, 1): 25}
    rows = []
    for size, times in ours.items():
        own = statistics.median(times)
        rows.append([str(size), "`check grade`, confined, with pages", f"{own:.1f}", "", ""])
        for (name, at_once), each in theirs.items():
            speed, goal = each * size / own, goals.get((name, at_once))
            how = "one at a time" if at_once == 1 else f"{at_once} at a time"
            aim = target(f"{goal}x", speed >= goal) if goal else ""
            rows.append(["", f"{name}, {how}", f"{each * size:.1f}", f"{speed:.1f}x", aim])
    print_table(
        "Grading a class on exercise 3",
        ["submissions", "grader", "seconds", "Heldout's speed against it", "target"],
        rows,
        "Every submission is different, and one in three is wrong. The peers run unconfined, and their times "
        f"are scaled up from the median of {len(sample)} submissions. Heldout grades them all, on {CORES} cores: "
        f"the median of {len(lineup.peers)} runs for the smallest class, and one run for a larger.",
    )
