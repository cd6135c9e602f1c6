"""What runs on Gradescope: grade the one submission, and write results.json."""

import dataclasses
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from checker.errors import InputError
from checker.grading.grader import Grader, GradingJob, Rules, hidden_folders
from checker.grading.gradescope import OPTIONS_FILE, SETTINGS_FILE, OwnOptions, Settings
from checker.grading.points import AssignedExercise
from checker.grading.records import Graded
from checker.grading.tally import automatic_points
from checker.lms.directory import Directory
from checker.lms.student import Student, id_key
from checker.lms.submissions import open_submissions
from checker.packs.pack import find_pack
from checker.render.terminal import as_text
from checker.report import Report
from checker.runner.sandboxes.choosing import choose_sandbox
from checker.runner.sandboxes.unconfined import Unconfined
from checker.storage import load_record, temporary_folder, write_atomically

ANYONE = Student("submission")
NO_VARIANT = (
    "No variant fits {who}, so the standard data were used, and the figures here are not your own. ANSWER is not "
    "marked, as its letters differ from variant to variant. Tell your instructor."
)


def run_autograder(root: Path) -> None:
    """If there is no fair mark to give, this raises, and Gradescope shows an error in place of a zero."""
    source = root / "source"
    settings = load_record(source / SETTINGS_FILE, Settings)
    sandbox = Unconfined() if settings.trusted else choose_sandbox("landlock")
    pack = find_pack(next(map(str, source.glob("pack/*")), None))
    hidden = hidden_folders(pack, source / "data", root / "results")

    with temporary_folder() as workroom:
        shutil.copytree(root / "submission", workroom / "sent" / ANYONE.id, symlinks=True)
        grader = Grader(Rules(pack, settings.seeds, settings.timeout, sandbox, hidden), workroom, _feedback)
        with grader.launcher, open_submissions(workroom / "sent", [ANYONE]) as intake:
            owners = [owner for work in intake.submissions for owner in work.owners]
            variant, notice = _variant(root, settings.students, owners)
            data = sorted(variant.glob("*.csv")) if variant else []
            options = load_record(variant / OPTIONS_FILE, OwnOptions).options if variant else {}
            said = [f"Your submission cannot be graded. {problem.reason}" for problem in intake.problems]
            tests: list[dict[str, Any]] = []
            for work in intake.submissions:
                for exercise in settings.exercises:
                    job = GradingJob(work, exercise.number, data, options=options.get(exercise.number))
                    tests += _tests(exercise, grader.grade(job).as_set(exercise), marks_choice=not notice)
    output = "\n\n".join(filter(None, [notice, *said]))
    results = {"tests": tests, "output": output} | ({} if tests else {"score": 0})
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))


def _variant(root: Path, students: list[Student], owners: list[str]) -> tuple[Path | None, str]:
    """The folder of the student's own variant, or what they are to be told in its place."""
    if not students:
        return None, ""
    directory = Directory(students)
    found: list[Student] = []
    users = json.loads((root / "submission_metadata.json").read_bytes()).get("users") or []
    for user in users:
        email = user.get("email") or ""
        fits = (
            directory.called(str(name)) for name in (email, user.get("sid"), email.partition("@")[0]) if name
        )
        found += next((one for one in fits if len(one) == 1), ())
    if not found:
        who = " or ".join(filter(None, (user.get("email") for user in users))) or "this submission"
        return None, NO_VARIANT.format(who=who)
    # In a group, it is the member whose workspace was sent.
    student = max(found, key=lambda member: id_key(member.id) in map(id_key, owners))
    return root / "source" / "data" / str(students.index(student)), ""


def _feedback(report: Report) -> str:
    """Students read this at once and may submit again, so it says nothing of the right choice."""
    return as_text(dataclasses.replace(report, choice=None, explanation=None))


def _tests(exercise: AssignedExercise, graded: Graded, *, marks_choice: bool) -> list[dict[str, Any]]:
    if graded.is_fault:
        raise InputError(f"Exercise {exercise.number}: {graded.hold}")
    points, choice = automatic_points(exercise, graded.report), graded.report["choice"] or {}
    advice = graded.hold and f"{graded.hold} Put that right and submit again, or ask your instructor."
    tests = [
        {
            "name": f"Exercise {exercise.number}: {exercise.title}",
            "score": points["function"] or 0,
            "max_score": exercise.function,
            "output": "\n\n".join(filter(None, [advice, graded.feedback]))
            or graded.report["finding"]["headline"],
        }
    ]
    if exercise.choice and marks_choice:
        tests.append(
            {
                "name": f"Exercise {exercise.number}: ANSWER",
                "score": points["choice"] or 0,
                "max_score": exercise.choice,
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
