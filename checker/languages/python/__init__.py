"""Python, as a language that students answer in."""

import re
import sys
from typing import TYPE_CHECKING, Any

from checker.languages.documents import Document, Source
from checker.languages.language import Assigned, Definition, Language
from checker.languages.python import listings, reading
from checker.languages.python.helpers import helpers_of
from checker.languages.python.hints import hint_for
from checker.languages.python.magics import plain_cells
from checker.languages.python.program import PythonProgram
from checker.languages.python.statements import cuts_in
from checker.outcomes import EXIT, Failure
from checker.packs.pack import Task
from checker.report import Cause

if TYPE_CHECKING:
    from checker.authoring import Exercise

STOPS = "Use `return` to leave a function, and `raise` to report a problem."
ADVICE = {
    EXIT: STOPS,
    "SystemExit": STOPS,
    "AskedForInput": "Remove `input()`: all you need is in the arguments.",
    "OffLimits": "Write the steps yourself. Any other library is fine, and so is `simulations.datasets`.",
    "slow experiment": 'Put slow experiments under `if __name__ == "__main__":`, which the checker does not run.',
    "slow computer": "add `--timeout 60` to the `check exercise` command or, in a notebook, `timeout=60` to "
    "`check(...)`.",
}
CAUSES: dict[str, Cause] = {
    "ModuleNotFoundError": "missing_library",
    "ImportError": "missing_library",
    "FileNotFoundError": "missing_file",
    "PermissionError": "refused",
}
# Errors of code that runs with another supported Python, NumPy or pandas than the one installed here.
OTHER_VERSIONS = [
    r"^(Attribute|Import)Error(?=.*'(itertools|math|statistics|random|copy)')"
    r".*'(batched|sumprod|fma|kde|binomialvariate|replace)'",
    r"^AttributeError.*(was removed in the NumPy 2|'numpy' has no attribute '(in1d|trapz|row_stack|product)')",
    r"^AttributeError: 'DataFrame' object has no attribute '(applymap|swapaxes)'",
    r"^ValueError.*read-only",
    r"(?s)^TypeError: Invalid value.*for dtype",
    *([r"^SyntaxError: (f-string|multiple exception types)"] if sys.version_info < (3, 14) else []),
]
SCRIPT_STEPS = """\
1. Open `{file}` in your editor, and put your code in place of `raise NotImplementedError`.
2. Save it, and type `check exercise {number}` in a terminal.
3. Read what it says, change your code, and check again."""
NOTEBOOK_STEPS = """\
1. Open `{file}` in Jupyter or VS Code, and put your code in place of `raise NotImplementedError`.
2. Run the cells from the top. The last one, `check({number})`, shows the feedback.
3. Change your code, run its cell, and check again. Save the notebook before you hand it in."""
IF_UNKNOWN = "If the terminal does not know `check`, type `python -m checker` in its place."


class Python(Language):
    name, title = "python", "Python"
    program = PythonProgram()
    script_suffix, notebook_suffix = ".py", ".ipynb"
    placeholder = "raise NotImplementedError"
    advice = ADVICE

    def runnable(self, document: Document) -> dict[str, str]:
        return plain_cells(document)

    def definitions(self, source: Source) -> list[Definition]:
        return reading.definitions(source)

    def assigned(self, source: Source) -> list[Assigned]:
        return reading.assigned(source)

    def definition_pattern(self, function: str) -> str:
        return rf"\bdef\s+{function}\s*\("

    def job_fields(self, source: Source) -> dict[str, Any]:
        helpers = helpers_of(source)
        cells = [*source.cells.items(), *(cell for cells in helpers.values() for cell in cells)]
        return {"helpers": helpers, "cuts": {name: cuts_in(text) for name, text in cells}}

    def work_in(self, source: Source, function: str) -> str:
        from checker.languages.python.history import saved_work

        return saved_work(list(source.document.cells(self.name).values()), function)

    def quote(self, failure: Failure) -> str:
        # patsy points at a term with a line of carets, which means nothing once the lines are joined.
        message = re.sub(r"\n.*\n *\^+\s*\Z", "", failure.message)
        return f"{failure.kind}: {message}".removesuffix(": ")

    def hint(self, failure: Failure, source: Source) -> str:
        return hint_for(failure, source)

    def missing_name(self, failure: Failure) -> str | None:
        # patsy passes on the NameError of a formula inside an error of its own.
        missing = re.search(r"(?:\bname|^module '\w+' has no attribute) '(\w+)'", failure.message)
        return missing[1] if missing else None

    def cause(self, failure: Failure) -> Cause:
        if any(re.search(error, self.quote(failure)) for error in OTHER_VERSIONS):
            return "other_version"
        return CAUSES.get(failure.kind, "missing_name" if "' is not defined" in failure.message else "")

    def header(self, exercise: "Exercise") -> str:
        return listings.header(exercise)

    def starter(self, task: Task, exercise: "Exercise", *, notebook: bool = False) -> str:
        return (listings.starter_notebook if notebook else listings.starter_script)(task, exercise)

    def solution(self, task: Task) -> str:
        return listings.solution(task)

    def first_steps(self, *, notebook: bool) -> str:
        return f"{NOTEBOOK_STEPS if notebook else SCRIPT_STEPS}\n\n{IF_UNKNOWN}"

    def load_line(self, exercise: "Exercise", arguments: str) -> str:
        return f"from checker import load_case; {listings.loading(exercise, arguments)}"
