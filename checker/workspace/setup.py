"""Lay out a workspace. Nothing that is already there is overwritten."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from checker.authoring.cases import Frame
from checker.languages.python import listings
from checker.packs.pack import Pack, Task
from checker.workspace.folder import FORMAT_VERSION, SETTINGS_FILE, Workspace

README = """\
# Your Heldout workspace
{owner}
Each exercise is one file, such as `{file}`. It holds the task and a function for you to write.

{steps}

Type these in a terminal that is in this folder:

| command | what it does |
|---|---|
| `check list` | shows your progress, and what to do next |
| `check exercise {number}` | checks the saved file |
| `check watch` | checks each file as you save it, until you press Ctrl-C |
| `check show {number}` | prints the task |
| `check hint {number}` | gives one more hint |
| `check solution {number}` | shows a solution |
| `check reset {number}` | starts the exercise again, and keeps a copy of your work |
| `check all` | checks every exercise |

If the terminal does not know `check`, type `python -m checker` in its place.

After a check, open `feedback/index.html` in a browser for plots and fuller feedback.
The tables in `data` are for you to explore. Changing them does not change the checks.
"""
SCRIPT_STEPS = """\
1. Open `{file}` in your editor, and put your code in place of `raise NotImplementedError`.
2. Save it, and type `check exercise {number}` in a terminal.
3. Read what it says, change your code, and check again."""
NOTEBOOK_STEPS = """\
1. Open `{file}` in Jupyter or VS Code, and put your code in place of `raise NotImplementedError`.
2. Run the cells from the top. The last one, `check({number})`, shows the feedback.
3. Change your code, run its cell, and check again. Save the notebook before you hand it in."""


def create_workspace(
    root: Path,
    pack: Pack,
    tasks: list[Task],
    *,
    datasets: Mapping[str, Frame] | None = None,
    notebook: bool = False,
    student: str | None = None,
) -> list[Path]:
    """Return the files that were newly written. `datasets` are a student's own, which the checks then use."""
    numbers = tuple(task.number for task in tasks)
    workspace = Workspace(root, pack, numbers, student, notebook)
    examples = filter(None, (task.load().worked_example for task in tasks))
    own = {name: _as_csv(data) for name, data in (datasets or {}).items()}
    tables = {
        example.dataset: _default_csv(example.default) for example in examples if example.dataset not in own
    }

    files = {root / SETTINGS_FILE: _settings(workspace), root / "README.md": _readme(workspace)}
    files |= {path: listings.starter_for(task, path) for task in tasks for path in [workspace.file(task)]}
    files |= {root / "data" / f"{name}.csv": text for name, text in (tables | own).items()}
    files |= {workspace.own_data / f"{name}.csv": text for name, text in own.items()}
    for folder in dict.fromkeys(path.parent for path in files):
        folder.mkdir(parents=True, exist_ok=True)
    return [path for path, text in files.items() if write_new(path, text.encode())]


def complete_workspace(workspace: Workspace, numbers: str | None, *, notebook: bool) -> list[Path]:
    """Make a workspace, or add what one lacks, in keeping with its settings and its student's own data."""
    return create_workspace(
        workspace.root,
        workspace.pack,
        workspace.pack.select(numbers) if numbers else sorted(workspace.tasks, key=lambda task: task.number),
        datasets=workspace.own_datasets(),
        notebook=notebook or workspace.notebook,
        student=workspace.student,
    )


def write_new(path: Path, content: bytes) -> bool:
    """Write a file unless there is one, even one that appears at this very moment."""
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # Half a starter would be taken for the student's work, and never completed.
        raise
    return True


def _settings(workspace: Workspace) -> str:
    pack = Path(workspace.pack.name)
    if pack.is_absolute() and pack.is_relative_to(root := workspace.root.resolve()):
        name = f"./{pack.relative_to(root).as_posix()}"
    else:
        name = workspace.pack.name
    settings = {
        "version": FORMAT_VERSION,
        "pack": name,
        "exercises": workspace.numbers,
        "notebook": workspace.notebook,
        "student": workspace.student,
    }
    # JSON writes numbers, lists and text as TOML does.
    lines = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in settings.items()
        if value is not None
    ]
    return "# This file marks the folder as a Heldout workspace.\n" + "".join(lines)


def _readme(workspace: Workspace) -> str:
    first = workspace.tasks[0]
    names = {"file": workspace.file(first).name, "number": first.number}
    owner = f"\nThis copy, with its own data, is for `{workspace.student}`.\n" if workspace.student else ""
    steps = NOTEBOOK_STEPS if workspace.notebook else SCRIPT_STEPS
    return README.format(owner=owner, steps=steps.format(**names), **names)


def _as_csv(data: Frame) -> str:
    return data.to_csv(index=False, lineterminator="\n")


@cache
def _default_csv(default: Callable[[], Frame]) -> str:
    return _as_csv(default())
