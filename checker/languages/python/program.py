"""How Python's worker is started and spoken to."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from checker.languages.program import Program, python_command

# Words in a student's file, and what to import for them.
LIBRARIES = {
    "statsmodels": "statsmodels.formula.api",
    "statsmodels.api": "statsmodels.api",
    "patsy": "patsy",
    "scipy": "scipy.stats",
    "sklearn": "sklearn.linear_model sklearn.model_selection sklearn.metrics sklearn.pipeline",
    "matplotlib": "matplotlib.pyplot",
    "seaborn": "matplotlib.pyplot seaborn",
    "simulations": "scipy.special",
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
        return [module for word, modules in LIBRARIES.items() if word in text for module in modules.split()]

    def command(self, libraries: Sequence[str]) -> list[str]:
        return python_command("checker.worker.python.main", *libraries)

    def template_command(self) -> list[str]:
        return python_command("checker.worker.python.template")

    def settings(self) -> dict[str, str]:
        return SETTINGS

    def request(self, message: Mapping[str, Any]) -> bytes:
        return json.dumps(message).encode() + b"\n"

    def arguments(self, named: Mapping[str, object]) -> list[Any]:
        from checker import protocol

        return [protocol.encode(value) for value in named.values()]
