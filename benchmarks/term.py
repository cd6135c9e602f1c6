"""An instructor's round on exercise 3, for a class that is half Python and half R, and for one ten times as large.

Alone, for other sizes: `python -m benchmarks.term 300 3000`.
"""

import itertools
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from benchmarks.measuring import CHECK, print_table, time_and_memory
from benchmarks.solutions import IN_PYTHON, IN_R, require_right_results

GRADE = 'grade download --variants class --out results --due "2027-03-01 23:59"'
STEPS = {
    "`check variants`": "variants gradebook.csv --out class --exercises 3",
    "`check export handout`": "export handout class --out handout",
    "`check grade`": GRADE,
    "`check grade` again, unchanged": GRADE,
    "`check export gradebook`": "export gradebook results gradebook.csv --column Week --out upload.csv",
    "`check export feedback`": "export feedback results --lms blackboard --out feedback.zip",
    "`check export quiz`, a variant for two students": "export quiz --lms moodle --count {pairs} --out quiz.xml",
}
WORDS = "the a subject fold error fit row new honest smaller grouped report would training predicts seen"
MARKED = 10


def write_class(folder: Path, size: int) -> None:
    """As Blackboard gives it. Everyone explains in the same few words, which makes work for the search for copies."""
    (folder / "download").mkdir()
    rows = ["Last Name,First Name,Username,Week [Total Pts: 100 Score] |1001"]
    for number, solutions in zip(range(size), itertools.cycle([IN_PYTHON, IN_R])):
        student, words = f"s{number:04}", " ".join(random.Random(number).choices(WORDS.split(), k=60))
        rows.append(f"{student},Student,{student},")
        name = (
            f"Week_{student}_attempt_2027-03-0{1 + (number % 10 == 0)}-09-00-00_exercise_03{solutions.suffix}"
        )
        text = solutions.text(number).replace("would report the grouped error", words)
        (folder / "download" / name).write_text(text, encoding="utf-8")
    (folder / "gradebook.csv").write_text("\n".join(rows), encoding="utf-8")


def marking(folder: Path) -> tuple[float, float]:
    """Seconds until the first page of `check mark`, and from saving one mark to the next answer."""
    visit, start, saves = build_opener(ProxyHandler({})).open, time.perf_counter(), []
    command = [CHECK, "mark", "results", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            top = server.stdout.readline().split()[-1]
            address = urljoin(top, re.search(r'href="([^"]*mark/[^"]+)"', visit(top).read().decode())[1])
            first = time.perf_counter() - start
            for _ in range(MARKED):
                start = time.perf_counter()
                address = visit(address, b"mark=2").url
                saves.append(time.perf_counter() - start)
        finally:
            server.terminate()
    return first, statistics.median(saves)


def whole_round(size: int) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        write_class(folder := Path(name), size)
        commands = ([CHECK, *shlex.split(line.format(pairs=min(size // 2, 500)))] for line in STEPS.values())
        cells = ["{:.1f} s, {:.0f} MB".format(*time_and_memory(command, folder)) for command in commands]
        require_right_results(folder / "results", size)
        return [*cells, *(f"{seconds:.2f} s" for seconds in marking(folder))]


def main(sizes: list[int]) -> None:
    steps = [*STEPS, "`check mark`, to its first page", "`check mark`, from one mark to the next"]
    print_table(
        "An instructor's round",
        ["step", *(f"{size:,} students" for size in sizes)],
        zip(steps, *map(whole_round, sizes), strict=True),
        "One run each. Memory is the most that all of the command's processes held, counting shared pages once.",
    )


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])))
