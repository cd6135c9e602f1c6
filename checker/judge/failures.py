"""Errors in a student's code, in plain words."""

import difflib
import re

from checker.authoring.exercise import Exercise
from checker.report import Finding, Status, code
from checker.runner import replies
from checker.runner.replies import Failure, Loaded, Skipped
from checker.runner.session import MEMORY_BYTES

STOPS = "Use `return` to leave a function, and `raise` to report a problem."
SYNTAX = "Look on that line and the one above it for a missing `:`, bracket or quote, or uneven indentation."
PLAIN_WORDS = {
    replies.CRASH: (
        "Your code crashed Python itself",
        "This comes from compiled code, or from very deep recursion.",
    ),
    replies.EXIT: ("Your code ended the whole program", STOPS),
    replies.GARBLED: ("Your code broke the checker's connection to it", "Leave open file descriptors alone."),
    "SystemExit": ("Your code ended the whole program", STOPS),
    "AskedForInput": (
        "Your code waits for someone to type",
        "Remove `input()`: all you need is in the arguments.",
    ),
    "RecursionError": (
        "A function keeps calling itself",
        "Make sure that the call has a way to stop, or use a loop.",
    ),
    "MemoryError": (
        f"Your code needs more than {MEMORY_BYTES // 1024**3} GB of memory",
        "The cases are small. Look for a list or table that grows in a loop without end.",
    ),
    "OffLimits": (
        "Your code imports the checker's own answers",
        "Write the steps yourself. Any other library is fine, and so is `simulations.datasets`.",
    ),
    "CheckerCall": (
        "Your function calls the checker",
        "Use `load_case` and `check` outside the function, which should work from its arguments alone.",
    ),
    "TooLarge": ("Your result is far too large", "Return only what the task asks for."),
    **dict.fromkeys(
        ["SyntaxError", "IndentationError", "TabError"], ("Python cannot read your code", SYNTAX)
    ),
}
QUOTED = {"SyntaxError", "IndentationError", "TabError", "OffLimits"}

# A pattern in "Kind: message", a word that must be in the student's code, and the hint.
HINTS = [
    (
        "^(ChainedAssignmentError|SettingWithCopyWarning)",
        "",
        'An assignment in two steps, such as `table["a"][rows] = values`, changes a copy and not the table. '
        'Do it in one: `table.loc[rows, "a"] = values`.',
    ),
    (
        "read-only",
        "",
        "pandas hands out `.values` and `.to_numpy()` as read-only views. Add `.copy()` before you change or "
        "shuffle one.",
    ),
    (
        r"Invalid value(.|\n)*(for dtype 'int|\.\.\.$)|incompatible dtype",
        "",
        "A column that starts as whole numbers cannot take decimals. Start it as `0.0` or `np.nan`, not `0`.",
    ),
    (
        r"numpy\.ndarray|^IndexError|^PatsyError",
        "array_split",
        "`np.array_split` turns a DataFrame or Series into plain arrays. Split the row positions instead, and "
        "pick the rows with `data.iloc[positions]`.",
    ),
    (
        r"^KeyError: (np\.int64\()?-?\d+\)?$",
        "",
        '`series[1]` looks for the label 1, not for a position. Use the name, as in `fit.params["x"]`, or '
        "`.iloc[1]`.",
    ),
    (
        "^NameError: name '(np|pd|smf|sm)'",
        "",
        "Import it at the top of the file: `import numpy as np`, `import pandas as pd`, "
        "`import statsmodels.formula.api as smf` or `import statsmodels.api as sm`.",
    ),
    (
        "^NameError",
        "",
        "Check the spelling. The function can rely only on its arguments and on what it defines.",
    ),
    ("^ModuleNotFoundError", "", "Check the module's spelling, or install it with `python -m pip install`."),
    ("^FileNotFoundError", "", "The function is given its data as an argument, and need not read a file."),
]


def hint_for(failure: Failure, source: str) -> str:
    said = f"{failure.kind}: {failure.message}"
    return next((hint for pattern, word, hint in HINTS if re.search(pattern, said) and word in source), "")


def explain(failure: Failure, source: str, timeout: float) -> tuple[Status, Finding]:
    if failure.kind == replies.TIMEOUT:
        advice = "Look for a loop that never ends. If the computer is only slow, allow more with `--timeout`."
        return "timeout", Finding(
            f"Your code was still running after {timeout:g} seconds", "", advice, failure.places
        )
    if failure.kind == "NotImplementedError":
        advice = "Put your own code in place of `raise NotImplementedError`, and save the file."
        return "not_started", Finding("The function is still to be written", "", advice, failure.places)
    headline, advice = PLAIN_WORDS.get(failure.kind, ("Your code raised an error", hint_for(failure, source)))
    text = _quoted(failure) if failure.kind in QUOTED or failure.kind not in PLAIN_WORDS else ""
    return "error", Finding(headline, text, advice, failure.places)


def _quoted(failure: Failure) -> str:
    if failure.kind == "OffLimits":
        return f"{code(failure.message)} cannot be imported while your work is checked."
    return f"Python says: {code(f'{failure.kind}: {failure.message}', 400)}"


def skipped_note(skipped: Skipped) -> str:
    failure = skipped.failure
    why = PLAIN_WORDS[failure.kind][0].lower() if failure.kind in PLAIN_WORDS else ""
    if not why or failure.kind in QUOTED - {"OffLimits"}:
        why = code(f"{failure.kind}: {failure.message}", 120)
    return f"Skipped {code(skipped.place)}, outside the function: {why}."


def why_uncallable(loaded: Loaded, exercise: Exercise, source: str) -> tuple[Status, Finding] | None:
    """What stops the function from being called at all, if anything does."""
    header = f"`def {exercise.function}({', '.join(exercise.parameters)}):`"
    if signature := loaded.signature:
        given = signature.parameters
        misplaced = any(
            name in exercise.parameters and name != wanted
            for name, wanted in zip(given, exercise.parameters, strict=False)
        )
        reordered = misplaced and set(given) >= set(exercise.parameters)
        if signature.fits and not reordered:
            return None
        text = f"It takes {code('(' + ', '.join(given) + ')')}. The checker passes its arguments by position."
        places = (signature.place,) if signature.place else ()
        return "error", Finding("Your function has other parameters", text, f"Begin it with {header}", places)
    if loaded.empty:
        return "not_started", Finding("The file is empty", "", f"Save your work, which should begin {header}")
    for skipped in reversed(loaded.skipped):
        if skipped.defines_function or skipped.failure.kind == "OffLimits":
            return explain(skipped.failure, source, 0)
    for skipped in loaded.skipped:
        if skipped.failure.kind in QUOTED:
            return explain(skipped.failure, source, 0)
    nearest = difflib.get_close_matches(exercise.function, loaded.functions, n=1, cutoff=0.4)
    text = f"The nearest name in your file is {code(nearest[0])}." if nearest else ""
    return "error", Finding(
        f"There is no function called `{exercise.function}`", text, f"It should begin {header}"
    )
