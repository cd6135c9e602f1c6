"""Each way of checking exercise 3 from a cold start: Heldout, its peers, and no checker at all."""

import json
import os
import shutil
import sys
import tempfile
import venv
from dataclasses import dataclass, field
from importlib.metadata import distributions, version
from pathlib import Path

from benchmarks.measuring import CHECK, timed
from checker.checking.drawing import draw_case_set
from checker.languages.python.program import SETTINGS
from checker.packs.pack import find_pack
from checker.runner.starting import ONE_THREAD

TESTS = Path(__file__).with_name("exercise_3")
FILE = "exercise_03.py"
# The peers get the versions that Heldout has, since importing these is most of everyone's time.
LIBRARIES = ["numpy", "pandas", "scipy", "statsmodels", "patsy", "formulaic"]
ALSO_NEEDED = {"otter-grader": ["ipykernel"]}  # It runs even a script in a Jupyter kernel.


@dataclass(frozen=True)
class Grader:
    name: str
    assignment: Path  # All that a student's folder holds, but for their solution.
    command: list[str | Path]
    passes: str  # What it prints for a right solution,
    fails: str  # and for a wrong one that it has run.
    failing_status: int
    settings: dict[str, str] = field(default_factory=dict)

    def folder_with(self, solution: str) -> Path:
        """A new folder each time, so that nothing is remembered from an earlier run."""
        folder = Path(tempfile.mkdtemp(dir=self.assignment.parent))
        shutil.copytree(self.assignment, folder, dirs_exist_ok=True)
        (folder / FILE).write_text(solution, encoding="utf-8")
        return folder

    def seconds(self, solution: str, right: bool) -> float:
        says, status = (self.passes, 0) if right else (self.fails, self.failing_status)
        folder = self.folder_with(solution)
        return timed(self.command, folder, says=says, status=status, settings=self.settings)


@dataclass(frozen=True)
class Lineup:
    floor: Grader
    heldout: Grader
    peers: list[Grader]
    otter: Grader  # One of the peers, with a target of its own.


def install(package: str, home: Path) -> str:
    """Give a peer a compiled environment of its own, unless it has one. Returns its name and version."""
    pinned = [f"{library}=={version(library)}" for library in LIBRARIES]
    wanted = [package, *ALSO_NEEDED.get(package, []), *pinned]
    receipt, contents = home / "installed.txt", "\n".join([sys.version, *wanted])
    if not receipt.exists() or receipt.read_text(encoding="utf-8") != contents:
        print(f"Installing {package} in {home}", file=sys.stderr)
        venv.create(home, symlinks=True, with_pip=True)
        timed([home / "bin" / "python", "-m", "pip", "install", "--compile", *wanted], home)
        receipt.write_text(contents, encoding="utf-8")
    (found,) = distributions(name=package, path=list(map(str, home.glob("lib/*/site-packages"))))
    return f"{package} {found.version}"


def write_shared_tests(folder: Path) -> Path:
    """The four tests, and the first of Heldout's own cases for them to use."""
    folder.mkdir(exist_ok=True)
    shutil.copy(TESTS / "four_tests.py", folder)
    arguments = dict(draw_case_set(find_pack().task(3)).cases[0].arguments)
    arguments.pop("data").to_csv(folder / "quizzes.csv", index=False)
    (folder / "arguments.json").write_text(json.dumps(arguments), encoding="utf-8")
    return folder


def set_up(scratch: Path, cache: Path) -> Lineup:
    # The peers gain from the single-threaded BLAS of Heldout's workers too.
    shared = SETTINGS | ONE_THREAD | {"TMPDIR": str(scratch)}

    def peer(package: str, name: str, command: str, passes: str, failing_status: int) -> Grader:
        title, programs = install(package, cache / name), cache / name / "bin"
        assignment = write_shared_tests(shutil.copytree(TESTS / name, scratch / name))
        program, *options = command.split()
        settings = shared | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
        return Grader(
            title, assignment, [programs / program, *options], passes, "Wrong:", failing_status, settings
        )

    check50 = peer("check50", "check50", "check50 --dev .", ":) the seed decides", 1)
    okpy = peer(
        "okpy", "okpy", "ok --local --no-update --timeout 60", "4 test cases passed! No cases failed", 0
    )
    otter = peer("otter-grader", "otter", f"otter check {FILE}", "All tests passed!", 0)

    timed([CHECK, "init", "heldout"], scratch)
    heldout = Grader(
        "Heldout", scratch / "heldout", [CHECK, "exercise", "3"], "Feedback page:", "Not right yet", 1
    )
    once = "import exercise_03, four_tests; four_tests.answer(exercise_03.grouped_cv)"
    floor = Grader(
        "floor", write_shared_tests(scratch / "floor"), [sys.executable, "-c", once], "", "", 0, shared
    )
    return Lineup(floor, heldout, [check50, okpy, otter], otter)
