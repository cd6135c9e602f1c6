"""A pack of two tiny exercises, and a small class that has been graded on it once."""

import csv
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import openpyxl
import pytest

from checker.cli import run
from checker.grading.records import Graded, without_verdict
from checker.report import Choice, Explanation, Finding, Report
from checker.worker.linux.confinement import unavailable_reason

EXERCISE = '''"""The {name}

Return the {name} of `values`.
"""
import random

from checker.authoring import Case, Exercise, Number, Option, Single

exercise = Exercise(returns=Single("result", Number()))

@exercise.starter
def {name}(values):
    """One number."""

@exercise.reference
def reference_canary(values):
    return {right}(values)

@exercise.cases
def cases(seed):
    yield Case("nine values", values=random.Random(seed).sample(range(1, 10_000), 9))

@exercise.mistake("other-end")
def other_end(values):
    """That is the other end"""
    return {wrong}(values)

exercise.question("Which?", Option("This.", "Yes.", right=True), Option("That.", "No."))

@exercise.explanation("Why?", rubric=["Says why"])
def model_answer(attempt):
    return "Because."
'''
LARGEST, SMALLEST = (
    "def largest(values):\n    return max(values)\n",
    "def smallest(values):\n    return min(values)\n",
)
WRONG = LARGEST.replace("max", "sum")
HOSTILE_TEXT = "=HYPERLINK(1) <script>alert(1)</script>"
SUBMISSIONS = {
    "007/exercise_01.py": f'{LARGEST}ANSWER = "a"\nEXPLANATION = "{HOSTILE_TEXT}"\n',
    "007/exercise_02.py": f'{SMALLEST}ANSWER = "a"\nEXPLANATION = "It is\\nthe least, naïvely."\n',
    "both.py": f'{LARGEST}ANSWER = "b"\n{SMALLEST.replace("min", "max")}ANSWER = "a"\n',
    "first.py": f'{LARGEST}ANSWER = "a"\n',
    "unclear.py": f'{LARGEST}{SMALLEST}ANSWER = "a"\n',
    "rivals/one.py": LARGEST,
    "rivals/two.py": LARGEST.replace("max", "min"),
    "library/exercise_01.py": "import not_installed\ndef largest(values):\n    return not_installed.top(values)\n",
    "endless/exercise_01.py": "def largest(values):\n    while True: pass\n",
    "endless/exercise_02.py": SMALLEST,
    "damaged.zip": "not a zip",
    "empty.py": "",
    "stranger.py": LARGEST,
}
ROSTER = "id\n007\nboth\nfirst\nunclear\nrivals\nlibrary\nendless\ndamaged\nempty\nabsent\n"


@dataclass
class Classroom:
    folder: Path
    pack: Path

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text, encoding="utf-8")

    def grade(self, *options):
        trust = ["--trust-submissions"] if unavailable_reason() else []
        roster = ["--roster", self.folder / "roster.csv"] if (self.folder / "roster.csv").exists() else []
        places = [self.folder / "submissions", "--out", self.folder / "results", "--pack", self.pack]
        return run(list(map(str, ["grade", *places, *roster, "--timeout", 1, "--jobs", 1, *trust, *options])))

    def again(self, submissions="submissions", *options):
        """With nothing but what is given here."""
        trust = ["--trust-submissions"] if unavailable_reason() else []
        places = [self.folder / submissions, "--out", self.folder / "results"]
        return run(list(map(str, ["grade", *places, *trust, *options])))

    def column(self, name, sheet="grades.csv"):
        return [row[name] for row in self.rows(sheet)]

    def text(self, name):
        return (self.folder / "results" / name).read_text(encoding="utf-8-sig")

    def rows(self, sheet):
        return list(csv.DictReader(self.text(sheet).splitlines(keepends=True)))

    def save(self, sheet, rows, encoding="utf-8", **dialect):
        if sheet.endswith(".xlsx"):
            workbook = openpyxl.Workbook()
            for row in [rows[0].keys(), *(row.values() for row in rows)]:
                workbook.active.append(list(row))
            workbook.save(self.folder / "results" / sheet)
            return
        with (self.folder / "results" / sheet).open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, rows[0], **dialect)
            writer.writeheader()
            writer.writerows(rows)

    def grades(self, student):
        row = next(row for row in self.rows("grades.csv") if row["student"] == student)
        return [row[column] for column in ("exercise_01", "exercise_02", "total")]

    @property
    def results(self):
        records = map(json.loads, self.text("results.jsonl").splitlines())
        return {(record["student"], record["exercise"]): record for record in records}


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    (folder / "ex01.py").write_text(EXERCISE.format(name="largest", right="max", wrong="min"))
    (folder / "ex02.py").write_text(EXERCISE.format(name="smallest", right="min", wrong="max"))
    return folder


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory, pack):
    room = Classroom(tmp_path_factory.mktemp("class"), pack)
    room.write({f"submissions/{name}": text for name, text in SUBMISSIONS.items()} | {"roster.csv": ROSTER})
    assert room.grade("--jobs", 2) == 0
    return room


@pytest.fixture
def room(tmp_path, pack):
    return Classroom(tmp_path, pack)


@pytest.fixture
def graded(room, graded_once):
    shutil.copytree(graded_once.folder, room.folder, dirs_exist_ok=True)
    return room


def judge_by_sight(queue, rules, jobs):
    """A stand-in for the grader, for tests of the bookkeeping. It runs nothing."""
    for job in queue:
        name, right = {1: ("largest", "max("), 2: ("smallest", "min(")}[job.number]
        files = [
            path for path in job.submission.folder.glob("*.py") if f"def {name}" in path.read_text("utf-8")
        ]
        if not files:
            yield job, without_verdict(job.number, name, "No file defines it")
            continue
        text = files[0].read_text("utf-8")
        status = "passed" if right in text else "not_started" if "NotImplemented" in text else "failed"
        report = Report(job.number, name, files[0].name, status, Finding(status), float(right in text))
        if letter := re.search(r'ANSWER = "(.)"', text):
            report.choice = Choice("right" if letter[1] == "a" else "wrong", "Which?", letter[1])
        if written := re.search(r'EXPLANATION = "(.+)"', text):
            report.explanation = Explanation(
                "written", "Why?", written[1], "Because.", ("Says why", "Is brief")
            )
        yield job, Graded(report.to_json())


@pytest.fixture
def quick(room, monkeypatch):
    """Three on the roster, of whom s1 is right and s2 wrong in exercise 1, and s3 has sent nothing."""
    monkeypatch.setattr("checker.grading.run.grade_all", judge_by_sight)
    monkeypatch.setattr("checker.grading.jobs.own_files", list)
    monkeypatch.chdir(room.folder)
    room.write(
        {
            "roster.csv": "id,name\ns1,Student One\ns2,Student Two\ns3,Student Three\n",
            "submissions/s1.py": f'{LARGEST}EXPLANATION = "One."\n',
            "submissions/s2.py": f'{WRONG}EXPLANATION = "Two."\n',
        }
    )
    return room
