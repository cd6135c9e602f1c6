"""Errors in a student's code, in plain words."""

import dataclasses
import difflib
import re

from checker import outcomes
from checker.authoring.exercise import Exercise
from checker.authoring.quantities import listing
from checker.languages.documents import Source
from checker.languages.python.hints import hint_for
from checker.outcomes import MEMORY_BYTES, Failure, Loaded, Skipped
from checker.report import Finding, Status, code

STOPS = "Use `return` to leave a function, and `raise` to report a problem."
SAVE = "save the file (in a notebook, run the cell)"
MAX_NOTES = 5
UNREADABLE = ("SyntaxError", "IndentationError", "TabError")
PLAIN_WORDS = {
    outcomes.CRASH: (
        "Your code crashed Python itself",
        "This comes from compiled code, or from very deep recursion.",
    ),
    outcomes.EXIT: ("Your code ended the whole program", STOPS),
    outcomes.GARBLED: (
        "Your code broke the checker's connection to it",
        "Leave open file descriptors alone.",
    ),
    "SystemExit": ("Your code ended the whole program", STOPS),
    "AskedForInput": (
        "Your code waits for someone to type",
        "Remove `input()`: all you need is in the arguments.",
    ),
    "RecursionError": (
        "A function keeps calling itself",
        "Make sure that the call has a way to stop, or use a loop.",
    ),
    outcomes.MEMORY: (
        f"Your code needs more than {MEMORY_BYTES // 1024**3} GB of memory",
        "The cases are small. Look for a list or table that grows in a loop without end.",
    ),
    "OffLimits": (
        "Your code imports the checker's own answers",
        "Write the steps yourself. Any other library is fine, and so is `simulations.datasets`.",
    ),
    "CheckerCall": (
        "Your function calls the checker",
        "Keep `load_case` and `check` in the scratch space. The function is given its data as arguments.",
    ),
}


def explain(failure: Failure, source: Source, timeout: float) -> tuple[Status, Finding]:
    if failure.kind == outcomes.TIMEOUT:
        advice = (
            "Look for a loop that never ends. If the computer is only slow, add `--timeout 60` to the "
            "`check exercise` command or, in a notebook, `timeout=60` to `check(...)`."
        )
        headline = f"Your code was still running after {timeout:g} second{'s' * (timeout != 1)}"
        return "timeout", Finding(headline, "", advice, failure.places)
    if failure.kind == "NotImplementedError" and failure.places and "NotImpl" in failure.places[-1].code:
        return _placeholder(failure, source)
    if failure.kind in PLAIN_WORDS:
        headline, advice = PLAIN_WORDS[failure.kind]
        barred = f"{code(failure.message)} cannot be imported while your work is checked."
        return "error", Finding(headline, barred * (failure.kind == "OffLimits"), advice, failure.places)
    headline = "Python cannot read your code" if failure.kind in UNREADABLE else "Your code raised an error"
    text = f"Python says: {_quoted(failure, 400)}"
    return "error", Finding(headline, text, hint_for(failure, source), failure.places)


def _quoted(failure: Failure, limit: int) -> str:
    # patsy points at a term with a line of carets, which means nothing once the lines are joined.
    message = re.sub(r"\n.*\n *\^+\s*\Z", "", failure.message)
    return code(f"{failure.kind}: {message}".removesuffix(": "), limit)


def _placeholder(failure: Failure, source: Source) -> tuple[Status, Finding]:
    place = failure.places[-1]
    below = source.lines.get(place.file, [])[place.line :]
    following = next((line for line in below if line.strip() and not line.lstrip().startswith("#")), "")
    if following[:1].isspace():
        text = "The function stops there, so the code below it never runs."
        headline = "The starter's `raise NotImplementedError` is still there"
        return "error", Finding(headline, text, f"Delete that line, and {SAVE}.", failure.places)
    advice = f"Put your own code in place of `raise NotImplementedError`, and {SAVE}."
    return "not_started", Finding("The function is still to be written", "", advice, failure.places)


def _missing_name(failure: Failure) -> str | None:
    # patsy passes on the NameError of a formula inside an error of its own.
    missing = re.search(r"name '(\w+)' is not defined", failure.message)
    return missing[1] if missing else None


def root_cause(failure: Failure, skipped: list[Skipped]) -> Skipped | None:
    """The skipped line that should have defined the name which this failure misses."""
    name = _missing_name(failure)
    causes = [item for item in skipped if name and name in item.binds]
    causes += [item for item in skipped if name and "*" in item.binds]
    return causes[0] if causes else None


