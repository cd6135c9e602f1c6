"""What R students are given: the task, the starter as a script or a Quarto document, and the solution."""

import json
import re
import textwrap
from typing import TYPE_CHECKING

from checker.errors import InputError
from checker.languages.language import comment
from checker.languages.r.content import content_of
from checker.packs.pack import Task

if TYPE_CHECKING:
    from checker.authoring import Exercise

PLACEHOLDER = 'stop("Put your code in place of this line.")'
CONSOLE_FILE = "heldout.R"
CONSOLE = f'source("{CONSOLE_FILE}")'
PYTHON_PART = re.compile(r"(?ms)^In Python,.*")
# For an exercise whose author wrote no R.
USUAL_TASK = (
    "In R, a table is a data frame, a formula is a formula, and several values are a vector or a list. Return "
    "named results as a named list, a table as a data frame, and a value for each row as a vector."
)


def prompt(task: Task) -> str:
    return f"{PYTHON_PART.sub('', task.prompt).strip()}\n\n{content_of(task).prose('Task') or USUAL_TASK}"


def hints(task: Task) -> list[str]:
    content = content_of(task)
    return [section.prose for section in (*content.all("Hint"), *content.all("Outline"))] or task.hints


def solution(task: Task) -> str:
    if code := content_of(task).code("Solution"):
        return f"{code}\n"
    raise InputError(f"Your instructor has not published a solution in R to exercise {task.number}.")


def header(exercise: "Exercise") -> str:
    return f"{exercise.function} <- function({', '.join(exercise.parameters)}) {{"


def starter_script(task: Task, exercise: "Exercise") -> str:
    heading = f"Exercise {task.number}: {task.title}\n\n{prompt(task)}"
    heading += f"\n\nSave this file, then type in the console:  check({task.number})"
    scratch = textwrap.indent(_scratch(task, exercise), "  ")
    parts = [
        textwrap.indent(heading, "# ", lambda line: True).replace("# \n", "#\n"),
        f"# Your function ----\n\n{_function(task, exercise)}",
        f"# Questions ----\n\n{answers}" if (answers := _written_answers(exercise)) else "",
        "# Scratch space ----\n\n# It runs when you click Source, and is not checked.\n"
        f"if (interactive()) {{\n{scratch}\n}}",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def starter_document(task: Task, exercise: "Exercise") -> str:
    title = json.dumps(f"Exercise {task.number}: {task.title}", ensure_ascii=False)
    answers = _written_answers(exercise)
    parts = [
        f"---\ntitle: {title}\n---",
        prompt(task),
        "## Your function\n\n" + _chunk(_function(task, exercise)),
        "## Scratch space\n\nTry your function here. This part is not checked.\n\n"
        + _chunk(f"#| error: true\n{_scratch(task, exercise)}"),
        f"## Questions\n\n{_chunk(answers)}" if answers else "",
        "## Check\n\nSave the document, then run this.\n\n"
        + _chunk(f"#| eval: false\n{CONSOLE}\ncheck({task.number})"),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _chunk(code: str) -> str:
    return f"```{{r}}\n{code}\n```"


def _function(task: Task, exercise: "Exercise") -> str:
    content = content_of(task)
    function = content.code("Starter") or f"{header(exercise)}\n  {PLACEHOLDER}\n}}"
    return "\n".join(filter(None, [comment(content.prose("Starter")), function]))


def _scratch(task: Task, exercise: "Exercise") -> str:
    parameters = ", ".join(exercise.parameters)
    return (
        f"{CONSOLE}\nload_case({task.number}) # Makes {parameters}.\nprint({exercise.function}({parameters}))"
    )


def _written_answers(exercise: "Exercise") -> str:
    parts = []
    if choice := exercise.choice_prompt:
        options = [comment(option.text, f"  {letter}) ") for letter, option in choice.options.items()]
        parts.append("\n".join([comment(choice.text), *options, 'ANSWER <- "" # One letter, in quotes.']))
    if explanation := exercise.explanation_prompt:
        how = "# Write between the brackets. Use the data that the scratch space loads."
        parts.append(f'{comment(explanation.question)}\n{how}\nEXPLANATION <- r"(\n\n)"')
    return "\n\n".join(parts)
