"""Linux's own confinement, which each worker puts on before it sees its job."""

import contextlib
import dataclasses
import functools
import os
import re
import site
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker.languages.program import Program
from checker.runner.forking import Forker
from checker.runner.sandboxes import OPEN_TO_STUDENTS, OWN_PACKAGES, Sandbox
from checker.runner.starting import Confinement, Libraries, Supplier, Worker, WorkerFault
from checker.worker import ROOT

# All that a confined worker learns of the instructor's environment.
HARMLESS_VARIABLES = re.compile(
    r"PATH|HOME|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|PYTHON[A-Z]+|OPENBLAS_\w+|TMPDIR|XDG_CACHE_HOME"
)


@dataclass(frozen=True)
class Landlock(Sandbox):
    def unavailable_reason(self) -> str | None:
        from checker.worker.linux.confinement import unavailable_reason

        return unavailable_reason()

    def supplier(self, program: Program, *, reused: bool) -> Supplier:
        return ConfiningForker(program)


class ConfiningForker(Forker):
    confinement: Confinement | None = None

    def inherited(self) -> dict[str, str]:
        harmless = {name: value for name, value in os.environ.items() if HARMLESS_VARIABLES.fullmatch(name)}
        return harmless | self.program.private_settings()

    def surroundings(self, confinement: Confinement | None) -> dict[str, Any]:
        assert confinement
        return super().surroundings(None) | {
            "scratch": str(confinement.scratch),
            "hidden": [*map(str, confinement.hidden), *_own_files()],
            "readable": [*map(str, self.program.installation())],
        }

    @contextlib.contextmanager
    def worker(self, libraries: Libraries, confinement: Confinement | None) -> Iterator[Worker]:
        from checker.runner.scratch import Quota

        if not confinement:
            raise WorkerFault("a confined worker needs a scratch folder")
        if confinement is not self.confinement:  # A job that starts again does not get its quota again.
            self.confinement, self.quota = confinement, Quota(confinement.scratch)
        with super().worker(libraries, confinement) as worker:
            overflows = functools.partial(self.quota.is_exceeded_by, worker.pid)
            yield dataclasses.replace(worker, overflows=overflows)


@functools.cache
def _own_files() -> list[str]:
    """Every copy of Heldout that lies among the libraries, but for the parts that are open to students."""
    roots = {ROOT, *map(Path, [*sys.path, *site.getsitepackages([sys.prefix, sys.base_prefix])])}
    own: list[Path] = []
    for root in roots:
        if root.is_absolute() and os.access(root / "checker" / "worker", os.F_OK):
            # A checkout has answers in its tests and benchmarks too.
            is_checkout = (root / "pyproject.toml").is_file() and (root / "benchmarks").is_dir()
            own += root.iterdir() if is_checkout else [root / name for name in OWN_PACKAGES]
            own.remove(root / "simulations")
            own += [
                part
                for part in root.glob("simulations/*")
                if part.stem != "__init__" and f"simulations.{part.stem}" not in OPEN_TO_STUDENTS
            ]
    return [str(path) for path in own if not Path(sys.prefix).is_relative_to(path)]
