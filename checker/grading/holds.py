"""Reasons to leave a mark to a person, where the checker's own might be an unfair zero. "" means none."""

import re
from collections.abc import Iterable
from pathlib import Path

from checker.authoring.exercise import ChoicePrompt
from checker.grading.choosing import number_in
from checker.judge.written import assigned_text, judge_choice
from checker.lms.unpacking import CODE
from checker.report import Report, code

NOT_WORK = (".html", ".csv")  # A workspace's feedback pages and data.


def lack_of_this_machine(report: Report, *, confined: bool) -> str:
    """Why code that stopped here might have run at home."""
    if report.status != "error":
        return ""
    said = report.finding.text
    if "NameError" in said:  # Perhaps because an import was skipped.
        said += " ".join(note for note in report.notes if "ModuleNotFoundError" in note)
    if module := re.search(r"ModuleNotFoundError: No module named '([\w.]{1,60})'", said):
        return f"It imports {module[1]}, which is neither in the submission nor installed here."
    if confined and "PermissionError" in said:
        return "Confinement stopped it from using a file, the network or another process."
    return ""


def unclear_choice(question: ChoicePrompt | None, answers: str) -> str:
    typed = assigned_text("ANSWER", answers)
    if question and any(map(str.isalnum, typed)) and judge_choice(question, answers).status == "unanswered":
        return f"ANSWER is {code(typed, 60)}, which is not simply one of the letters."
    return ""


def work_elsewhere(number: int, folder: Path, left_behind: Iterable[str]) -> str:
    """Where the work may be, for an exercise that seems not to have been started."""
    for name in left_behind:
        if number_in(Path(name)) == number:
            return f"{code(name)} came only with another attempt than the one that counts."
    for path in sorted(folder.rglob("*")):
        if number_in(path) == number and path.is_file() and path.suffix.lower() not in CODE + NOT_WORK:
            return f"{code(path.name)} is neither a .py file nor a notebook."
    return ""
