"""What the IPython kernel that called the checker has run."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker.languages.python.history import defines, needed_cells

SUFFIX = ".ipynb"


@dataclass(frozen=True)
class Kernel:
    shell: Any

    @property
    def history(self) -> list[str]:
        return list(self.shell.history_manager.input_hist_raw[1:])

    def has_typed(self, function: str, script: Path) -> bool:
        """Spyder and `%run` define the function from a script, which leaves no trace in the history."""
        code = getattr(self.shell.user_ns.get(function), "__code__", None)
        is_from_script = code is not None and Path(code.co_filename).name.lower() == script.name.lower()
        return defines(self.history, function) and not is_from_script

    def notebook(self, file: Path) -> Path:
        """VS Code and Jupyter each tell the kernel its notebook. The name may be stale, after a renaming."""
        name = self.shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
        path = Path.cwd() / Path(name).name
        return path if path.is_file() else file.with_suffix(SUFFIX)

    @contextmanager
    def copy_of(self, function: str) -> Iterator[Path]:
        """A passing notebook, in the current folder so that helper modules are found as the kernel finds them."""
        cells = [{"cell_type": "code", "source": cell} for cell in needed_cells(self.history, function)]
        folder = Path.cwd() if os.access(Path.cwd(), os.W_OK) else None
        handle, name = tempfile.mkstemp(SUFFIX, ".heldout-", folder)
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                json.dump({"nbformat": 4, "cells": cells}, file)
            yield Path(name)
        finally:
            Path(name).unlink()

    def show(self, html: str, text: str) -> None:
        sys.modules["IPython.display"].display({"text/html": html, "text/plain": text}, raw=True)


def running_kernel() -> Kernel | None:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return Kernel(shell) if shell else None
