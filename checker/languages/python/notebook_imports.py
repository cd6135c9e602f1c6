"""In a kernel, `from exercise_05 import optimism` reads exercise_05.ipynb, as it does during a check."""

import importlib.abc
import re
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType


class NotebookImporter(importlib.abc.Loader):
    """It is asked last, so it never hides a module."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        notebook = Path(f"{name}.ipynb").absolute()
        return ModuleSpec(name, self, origin=str(notebook)) if path is None and notebook.is_file() else None

    def exec_module(self, module: ModuleType) -> None:
        """Only the functions and what they draw on: no scratch work, and no `check(5)`."""
        from checker.languages.documents import read_document
        from checker.languages.language import WRITTEN_NAMES
        from checker.languages.python.history import needed_statements

        assert module.__spec__
        notebook = Path(str(module.__spec__.origin))
        cells = list(read_document(notebook).cells("python").values())
        needed = {
            (statement.cell, min(statement.lines)): "\n".join(statement.lines.values())
            for function in set(re.findall(r"(?m)^def (\w+)", "\n".join(cells)))
            for statement in needed_statements(cells, function)
            if function in statement.replaces or statement.replaces.isdisjoint(WRITTEN_NAMES)
        }
        for (cell, line), code in sorted(needed.items()):
            exec(compile("\n" * line + code, f"{notebook.name}, code cell {cell + 1}", "exec"), vars(module))
