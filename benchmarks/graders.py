"""Each way of checking exercise 3: Heldout and its peers."""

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
from benchmarks.solutions import IN_PYTHON, IN_R, Solutions
from checker.checking.drawing import draw_case_set
from checker.languages.python.program import SETTINGS
from checker.languages.r.installation import rscript
from checker.packs.pack import find_pack
from checker.runner.starting import ONE_THREAD

TESTS = Path(__file__).with_name("exercise_3")
# The peers get the versions that Heldout has, since importing these is most of everyone's time.
LIBRARIES = ["numpy", "pandas", "scipy", "statsmodels", "patsy", "formulaic"]
ALSO_NEEDED = {"otter-grader": ["ipykernel"]}  # It runs even a script in a Jupyter kernel.
PEERS = {  # The package, its command, what it prints for a right solution, and its status for a wrong one.
    "check50": ("check50", "check50 --dev .", ":) the seed decides", 1),
    "okpy": ("okpy", "ok --local --no-update --timeout 60", "4 test cases passed! No cases failed", 0),
    "otter": ("otter-grader", "otter check exercise_03.py", "All tests passed!", 0),
}


@dataclass(frozen=True)
class Grader:
    name: str
    solutions: Solutions
    assignment: Path  # All that a student's folder holds, but for their solution.
    command: list[str | Path]
    passes: str  # What it prints for a right solution,
    fails: str  # and for a wrong one that it has run.
    failing_status: int
    settings: dict[str, str] = field(default_factory=dict)

    def new_folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.assignment.parent))
        return Path(shutil.copytree(self.assignment, folder, dirs_exist_ok=True))

    def seconds(self, number: int, folder: Path | None = None, **settings: str) -> float:
        """By default in a new folder, so that nothing is remembered from an earlier run."""
        folder = folder or self.new_folder()
        file = folder / f"exercise_03{self.solutions.suffix}"
        file.write_text(self.solutions.text(number), encoding="utf-8")
        says, status = (
            (self.passes, 0) if self.solutions.is_right(number) else (self.fails, self.failing_status)
        )
        return timed(self.command, folder, says=says, status=status, settings=self.settings | settings)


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


def python_peer(name: str, scratch: Path, cache: Path) -> Grader:
    package, command, passes, failing_status = PEERS[name]
    title, programs = install(package, cache / name), cache / name / "bin"
    assignment = write_shared_tests(shutil.copytree(TESTS / name, scratch / name))
    program, *options = command.split()
    # The peers gain from the single-threaded BLAS of Heldout's workers too.
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    settings = SETTINGS | ONE_THREAD | {"TMPDIR": str(scratch), "PATH": path}
    return Grader(
        title,
        IN_PYTHON,
        assignment,
        [programs / program, *options],
        passes,
        "Wrong:",
        failing_status,
        settings,
    )


def testthat(scratch: Path) -> Grader:
    assignment = write_shared_tests(shutil.copytree(TESTS / "testthat", scratch / "testthat"))
    run = "testthat::test_file('test-exercise_03.R', reporter = 'check', stop_on_failure = TRUE)"
    return Grader("testthat", IN_R, assignment, [rscript(), "-e", run], "PASS 4", "Failure", 1, ONE_THREAD)


def heldout(solutions: Solutions, scratch: Path, **settings: str) -> Grader:
    timed([CHECK, "init", "heldout", "--language", solutions.language], scratch)
    command: list[str | Path] = [CHECK, "exercise", "3"]
    # A warm checker belongs to a temporary folder, and ends when that is removed.
    settings |= {"TMPDIR": str(scratch)}
    return Grader(
        "Heldout", solutions, scratch / "heldout", command, "Feedback page:", "Not right yet", 1, settings
    )
