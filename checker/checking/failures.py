"""Errors in a student's code, in plain words. The language supplies what is particular to it."""

import dataclasses
import difflib

from checker import outcomes
from checker.authoring.exercise import Exercise
from checker.authoring.words import listing
from checker.languages.documents import Source
from checker.outcomes import MEMORY_BYTES, SCRATCH_BYTES, Failure, Loaded, Skipped
from checker.report import Finding, Status, code

SAVE = "save the file (in a notebook, run the cell)"
MAX_NOTES = 5
UNREADABLE = ("SyntaxError", "IndentationError", "TabError")
# A headline, and advice unless the language has its own.
PLAIN_WORDS = {
    outcomes.CRASH: (
        "Your code crashed {} itself",
        "This comes from compiled code, or from very deep recursion.",
    ),
    outcomes.EXIT: ("Your code ended the whole program", ""),
    "SystemExit": ("Your code ended the whole program", ""),
    outcomes.GARBLED: (
        "Your code broke the checker's connection to it",
        "Leave open file descriptors alone.",
    ),
    "AskedForInput": ("Your code waits for someone to type", "All you need is in the arguments."),
    "RecursionError": (
        "A function keeps calling itself",
        "Make sure that the call has a way to stop, or use a loop.",
    ),
    outcomes.MEMORY: (
        f"Your code needs more than {MEMORY_BYTES // 2**30} GB of memory",
        "The cases are small. Look for a list or table that grows in a loop without end.",
    ),
    outcomes.DISK: (
        f"Your code wrote more than {SCRATCH_BYTES // 2**20} MB of files",
        "The function need only return its result.",
    ),
    "OffLimits": ("Your code imports the checker's own answers", "Write the steps yourself."),
    "CheckerCall": (
        "Your function calls the checker",
        "Keep `load_case` and `check` in the scratch space. The function is given its data as arguments.",
    ),
}


