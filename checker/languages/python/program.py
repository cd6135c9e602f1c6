"""How Python's worker is started and spoken to."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from checker.languages.program import Program
from checker.worker import BOOT, python_command

# Words in a student's file, and what to import for them. statsmodels brings patsy and SciPy with it.
LIBRARIES = {
    "statsmodels": "statsmodels.formula.api",
    r"statsmodels\.api": "statsmodels.api",
    r"(?s)\A(?!.*statsmodels).*patsy": "patsy",
    r"(?s)\A(?!.*statsmodels).*(scipy|simulations)": "scipy.stats",
    "sklearn": "sklearn.linear_model sklearn.model_selection sklearn.metrics sklearn.pipeline",
    r"matplotlib|seaborn|\.(plot|hist|boxplot)\b": "matplotlib.pyplot",
    "seaborn": "seaborn",
}
SETTINGS = {
    "MPLBACKEND": "agg",
    "SM_FORMULA_ENGINE": "patsy",
    "PYTHONHASHSEED": "0",  # The order of a set, and so a verdict, is the same on every run.
    "PYTHONBREAKPOINT": "0",
    "JOBLIB_MULTIPROCESSING": "0",
}


class PythonProgram(Program):
    def libraries(self, text: str) -> list[str]:
        return [modules for pattern, modules in LIBRARIES.items() if re.search(pattern, text)]

    def command(self, libraries: Sequence[str]) -> list[str]:
        return python_command("checker.worker.python.main", *libraries)

    def container_command(self, libraries: Sequence[str], root: PurePosixPath) -> list[str]:
        return ["python3", "-P", "-c", BOOT, str(root), "checker.worker.python.main", *libraries]

    def template_command(self) -> list[str]:
        return python_command("checker.worker.python.template")

    def settings(self) -> dict[str, str]:
        return SETTINGS

    def request(self, message: Mapping[str, Any]) -> bytes:
        return json.dumps(message).encode() + b"\n"

    def arguments(self, named: Mapping[str, object]) -> list[Any]:
        from checker import protocol

        return [protocol.encode(value) for value in named.values()]
