"""`check grade` on exercise 3, confined and with pages: throughput, time and memory as the class grows.

Every submission is different. Two in three are right, and all fit with statsmodels' formulas, the slowest
of the usual ways. Pass the class sizes to run; by default they are 40, 300 and 3,000.
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil
from rich.console import Console
from rich.table import Column, Table

SIZES = [40, 300, 3_000]
SOLUTION = """\
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf


def grouped_cv(data, formula, group, k, seed):
    rng = np.random.default_rng([seed, {number}])
    subjects = rng.permutation(data[group].unique().tolist())
    fold = {fold}
    prediction = np.zeros(len(data))
    for j in range(k):
        fit = smf.ols(formula, {train}).fit()
        prediction[fold == j] = fit.predict(data[fold == j])
    return pd.DataFrame({{"fold": fold, "prediction": prediction}}, index=data.index)


ANSWER = "c"
EXPLANATION = "Student {number} would report the grouped error."
"""
RIGHT = {
    "fold": "data[group].map({subject: i % k for i, subject in enumerate(subjects)}).to_numpy()",
    "train": "data[fold != j]",
}
KINDS = [*[RIGHT] * 4, RIGHT | {"fold": "rng.permutation(len(data)) % k"}, RIGHT | {"train": "data"}]


def write_submissions(folder: Path, size: int) -> int:
    """Returns how many of them are right."""
    folder.mkdir()
    kinds = [KINDS[number % len(KINDS)] for number in range(size)]
    for number, kind in enumerate(kinds):
        (folder / f"s{number:04}.py").write_text(SOLUTION.format(number=number, **kind), encoding="utf-8")
    return kinds.count(RIGHT)


def grade(folder: Path) -> tuple[float, float]:
    """The seconds taken, and the most megabytes that all the processes held, counting shared pages once."""
    command = [
        sys.executable,
        "-m",
        "checker",
        "grade",
        "submissions",
        "--out",
        "results",
        "--exercises",
        "3",
    ]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
            with contextlib.suppress(psutil.TimeoutExpired):
                run.wait(2)
    if run.returncode:
        sys.exit(f"check grade ended with status {run.returncode}")
    return time.perf_counter() - start, peak / 1e6


def main() -> None:
    headings = ["Submissions", "Seconds", "Per second", "Peak MB", "Seconds to run again"]
    table = Table(*(Column(heading, justify="right") for heading in headings))
    for size in list(map(int, sys.argv[1:])) or SIZES:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            right = write_submissions(folder / "submissions", size)
            seconds, megabytes = grade(folder)
            with (folder / "results" / "results.jsonl").open(encoding="utf-8") as results:
                statuses = Counter(json.loads(line)["status"] for line in results)
            if statuses != Counter(passed=right, failed=size - right):
                sys.exit(f"{right} of {size} should have passed, but the verdicts were {dict(statuses)}")
            again, _ = grade(folder)
        table.add_row(
            f"{size:,}", f"{seconds:.1f}", f"{size / seconds:.1f}", f"{megabytes:.0f}", f"{again:.1f}"
        )
    Console().print(table)


if __name__ == "__main__":
    main()
