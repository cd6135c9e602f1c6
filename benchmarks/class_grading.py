"""`check grade` on exercise 3, confined and with pages: throughput, time and memory as the class grows.

Pass the class sizes to run; by default they are 40, 300 and 3,000.
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.measuring import CHECK, print_table
from benchmarks.solutions import IN_PYTHON, Solutions

SIZES = [40, 300, 3_000]


def grade(folder: Path) -> tuple[float, float]:
    """The seconds taken, and the most megabytes that all the processes held, counting shared pages once."""
    command = [CHECK, "grade", "submissions", "--out", "results", "--exercises", "3"]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
            with contextlib.suppress(psutil.TimeoutExpired):
                run.wait(2)
    if run.returncode:
        sys.exit(f"`check grade` ended with status {run.returncode}.")
    return time.perf_counter() - start, peak / 1e6


def grade_class(solutions: Solutions, size: int, folder: Path) -> tuple[float, float]:
    """As `grade`, on a new class. A wrong verdict or a missing page stops the benchmark."""
    solutions.write_class(folder / "submissions", size)
    measured = grade(folder)
    with (folder / "results" / "results.jsonl").open(encoding="utf-8") as lines:
        records = sorted(map(json.loads, lines), key=lambda record: record["student"])
    expected = ["passed" if solutions.is_right(number) else "failed" for number in range(size)]
    if [record["status"] for record in records] != expected:
        sys.exit("`check grade` gave a wrong verdict.")
    if len(list(folder.glob("results/**/*.html"))) < size:
        sys.exit("`check grade` left a student without a page.")
    return measured


def main() -> None:
    rows = []
    for size in list(map(int, sys.argv[1:])) or SIZES:
        with tempfile.TemporaryDirectory() as name:
            seconds, megabytes = grade_class(IN_PYTHON, size, Path(name))
            rows.append([f"{size:,}", f"{seconds:.1f}", f"{megabytes:.0f}", f"{grade(Path(name))[0]:.1f}"])
    print_table(
        "Grading as the class grows", ["submissions", "seconds", "peak MB", "again, unchanged"], rows, ""
    )


if __name__ == "__main__":
    main()
