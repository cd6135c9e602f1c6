"""What runs on Gradescope: grade the one submission, and write results.json."""

import dataclasses
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from checker.errors import InputError
from checker.grading.grader import Grader, GradingJob, Rules, hidden_folders, temporary_folder
from checker.grading.gradescope import SETTINGS_FILE, Settings
from checker.grading.points import AssignedExercise
from checker.grading.records import Graded
from checker.grading.run import require_confinement
from checker.grading.tally import automatic_points
from checker.lms.directory import Directory
from checker.lms.student import Student
from checker.lms.submissions import open_submissions
from checker.packs.pack import find_pack
from checker.render.terminal import as_text
from checker.report import Report
from checker.storage import load_record, write_atomically

ANYONE = Student("submission")


def run_autograder(root: Path) -> None:
    """If there is no fair mark to give, this raises, and Gradescope shows an error in place of a zero."""
    source = root / "source"
    settings = load_record(source / SETTINGS_FILE, Settings)
    if not settings.trusted:
        require_confinement()
    pack = find_pack(next(map(str, source.glob("pack/*")), None))
    hidden = None if settings.trusted else hidden_folders(pack, source / "data", root / "results")
    data = _own_data(root, settings.students)

    with temporary_folder() as workroom:
        shutil.copytree(root / "submission", workroom / "sent" / ANYONE.id, symlinks=True)
        grader = Grader(Rules(pack, settings.seeds, settings.timeout, hidden), workroom, _feedback)
        with grader.launcher, open_submissions(workroom / "sent", [ANYONE]) as intake:
            results: dict[str, Any] = {"tests": []}
            for problem in intake.problems:
                results |= {"score": 0, "output": f"Your submission cannot be graded. {problem.reason}"}
            for work in intake.submissions:
                for item in settings.items:
                    results["tests"] += _tests(item, grader.grade(GradingJob(work, item.number, data)))
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))


def _own_data(root: Path, students: list[Student]) -> list[Path]:
    if not students:
        return []
    directory = Directory(students)
    user = json.loads((root / "submission_metadata.json").read_bytes())["users"][0]
    email = user.get("email") or ""
    for identifier in filter(None, [email, user.get("sid"), email.partition("@")[0]]):
        if len(fits := directory.called(str(identifier))) == 1:
            return sorted((root / "source" / "data" / str(students.index(next(iter(fits))))).iterdir())
    # The verdict on a function does not rest on whose data it is given.
    print(f"No variant fits {email}, so the standard data were used.")
    return []


def _feedback(report: Report) -> str:
    """Students read this at once and may submit again, so it says nothing of the right choice."""
    return as_text(dataclasses.replace(report, choice=None, explanation=None))


def _tests(item: AssignedExercise, graded: Graded) -> list[dict[str, Any]]:
    if graded.is_fault:
        raise InputError(f"Exercise {item.number}: {graded.hold}")
    points, choice = automatic_points(item, graded.report), graded.report["choice"] or {}
    advice = graded.hold and f"{graded.hold} Put that right and submit again, or ask your instructor."
    tests = [
        {
            "name": f"Exercise {item.number}: {item.title}",
            "score": points["function"] or 0,
            "max_score": item.function,
            "output": "\n\n".join(filter(None, [advice, graded.feedback]))
            or graded.report["finding"]["headline"],
        }
    ]
    if item.choice:
        tests.append(
            {
                "name": f"Exercise {item.number}: ANSWER",
                "score": points["choice"] or 0,
                "max_score": item.choice,
                "output": choice.get("reply", "No answer was found."),
                "visibility": "after_published",
            }
        )
    return tests


if __name__ == "__main__":
    try:
        run_autograder(Path.cwd())
    except InputError as error:
        sys.exit(f"Error: {error}")
