"""Linux's own confinement, which each worker puts on before it sees its job."""

import os
import re
from dataclasses import dataclass

from checker.languages.program import Program
from checker.runner.forking import Forker
from checker.runner.sandboxes import Sandbox
from checker.runner.starting import Starter

# All that a confined worker learns of the instructor's environment.
HARMLESS_VARIABLES = re.compile(
    r"PATH|HOME|LANG|LC_\w+|LD_LIBRARY_PATH|PYTHON[A-Z]+|OPENBLAS_\w+|TMPDIR|R_HOME|R_LIBS\w*"
)


@dataclass(frozen=True)
class Landlock(Sandbox):
    def unavailable_reason(self) -> str | None:
        from checker.worker.linux.confinement import unavailable_reason

        return unavailable_reason()

    def starter(self, program: Program, *, reused: bool) -> Starter:
        harmless = {name: value for name, value in os.environ.items() if HARMLESS_VARIABLES.fullmatch(name)}
        return Forker(program, harmless)
