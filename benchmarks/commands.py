"""Every other command, from a cold start."""

import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks.measuring import CHECK, medians, print_table, target, timed
from checker.languages import DEFAULT_LANGUAGE as PYTHON
from checker.packs.pack import find_pack
from simulations.datasets import KITCHEN_SINK, SMALL_MODEL, studyhabits

MODELS = f'-m "small={SMALL_MODEL}" -m "large={KITCHEN_SINK}"'
INSTANT = ["--help", "list", "show 3", "hint 3"]
# Each command, with the usual size if it has one. Whatever it writes goes in `out`.
OTHERS = {
    "init out/work": None,
    "solution 3 --yes": None,
    "reset 3": None,
    "simulate studyhabits --n {size}": 200,
    f"validate ../rows-{{size}}.csv {MODELS}": 200,
    f"validate ../rows-{{size}}.csv {MODELS} --out out/page.html": 200,
    "new out/pack": None,
}
# These take long enough to be run once.
SLOW = {
    "all": None,
    "study optimism --set n={size} --out out/study": 100,
    "study collinearity -r {size} --out out/study": 1000,
    "export gradescope --out out/autograder.zip": None,
    "audit --exercises 3": None,
}


def seconds(line: str, scratch: Path) -> float:
    """Run it in a fresh copy of a workspace in which every exercise is solved."""
    folder = scratch / "copy"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(scratch / "work", folder)
    return timed([CHECK, *shlex.split(line)], folder, settings={"HELDOUT_WARM": "0"})


def main(scratch: Path, quick: bool) -> None:
    rounds, instant_rounds, scales = (1, 1, [1]) if quick else (3, 9, [1, 10])
    timed([CHECK, "init", "work"], scratch)
    (scratch / "work" / "out").mkdir()
    for task in find_pack().tasks.values():
        (scratch / "work" / f"{task.stem}.py").write_text(PYTHON.solution(task), encoding="utf-8")
    for scale in scales:
        studyhabits(n=200 * scale).to_csv(scratch / f"rows-{200 * scale}.csv", index=False)

    runs = {line: partial(seconds, line, scratch) for line in INSTANT}
    runs["pandas"] = partial(timed, [sys.executable, "-c", "import pandas"], scratch)
    instant = medians(runs, instant_rounds)
    pandas = instant.pop("pandas")
    print_table(
        "Commands that should feel instant",
        ["command", "seconds", "over importing pandas", "target"],
        [
            [f"`check {line}`", f"{own:.2f}", f"{own / pandas:.2f}", target("0.5", own <= pandas / 2)]
            for line, own in instant.items()
        ],
        f"Medians of {instant_rounds} interleaved runs. Starting Python and importing pandas took {pandas:.2f} s.",
    )

    times, rows = {}, []
    for group, count in [(OTHERS, rounds), (SLOW, 1)]:
        runs = {
            (line, scale): partial(seconds, line.format(size=size and size * scale), scratch)
            for line, size in group.items()
            for scale in (scales if size else [1])
        }
        times |= medians(runs, count)
    for line, size in (OTHERS | SLOW).items():
        shown = line.format(size=size).replace(MODELS, "-m ... -m ...").replace("../", "")
        usual, large = times[line, 1], times.get((line, 10))
        growth = [f"{large:.2f}", f"{large / usual:.1f}"] if large else ["", ""]
        rows.append([f"`check {shown}`", f"{usual:.2f}", *growth])
    print_table(
        "The other commands",
        ["command", "seconds", "at ten times the size", "growth"],
        rows,
        f"Medians of {rounds} interleaved runs, and one run from `all` down. "
        "`all` checks a right solution of every exercise, with pages.",
    )
