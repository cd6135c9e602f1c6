"""R, as a language that students answer in."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from checker.languages.documents import Source
from checker.languages.language import Assigned, Definition, Language, OwnMistake, Sample
from checker.languages.r import authored, listings, reading
from checker.languages.r.content import content_of
from checker.languages.r.helpers import helpers_of
from checker.languages.r.hints import hint_for
from checker.languages.r.program import RProgram
from checker.languages.r.project import FIRST_STEPS, project_files
from checker.outcomes import EXIT, GARBLED, Failure
from checker.packs.pack import Task
from checker.report import Cause

if TYPE_CHECKING:
    from checker.authoring import Case, Exercise
    from checker.authoring.cases import Answer

STOPS = "Use `return()` to leave a function, and `stop()` to report a problem."
ADVICE = {
    EXIT: STOPS,
    "SystemExit": STOPS,
    GARBLED: "Return plain numbers, text, lists and data frames.",
    "AskedForInput": "Remove `readline()` or `menu()`: all you need is in the arguments.",
    "slow experiment": "Put slow experiments inside `if (interactive()) { }`, which the checker does not run.",
    "slow computer": "add `timeout = 60` to `check(...)` or, in a terminal, `--timeout 60`.",
}
# What R itself has gained since 4.1.
LATER_FUNCTIONS = r"%\|\|%|%notin%|Tailcall|Exec|array2DF|sort_by|grepv|use|declare|hashtab"
CAUSES: dict[str, Cause] = {
    "there is no package called|package or namespace load failed|is not an exported object": "missing_library",
    "cannot open (file|the connection|compressed file)|does not exist": "missing_file",
    "Permission denied|cannot popen|error in running command|unable to fork": "refused",
    "invalid use of pipe placeholder|pipe placeholder can only": "other_version",
    f'could not find function "({LATER_FUNCTIONS})"': "other_version",
    "object '.*' not found|could not find function": "missing_name",
}
IN_CONSOLE = {"exercise": "check", "show": "show_task", "reset": "start_again"}


class R(Language):
    name, title = "r", "R"
    program = RProgram()
    script_suffix, notebook_suffix = ".R", ".qmd"
    placeholder = listings.PLACEHOLDER
    advice = ADVICE

    def definitions(self, source: Source) -> list[Definition]:
        return reading.definitions(source.text)

    def assigned(self, source: Source) -> list[Assigned]:
        return reading.assigned(source.text)

    def definition_pattern(self, function: str) -> str:
        return rf"\b{function}`?\s*(?:<<?-|=)\s*(?:function\b|\\\()"

    def job_fields(self, source: Source) -> dict[str, Any]:
        return {"helpers": helpers_of(source)}

    def adapted(self, case: "Case") -> "Case":
        from checker.languages.r.arguments import adapted_case

        return adapted_case(case)

    def read_result(self, value: Any, exercise: "Exercise", case: "Case") -> "Answer":
        from checker.languages.r.results import read_result

        return read_result(value, exercise.returns, case)

    def preview(self, argument: Any) -> str:
        from checker.languages.r.previews import preview

        return preview(argument)

    def own_mistakes(self, task: Task) -> list[OwnMistake]:
        return authored.own_mistakes(task)

    def dispatcher(self, name: str, codes: Sequence[str]) -> str:
        return authored.dispatcher(name, codes)

    def samples(self, task: Task, exercise: "Exercise") -> Iterable[Sample]:
        return authored.samples(task, exercise)

    def faults_in_text(self, task: Task, exercise: "Exercise") -> Iterable[str]:
        return authored.faults_in_text(task, exercise)

    def quote(self, failure: Failure) -> str:
        return failure.message or failure.kind

    def hint(self, failure: Failure, source: Source) -> str:
        return hint_for(failure, source.text)

    def missing_name(self, failure: Failure) -> str | None:
        missing = re.search(
            r"""object '([^']+)'.* not found|could not find function "([^"]+)\"""", failure.message
        )
        return missing[1] or missing[2] if missing else None

    def may_be_imported(self, failure: Failure) -> bool:
        return "function" in failure.message

    def cause(self, failure: Failure) -> Cause:
        return next((cause for said, cause in CAUSES.items() if re.search(said, failure.message)), "")

    def header(self, exercise: "Exercise") -> str:
        return listings.header(exercise)

    def starter(self, task: Task, exercise: "Exercise", *, notebook: bool = False) -> str:
        return (listings.starter_document if notebook else listings.starter_script)(task, exercise)

    def solution(self, task: Task) -> str:
        return listings.solution(task)

    def load_line(self, exercise: "Exercise", arguments: str) -> str:
        return f"{listings.CONSOLE}; load_case({arguments.replace('=', ' = ')})"

    def prompt(self, task: Task) -> str:
        return listings.prompt(task)

    def hints(self, task: Task) -> list[str]:
        return listings.hints(task)

    def advice_on(self, task: Task, mistake: str, usual: str) -> str:
        return content_of(task).prose("Advice", mistake) or usual

    def command(self, verb: str, number: int, file: str = "") -> str:
        if os.environ.get("HELDOUT_CONSOLE") == self.name:
            arguments = f"{number}, {json.dumps(file, ensure_ascii=False)}" if file else number
            return f"{IN_CONSOLE.get(verb, verb)}({arguments})"
        return super().command(verb, number, file)

    def first_steps(self, *, notebook: bool) -> str:
        return FIRST_STEPS

    def handout_files(self, task: Task) -> dict[str, str]:
        text = content_of(task).without_answers()
        return {self.script_suffix: text} if text else {}

    def case_code(self, arguments: Mapping[str, Any]) -> str:
        return self.program.request(self.program.arguments(arguments)).decode()

    def workspace_files(self, root: Path) -> dict[str, str]:
        return project_files()
