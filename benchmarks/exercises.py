"""Each exercise with the libraries loaded, as in `check watch` and `check grade`."""

import base64
import random
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

import nbformat
from nbformat import v4

from benchmarks.measuring import print_table, target
from checker.checking.drawing import draw_case_set
from checker.checking.submission import check_file
from checker.languages import DEFAULT_LANGUAGE as PYTHON
from checker.languages import read_source
from checker.packs.pack import Task, find_pack
from checker.runner.launch import Launcher

CORPUS = Path(__file__).parents[1] / "tests" / "corpus"
ROUNDS = 3
PLOT_BYTES = 40_000
RIGHT_KINDS = ["reference", "statsmodels", "scikit-learn", "NumPy", "notebook", "file x10", "notebook x10"]


def library_of(file: Path) -> str:
    text = file.read_text(encoding="utf-8")
    return "scikit-learn" if "sklearn" in text else "statsmodels" if "statsmodels" in text else "NumPy"


def notebook(task: Task, copies: int) -> str:
    """The starter's cells and one that holds the solution and a stored plot, so many times over."""
    plot = v4.new_output(
        "display_data", {"image/png": base64.b64encode(random.randbytes(PLOT_BYTES)).decode()}
    )
    starter = v4.reads(PYTHON.starter(task, task.load(), notebook=True))
    cells = [*starter.cells, v4.new_code_cell(PYTHON.solution(task), outputs=[plot])] * copies
    starter.cells = [nbformat.from_dict({**cell, "id": f"cell-{at}"}) for at, cell in enumerate(cells)]
    return v4.writes(starter)


def right_files(task: Task, folder: Path) -> dict[str, Path]:
    solution = PYTHON.solution(task)
    texts = {
        "reference.py": solution,
        "notebook.ipynb": notebook(task, 1),
        "file x10.py": (PYTHON.starter(task, task.load()) + solution) * 10,
        "notebook x10.ipynb": notebook(task, 10),
    }
    folder.mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    students = {library_of(file): file for file in sorted(CORPUS.glob(f"{task.number:02}/right--*.py"))}
    return {Path(name).stem: folder / name for name in texts} | students


def seconds(file: Path, task: Task, launcher: Launcher) -> float:
    case_set = draw_case_set(task)  # Afresh, so that no expected value is left from an earlier run.
    start = time.perf_counter()
    report = check_file(file, case_set, launcher, tutor=False)
    taken = time.perf_counter() - start
    if report.status not in (["failed", "error"] if file.name.startswith("wrong") else ["passed"]):
        sys.exit(f"Exercise {task.number}, {file.name}: {report.status_words}. {report.finding.headline}.")
    return taken


def measure(task: Task, scratch: Path, launcher: Launcher, quick: bool) -> list[str]:
    right = right_files(task, scratch / task.stem)
    wrong = sorted(CORPUS.glob(f"{task.number:02}/wrong--*.py"))[: 1 if quick else None]
    for file in [*right.values(), *wrong]:
        with launcher.worker(read_source(file)):
            pass  # The launcher now has its libraries.
    rounds, runs = 1 if quick else ROUNDS, defaultdict(list)
    for turn in range(rounds):  # Every right solution, and a share of the wrong ones.
        for file in [*right.values(), *wrong[turn::rounds]]:
            runs[file].append(seconds(file, task, launcher))
    times = {file: statistics.median(taken) for file, taken in runs.items()}
    typical, slowest = statistics.median(times[file] for file in wrong), max(times[file] for file in wrong)
    ratio = typical / times[right["reference"]]
    return [
        str(task.number),
        *(f"{times[right[kind]] * 1000:.0f}" if kind in right else "" for kind in RIGHT_KINDS),
        f"{typical * 1000:.0f}",
        f"{slowest * 1000:.0f}",
        target(f"{max(times.values()):.2f}", max(times.values()) < 1),
        target(f"{ratio:.1f}", ratio <= 1.5),
    ]


def main(scratch: Path, quick: bool) -> None:
    with Launcher() as launcher:
        rows = [measure(task, scratch, launcher, quick) for task in find_pack().tasks.values()]
    print_table(
        "Each exercise, with the libraries loaded",
        [
            "exercise",
            *RIGHT_KINDS,
            "wrong, median",
            "wrong, slowest",
            "all under 1 s",
            "wrong / right, at most 1.5",
        ],
        rows,
        f"Milliseconds from file to verdict, without the tutor or the page. Right solutions: medians of "
        f"{1 if quick else ROUNDS} interleaved runs. Each wrong one runs once, between them. The notebook "
        "and the larger files hold the reference: x10 is the starter and the solution, ten times over. The other "
        "solutions are from tests/corpus. The ratio is that of the median wrong solution to the reference, so it "
        "includes any difference in the solutions' own speed.",
    )
