"""The code that students are given: the starter, and the reference as a file that runs by itself."""

import ast
import inspect
import json
import textwrap
from typing import TYPE_CHECKING, Any

from checker.errors import InputError
from checker.languages.language import comment
from checker.packs.pack import Task

if TYPE_CHECKING:
    from checker.authoring import Exercise

SCRATCH = "Scratch space: it runs when you run this file, and is not checked."
IMPORTS = "import numpy as np\nimport pandas as pd\nimport statsmodels.formula.api as smf"
NOTEBOOK_IMPORT = "import checker  # Keep this first. Below it, you can import from your other notebooks."


def starter_script(task: Task, exercise: "Exercise") -> str:
    heading = f"Exercise {task.number}: {task.title}\n\n{task.prompt}"
    heading += f"\n\nSave this file, then run:  check exercise {task.number}"
    scratch = textwrap.indent(scratch_code(task, exercise), "    ")
    parts = [
        f"{docstring(heading)}\n\n{IMPORTS}",
        starter_function(exercise),
        written_answers(exercise),
        f'if __name__ == "__main__":\n    # {SCRATCH}\n{scratch}',
    ]
    return "\n\n\n".join(filter(None, parts)) + "\n"


def starter_notebook(task: Task, exercise: "Exercise") -> str:
    number = task.number
    cells = {
        "imports": f"{NOTEBOOK_IMPORT}\n{IMPORTS}",
        "function": starter_function(exercise),
        "scratch": f"# Scratch space, to try your function in.\n{scratch_code(task, exercise)}",
        "answers": written_answers(exercise),
        "check": f"# This checks the cells that you have run.\nfrom checker import check\n\ncheck({number})",
    }
    heading = f"# Exercise {number}: {task.title}\n\n{task.prompt}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    saved: list[dict[str, Any]] = [{"cell_type": "markdown", "id": "task", "metadata": {}, "source": heading}]
    for name, code in cells.items():
        # With this tag, "Run all" goes on to the check.
        metadata = {"tags": ["raises-exception"]} if name == "scratch" else {}
        blank: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
        saved += [blank | {"id": name, "metadata": metadata, "source": code}] if code else []
    notebook = {"cells": saved, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1) + "\n"


def header(exercise: "Exercise") -> str:
    return f"def {exercise.function}({', '.join(exercise.parameters)}):"


def loading(exercise: "Exercise", arguments: str) -> str:
    return f"{', '.join(exercise.parameters)}{',' if len(exercise.parameters) == 1 else ''} = load_case({arguments})"


def starter_function(exercise: "Exercise") -> str:
    contract = textwrap.indent(docstring(inspect.getdoc(exercise.signature) or ""), "    ")
    return f"{header(exercise)}\n{contract}\n    raise NotImplementedError  # Put your code in place of this line."


def scratch_code(task: Task, exercise: "Exercise") -> str:
    parameters = ", ".join(exercise.parameters)
    call = f"print({exercise.function}({parameters}))"
    return f"from checker import load_case\n\n{loading(exercise, str(task.number))}\n{call}"


def written_answers(exercise: "Exercise") -> str:
    parts = []
    if exercise.choice_prompt:
        options = [
            comment(option.text, f"  {letter}) ") for letter, option in exercise.choice_prompt.options.items()
        ]
        parts.append(
            "\n".join(
                [comment(exercise.choice_prompt.text), *options, 'ANSWER = ""  # One letter, in quotes.']
            )
        )
    if exercise.explanation_prompt:
        how = "# Write between the triple quotes. Use the data that the scratch space loads."
        parts.append(f'{comment(exercise.explanation_prompt.question)}\n{how}\nEXPLANATION = """\n\n"""')
    return "\n\n".join(parts)


def docstring(text: str) -> str:
    text = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return f'"""{text}\n"""' if "\n" in text or text.endswith('"') else f'"""{text}"""'


def solution(task: Task) -> str:
    """The reference's own source, under the starter's name, with the imports and helpers that it uses."""
    exercise = task.load()
    if not exercise.solution:
        raise InputError(f"Your instructor has not published a solution to exercise {task.number}.")
    lines = task.source.split("\n")
    defined: dict[str, ast.stmt] = {}
    for statement in ast.parse(task.source).body:
        match statement:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                defined[name] = statement
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                defined |= {alias.asname or alias.name.partition(".")[0]: statement for alias in aliases}

    reference = defined[exercise.solution.function.__name__]
    needed, imports, blocks = [reference], [], []
    for statement in needed:  # It grows as names are met.
        body = statement.body if isinstance(statement, ast.FunctionDef) else [statement]
        names = [node.id for part in body for node in ast.walk(part) if isinstance(node, ast.Name)]
        local = _local_names(statement)
        used = dict.fromkeys(defined[name] for name in names if name in defined and name not in local)
        needed += [other for other in used if other not in needed]
        # References import slow libraries inside the function; students expect to see them at the top.
        imports += [ast.unparse(part) for part in body if isinstance(part, ast.Import | ast.ImportFrom)]
        if isinstance(statement, ast.FunctionDef):
            blocks.append(
                _plain(statement, exercise.function if statement is reference else statement.name, lines)
            )
        elif isinstance(statement, ast.Assign):
            blocks.append(ast.unparse(statement))
    heading = "\n".join(sorted(set(imports), key=lambda line: (line.startswith("from"), line)))
    return "\n\n\n".join(filter(None, [heading, *reversed(blocks)])) + "\n"


def _local_names(statement: ast.stmt) -> set[str]:
    if not isinstance(statement, ast.FunctionDef):
        return set()
    nodes = list(ast.walk(statement))
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return stored | {node.arg for node in nodes if isinstance(node, ast.arg)}


def _plain(function: ast.FunctionDef, name: str, lines: list[str]) -> str:
    """A function as written, less its decorators, annotations and imports."""
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    start = function.body[0].lineno - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    imports = {part.lineno - 1 for part in function.body if isinstance(part, ast.Import | ast.ImportFrom)}
    body = "\n".join(lines[at] for at in range(start, function.end_lineno or start) if at not in imports)
    return f"def {name}({ast.unparse(function.args)}):\n" + body.replace("\n\n\n", "\n\n").strip("\n")