@dataclasses.dataclass
class Failures:
    """Explains what went wrong in one file. `skipped` are its top-level lines that failed."""

    source: Source
    exercise: Exercise
    timeout: float
    skipped: list[Skipped] = dataclasses.field(default_factory=list)

    def __post_init__(self) -> None:
        self.language = self.source.language

    def explain(self, failure: Failure) -> tuple[Status, Finding]:
        """A name that is missing because an earlier line failed is explained by that line."""
        if not (cause := self.root_cause(failure, self.skipped)):
            return self.by_itself(failure)
        finding = self.explain_skipped(cause)
        name = code(self.language.missing_name(failure))
        link = f"Your function needs {name}, which this code should have defined."
        return "error", dataclasses.replace(finding, text=f"{finding.text}\n\n{link}".strip())

    def explain_skipped(self, skipped: Skipped) -> Finding:
        while earlier := self.root_cause(skipped.failure, self.skipped[: self.skipped.index(skipped)]):
            skipped = earlier
        return self.by_itself(skipped.failure)[1]

    def by_itself(self, failure: Failure) -> tuple[Status, Finding]:
        language, places = self.language, failure.places[::-1]
        if failure.kind == outcomes.TIMEOUT:
            unit = "second" if self.timeout == 1 else "seconds"
            headline = f"Your code was still running after {self.timeout:g} {unit}"
            slow = language.advice.get("slow computer", "allow it more time.")
            advice = f"Look for a loop that never ends. If the computer is only slow, {slow}"
            return "timeout", Finding(headline, "", advice, places)
        if failure.kind == "NotImplementedError" and places and language.placeholder[:14] in places[0].code:
            return self.placeholder(failure)
        if failure.kind in PLAIN_WORDS:
            headline, advice = PLAIN_WORDS[failure.kind]
            barred = f"{code(failure.message)} cannot be imported while your work is checked."
            text, advice = (
                barred if failure.kind == "OffLimits" else "",
                language.advice.get(failure.kind, advice),
            )
            return "error", Finding(headline.format(language.title), text, advice, places)
        unreadable = f"{language.title} cannot read your code"
        return "error", Finding(
            unreadable if failure.kind in UNREADABLE else "Your code raised an error",
            f"{language.title} says: {code(language.quote(failure), 400)}",
            language.hint(failure, self.source),
            places,
            language.cause(failure),
            language.missing_name(failure) or "",
        )

    def placeholder(self, failure: Failure) -> tuple[Status, Finding]:
        place, placeholder = failure.places[-1], code(self.language.placeholder)
        if place.file not in self.source.lines:
            headline = f"Your function relies on {code(place.file)}, which is still to be written"
            advice = "Finish that file and save it, or write those steps in this one."
            return "error", Finding(headline, "", advice, (place,))
        below = self.source.lines.get(place.file, [])[place.line :]
        following = next((line for line in below if line.strip() and not line.lstrip().startswith("#")), "")
        if following[:1].isspace():
            text = "The function stops there, so the code below it never runs."
            advice = f"Delete that line, and {SAVE}."
            return "error", Finding(f"The starter's {placeholder} is still there", text, advice, (place,))
        advice = f"Put your own code in place of {placeholder}, and {SAVE}."
        return "not_started", Finding("The function is still to be written", "", advice, (place,))

    def root_cause(self, failure: Failure, skipped: list[Skipped]) -> Skipped | None:
        """The skipped line that should have defined the name which this failure misses."""
        name = self.language.missing_name(failure)
        wholesale = [item for item in skipped if "*" in item.binds]
        if not self.language.may_be_imported(failure):  # A file of the student's own may define anything.
            wholesale = [item for item in wholesale if self.language.cause(item.failure) == "missing_file"]
        causes = [*(item for item in skipped if name in item.binds), *wholesale]
        return causes[0] if name and causes else None

    def broken_definition(self, loaded: Loaded) -> Skipped | None:
        """A definition of the function that failed, with no working one after it."""
        function = self.exercise.function
        defined = {self.source.place_of(one.line) for one in self.source.definitions if not one.is_alias}
        for skipped in reversed(loaded.skipped):
            is_definition = skipped.failure.kind in UNREADABLE or skipped.place in defined
            if function in skipped.binds and (is_definition or not loaded.signature):
                return skipped
        return None

    def notes(self, loaded: Loaded, shown: Finding) -> list[str]:
        """A note for each skipped line, unless the finding is about it or an earlier one caused it."""
        broken = self.broken_definition(loaded)
        earlier = f" So an earlier {code(self.exercise.function)} was checked in its place."
        notes = [
            self.note(skipped) + (earlier if skipped is broken else "")
            for number, skipped in enumerate(loaded.skipped)
            if not (shown.places and skipped.failure.places[-1:] == shown.places[:1])
            and not self.root_cause(skipped.failure, loaded.skipped[:number])
        ]
        more = len(notes) - MAX_NOTES
        return [*notes[:MAX_NOTES], f"{more} more lines were skipped too."] if more > 1 else notes

    def note(self, skipped: Skipped) -> str:
        failure, place, language = skipped.failure, skipped.place, self.language
        if failure.kind == outcomes.TIMEOUT:
            advice = language.advice.get("slow experiment", "")
            return f"Skipped {code(place)}, which took too long, and the other experiments. {advice}".strip()
        if place.code.startswith("ANSWER") and len(language.missing_name(failure) or "") == 1:
            return (
                f"Put the letter at {code(place)} in quotes, or {language.title} stops there when you run it."
            )
        headline = PLAIN_WORDS.get(failure.kind, ("", ""))[0].format(language.title)
        why = headline[:1].lower() + headline[1:] or code(language.quote(failure), 120)
        if failure.kind in UNREADABLE:
            return f"Skipped the code at {code(place)}, since {language.title} cannot read it: {why}."
        return f"Skipped {code(place)}, outside the function: {why}."

    def why_uncallable(self, loaded: Loaded) -> tuple[Status, Finding] | None:
        """What stops the function from being called at all, if anything does."""
        header = f"`{self.language.header(self.exercise)}`"
        if signature := loaded.signature:
            given, wanted = signature.parameters, self.exercise.parameters
            swapped = any(a != b and a in wanted and b in given for a, b in zip(given, wanted, strict=False))
            if signature.fits and not swapped:
                return None
            text = f"It takes {code('(' + ', '.join(given) + ')')}. The checker passes its arguments by position."
            places = (signature.place,) if signature.place else ()
            return "error", Finding(
                "Your function has other parameters", text, f"Begin it with {header}", places
            )
        if loaded.empty:
            advice = f"Save your work, which should begin {header}"
            return "not_started", Finding("The file is empty", "", advice, cause="no_function")
        if broken := self.broken_definition(loaded):
            return self.explain(broken.failure)
        return self.why_missing(loaded, header)

    def why_missing(self, loaded: Loaded, header: str) -> tuple[Status, Finding]:
        function = self.exercise.function
        for found in self.source.definitions:
            if found.name == function and found.is_nested and (place := self.source.place_of(found.line)):
                text = "That puts it inside another function or an `if`, where the checker cannot reach it."
                advice = "Move it out, until its first line starts at the left edge."
                return "error", Finding(
                    f"{code(function)} is indented", text, advice, (place,), "no_function"
                )
        names = {name.lower(): name for name in loaded.functions}
        nearest = difflib.get_close_matches(function.lower(), names, n=1, cutoff=0.4)
        for skipped in [] if nearest else loaded.skipped:
            failure = skipped.failure
            if failure.kind in (*UNREADABLE, "OffLimits") or failure.fatal or "*" in skipped.binds:
                return self.by_itself(failure)
        text = f"Your file defines {listing(loaded.functions)}." if names else ""
        text = f"The nearest name in your file is {code(names[nearest[0]])}." if nearest else text
        headline = f"There is no function called `{function}`"
        return "error", Finding(headline, text, f"It should begin {header}", cause="no_function")
