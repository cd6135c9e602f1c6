"""A student's and an instructor's shortest round, through the installed command, on whatever system this is."""

import csv
import json
import platform
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path


def check(command: str, folder: Path, status: int = 0) -> str:
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "checker", *command.split()],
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


def student(workspace: Path) -> None:
    file = workspace / "exercise_11.py"
    expect("Hint 1" in check("hint 11", workspace), True)
    file.write_text("def assign_folds(n, k, seed):\n    return [i % k for i in range(n)]  # é\n", "utf-8")
    expect(json.loads(check("exercise 11 --json", workspace, 1))["mistakes"], ["ignores-seed"])
    file.write_text(check("solution 11 --yes", workspace), "utf-8")
    expect("Passed" in check("exercise 11", workspace), True)
    expect("Passed" in (workspace / "feedback" / "exercise_11.html").read_text("utf-8"), True)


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
    with tempfile.TemporaryDirectory(" cours é", ignore_cleanup_errors=True) as folder:
        term(Path(folder))
    print(f"The journey went through on {platform.system()}.")
