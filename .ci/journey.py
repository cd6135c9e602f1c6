"""A student's and an instructor's shortest round, through the installed command, on whatever system this is."""

import csv
import json
import os
import platform
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import psutil


def check(command: str, folder: Path, status: int = 0) -> str:
    done = subprocess.run(
        [sys.executable, "-m", "checker", *command.split()],
        cwd=folder,
        input="",
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    if done.returncode != status:
        sys.exit(f"`check {command}` exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"Expected {wanted!r}, and found {found!r}.")


def contact_files() -> list[Path]:
    """The files that say which process keeps the checker warm."""
    return [file for file in Path(os.environ["TMPDIR"]).glob("heldout-warm*/*") if file.is_file()]


def warm_pids() -> list[int]:
    return [json.loads(file.read_text("utf-8"))[-1] for file in contact_files()]


def retire_warm_checker() -> None:
    """Without its contact file it ends, and so must every worker that it has started."""
    warm = [psutil.Process(pid) for pid in warm_pids()]
    family = [*warm, *(child for process in warm for child in process.children(recursive=True))]
    for file in contact_files():
        file.unlink()
    _, running = psutil.wait_procs(family, timeout=30)
    expect([process for process in running if process.status() != psutil.STATUS_ZOMBIE], [])


def student(workspace: Path) -> None:
    file = workspace / "exercise_11.py"
    expect("Hint 1" in check("hint 11", workspace), True)
    file.write_text("def assign_folds(n, k, seed):\n    return [i % k for i in range(n)]  # é\n", "utf-8")
    expect(json.loads(check("exercise 11 --json", workspace, 1))["mistakes"], ["ignores-seed"])
    expect(len(first_pids := warm_pids()), 1)
    file.write_text(check("solution 11 --yes", workspace), "utf-8")
    expect("Passed" in check("exercise 11", workspace), True)
    expect("Passed" in (workspace / "feedback" / "exercise_11.html").read_text("utf-8"), True)
    expect(
        warm_pids(), first_pids
    )  # Had it failed and left the check to a cold process, it would have ended.


def term(course: Path) -> None:
    (course / "roster.csv").write_text(
        "Username,Name,Week 1\ns001,Étudiant Un,\ns002,Student Two,\n", "utf-8"
    )
    check("variants roster.csv --out class --exercises 11", course)
    check("export handout class --out handout", course)
    with zipfile.ZipFile(next(course.glob("handout/**/*s001*.zip"))) as archive:
        archive.extractall(course / "sent" / "s001")
    student(next(course.glob("sent/s001/**/heldout.toml")).parent)
    check("grade sent --variants class --out results --trust-submissions", course)
    with (course / "results" / "grades.csv").open(encoding="utf-8-sig", newline="") as grades:
        expect({row["student"]: row["total"] for row in csv.DictReader(grades)}, {"s001": "6", "s002": ""})


if __name__ == "__main__":
    # Windows refuses to remove the folder if anything in it is still open.
    with tempfile.TemporaryDirectory() as private, tempfile.TemporaryDirectory(" cours é") as folder:
        os.environ.update(TMPDIR=private, LOCALAPPDATA=private, PYTHONIOENCODING="utf-8", HELDOUT_WARM="1")
        try:
            term(Path(folder))
        finally:
            retire_warm_checker()
    print(f"The journey went through on {platform.system()}.")
