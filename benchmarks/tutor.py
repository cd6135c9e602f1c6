"""What the tutor adds to a check, on the labelled solutions of the tests."""

import importlib
import statistics
import time
from pathlib import Path

from benchmarks.measuring import print_table, target
from checker.checking.drawing import CaseSet, draw_case_set
from checker.checking.submission import check_file
from checker.languages import LANGUAGES
from checker.packs.pack import find_pack
from checker.runner.launch import Launcher

CORPUS = Path(__file__).parents[1] / "tests" / "corpus"
GOAL = 2  # Seconds, for a typical wrong answer.


def after_the_verdict(
    file: Path, case_set: CaseSet, launcher: Launcher, hints: bool
) -> tuple[float, bool, bool]:
    """Seconds, whether there is a line, and whether there is a repair."""
    announced = []
    report = check_file(
        file, case_set, launcher, hints=hints, announce=lambda _: announced.append(time.perf_counter())
    )
    return time.perf_counter() - announced[0], bool(report.finding.places), bool(report.repair)


def main(quick: bool) -> None:
    start = time.perf_counter()
    for module in ("checker.tutor.tutoring", "statsmodels.formula.api"):
        importlib.import_module(module)
    imports = time.perf_counter() - start
    rows, medians = [], []
    case_sets = {task.number: draw_case_set(task) for task in find_pack().select("5,11" if quick else None)}
    with Launcher() as launcher:
        for language in LANGUAGES.values():
            for kind, where, hints in [
                ("right", "own check", True),
                ("wrong", "own check", True),
                ("wrong", "class", False),
            ]:
                results = [
                    after_the_verdict(file, case_set, launcher, hints)
                    for number, case_set in case_sets.items()
                    for file in sorted(CORPUS.glob(f"{number:02}/{kind}--*{language.script_suffix}"))[
                        :: 1 + quick
                    ]
                ]
                seconds = sorted(result[0] for result in results)
                medians.append(statistics.median(seconds))
                times = [
                    f"{each:.2f} s" for each in (medians[-1], seconds[len(seconds) * 9 // 10], seconds[-1])
                ]
                shares = [f"{statistics.mean(result[at] for result in results):.0%}" for at in (1, 2)]
                rows.append([f"{language.title}, {kind}, {where}", str(len(results)), *times, *shares])
    print_table(
        "The tutor",
        ["Answers", "Files", "Median", "9 in 10", "Slowest", "With a line", "With a repair"],
        rows,
        f"Time from the verdict to the finished report. The first wrong answer in a process also imports the "
        f"reference's libraries, which took {imports:.2f} s. "
        + target(f"At most {GOAL} s for a typical wrong answer", max(medians) + imports <= GOAL),
    )
