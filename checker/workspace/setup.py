"""Lay out a workspace. Nothing that is already there is overwritten."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from checker.authoring.cases import Frame
from checker.languages import DEFAULT_LANGUAGE
from checker.languages.language import Language
from checker.packs.pack import Pack, Task
from checker.workspace.folder import Workspace, as_csv, default_csv
from checker.workspace.settings import SETTINGS_FILE, Settings, load_settings, save_settings
from checker.workspace.work import files_of, language_of

README = """\
# Your Heldout workspace
{owner}
Each exercise is one file, which holds the task and a function for you to write.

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

After a check, open `feedback/index.html` in a browser for plots and fuller feedback.
The tables in `data` are for you to explore. Changing them does not change the checks.
"""


def create_workspace(
    root: Path,
    pack: Pack,
    tasks: list[Task],
    *,
    datasets: Mapping[str, Frame] | None = None,
    notebook: bool = False,
    student: str | None = None,
    language: str = DEFAULT_LANGUAGE.name,
    options: Mapping[int, Sequence[str]] | None = None,
) -> list[Path]:
    """Make a workspace, or add to one, and return the files that were newly written.

    `datasets` are a student's own, which the checks then use. `options` are as in Settings.
    """
    own = {name: as_csv(data) for name, data in (datasets or {}).items()}
    before = load_settings(root) if (root / SETTINGS_FILE).is_file() else None
    settings = msgspec.structs.replace(
        before or Settings(_pack_name(pack, root), language=language, notebook=notebook, student=student),
        exercises=sorted({*(before.exercises if before else []), *(task.number for task in tasks)}),
        options={number: list(texts) for number, texts in (options or {}).items()}
        | (before.options if before else {}),
    )
    workspace = Workspace(root, pack, settings)
    exercises = {task.number: workspace.exercise(task) for task in tasks}
    examples = [one.worked_example for one in exercises.values() if one.worked_example]
    tables = {
        example.dataset: default_csv(example.default) for example in examples if example.dataset not in own
    }

    files = {root / "README.md": _readme(workspace)}
    files |= {root / "data" / f"{name}.csv": text for name, text in (tables | own).items()}
    files |= {workspace.own_data / f"{name}.csv": text for name, text in own.items()}
    begun = {task: workspace.files(task) for task in tasks}
    files |= {
        file: starter_for(workspace, task, file, workspace.language)
        for task in tasks
        if not begun[task]
        for file in [workspace.file(task)]
    }
    for one in {
        workspace.language,
        *(language_of(workspace, file) for found in begun.values() for file in found),
    }:
        files |= _own_files(workspace, one)
    written = _write_missing(files)

    if settings != before:
        settings.datasets = sorted({*settings.datasets, *own})
        settings.choices = sorted(
            {*settings.choices, *(at for at, one in exercises.items() if one.choice_prompt)}
        )
        settings.explanations = sorted(
            {*settings.explanations, *(at for at, one in exercises.items() if one.explanation_prompt)}
        )
        save_settings(root, settings)
    return written


def complete_workspace(
    workspace: Workspace, numbers: str | None, *, notebook: bool, language: Language | None
) -> list[Path]:
    """Add what a workspace lacks, in keeping with its student's own data, and starters in a further `language`."""
    tasks = (
        workspace.pack.select(numbers) if numbers else sorted(workspace.tasks, key=lambda task: task.number)
    )
    lacking = [
        task for task in tasks if workspace.is_set_up and language and not files_of(workspace, task, language)
    ]
    datasets = workspace.own_datasets()
    written = [
        path for task in lacking for path in add_starter(workspace, task, workspace.file(task, language))
    ]
    name = (language or workspace.language).name
    return written + create_workspace(
        workspace.root, workspace.pack, tasks, datasets=datasets, notebook=notebook, language=name
    )


def starter_for(workspace: Workspace, task: Task, file: Path, language: Language) -> str:
    return language.starter(
        task, workspace.exercise(task), notebook=file.suffix.lower() == language.notebook_suffix
    )


def add_starter(workspace: Workspace, task: Task, file: Path) -> list[Path]:
    """With whatever else its language needs in the folder."""
    language = language_of(workspace, file)
    needed = _own_files(workspace, language) if workspace.is_set_up else {}
    return _write_missing({file: starter_for(workspace, task, file, language)} | needed)


def _own_files(workspace: Workspace, language: Language) -> dict[Path, str]:
    return {workspace.root / name: text for name, text in language.workspace_files(workspace.root).items()}


def _write_missing(files: Mapping[Path, str]) -> list[Path]:
    for folder in {path.parent for path in files}:
        folder.mkdir(parents=True, exist_ok=True)
    return [path for path, text in files.items() if write_new(path, text.encode())]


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


def _pack_name(pack: Pack, root: Path) -> str:
    """A pack inside the workspace moves with it."""
    folder, root = Path(pack.name), root.resolve()
    return f"./{folder.relative_to(root).as_posix()}" if folder.is_relative_to(root) else pack.name


def first_steps(workspace: Workspace) -> str:
    first = workspace.tasks[0]
    steps = workspace.language.first_steps(notebook=workspace.settings.notebook)
    return steps.format(file=workspace.file(first).name, number=first.number)


def _readme(workspace: Workspace) -> str:
    owner = f"\nThis copy, with its own data, is for `{workspace.student}`.\n" if workspace.student else ""
    return README.format(owner=owner, steps=first_steps(workspace), number=workspace.tasks[0].number)
