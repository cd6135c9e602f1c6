"""A function passes. An exercise is done, once its written parts are too."""

from checker.report import Report, Status

HAND_IN = "hand it in"  # All that is left to do for a function that could not be judged here.


def to_do(status: Status, choice: str, explanation: str) -> str:
    """The next step, or nothing if the exercise is done. A part that is not asked for has no status."""
    if status not in ("passed", "checker_fault"):
        return "write the function" if status == "not_started" else "mend the function"
    if choice not in ("", "right", "recorded"):
        return "think again about ANSWER" if choice == "wrong" else "choose an ANSWER"
    if explanation not in ("", "written"):
        return "write the EXPLANATION"
    return "" if status == "passed" else HAND_IN


def done_or_not(report: Report) -> str:
    """What a pass means for the exercise as a whole."""
    if report.status != "passed":
        return ""
    choice, explanation = (part.status if part else "" for part in (report.choice, report.explanation))
    if step := to_do(report.status, choice, explanation):
        return f"The function has passed, but the exercise is not done yet: {step}."
    return "The exercise is done."