def explain_with_cause(failure: Failure, cause: Skipped, source: Source, timeout: float) -> Finding:
    finding = explain(cause.failure, source, timeout)[1]
    link = f"Your function needs {code(_missing_name(failure))}, which this code should have defined."
    return dataclasses.replace(finding, text=f"{finding.text}\n\n{link}".strip())


def broken_definition(loaded: Loaded, function: str) -> Skipped | None:
    """A definition of the function that failed, with no working one after it."""
    for skipped in reversed(loaded.skipped):
        is_definition = skipped.failure.kind in UNREADABLE or skipped.place.code.startswith(("def ", "@"))
        if function in skipped.binds and (is_definition or not loaded.signature):
            return skipped
    return None


def skipped_notes(loaded: Loaded, function: str, shown: Finding) -> list[str]:
    """A note for each skipped line, unless the finding is about it or an earlier one caused it."""
    broken = broken_definition(loaded, function)
    notes = [
        _skipped_note(skipped)
        + f" So an earlier {code(function)} was checked in its place." * (skipped is broken)
        for number, skipped in enumerate(loaded.skipped)
        if not (shown.places and skipped.failure.places[-1:] == shown.places[-1:])
        and not root_cause(skipped.failure, loaded.skipped[:number])
    ]
    more = len(notes) - MAX_NOTES
    return [*notes[:MAX_NOTES], f"{more} more lines were skipped too."] if more > 1 else notes


def _skipped_note(skipped: Skipped) -> str:
    failure, place = skipped.failure, skipped.place
    if failure.kind == outcomes.TIMEOUT:
        advice = 'Put slow experiments under `if __name__ == "__main__":`, which the checker does not run.'
        return f"Skipped {code(place)}, which took too long, and the other experiments. {advice}"
    if failure.kind == "NameError" and re.match(r"ANSWER\s*=\s*[A-Za-z]\b", place.code):
        return f"Put the letter at {code(place)} in quotes, or Python stops there when you run your code."
    headline = PLAIN_WORDS.get(failure.kind, ("", ""))[0]
    why = headline[:1].lower() + headline[1:] or _quoted(failure, 120)
    if failure.kind in UNREADABLE and failure.places == (place,):
        return f"Skipped all of {code(place.file)}, since Python cannot read its line {place.line}: {why}."
    return f"Skipped {code(place)}, outside the function: {why}."


def why_uncallable(
    loaded: Loaded, exercise: Exercise, source: Source, timeout: float
) -> tuple[Status, Finding] | None:
    """What stops the function from being called at all, if anything does."""
    header = f"`def {exercise.function}({', '.join(exercise.parameters)}):`"
    if signature := loaded.signature:
        given, wanted = signature.parameters, exercise.parameters
        swapped = any(a != b and a in wanted and b in given for a, b in zip(given, wanted, strict=False))
        if signature.fits and not swapped:
            return None
        text = f"It takes {code('(' + ', '.join(given) + ')')}. The checker passes its arguments by position."
        places = (signature.place,) if signature.place else ()
        return "error", Finding("Your function has other parameters", text, f"Begin it with {header}", places)
    if loaded.empty:
        return "not_started", Finding("The file is empty", "", f"Save your work, which should begin {header}")
    if broken := broken_definition(loaded, exercise.function):
        return explain(broken.failure, source, timeout)
    if indented := source.find(rf"[ \t]+def {exercise.function}\("):
        text = "That puts it inside another function, a class or an `if`, where the checker cannot reach it."
        advice = "Move it left, until `def` is at the very start of its line."
        return "error", Finding(f"{code(exercise.function)} is indented", text, advice, (indented,))
    names = {name.lower(): name for name in loaded.functions}
    nearest = difflib.get_close_matches(exercise.function.lower(), names, n=1, cutoff=0.4)
    for skipped in [] if nearest else loaded.skipped:
        if (
            skipped.failure.kind in (*UNREADABLE, "OffLimits")
            or skipped.failure.fatal
            or "*" in skipped.binds
        ):
            return explain(skipped.failure, source, timeout)
    text = f"Your file defines {listing(loaded.functions)}." if names else ""
    text = f"The nearest name in your file is {code(names[nearest[0]])}." if nearest else text
    headline = f"There is no function called `{exercise.function}`"
    return "error", Finding(headline, text, f"It should begin {header}")
