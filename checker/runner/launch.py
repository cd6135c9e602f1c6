"""Hand out a worker for any student's file, in one sandbox.

This module is light, so that a command can start a worker before it imports anything else.
"""

from contextlib import AbstractContextManager
from typing import Self

from checker.languages.documents import Source
from checker.languages.program import Program
from checker.runner.sandboxes import Sandbox
from checker.runner.sandboxes.unconfined import Unconfined
from checker.runner.starting import Confinement, Libraries, Supplier, Worker

DEFAULT_TIMEOUT = 10.0  # For loading a file, and then for each call.


class Launcher:
    def __init__(self, sandbox: Sandbox | None = None, *, reused: bool = True) -> None:
        """`reused` says that more than one job will come."""
        self.sandbox, self.reused = sandbox or Unconfined(), reused
        self.suppliers: dict[type[Program], Supplier] = {}

    def warm_up(self, source: Source) -> None:
        """Begin to load what this file needs, and return at once."""
        self.supplier(source.language.program).warm_up(libraries_of(source))

    def worker(
        self, source: Source, confinement: Confinement | None = None
    ) -> AbstractContextManager[Worker]:
        """A worker that has run nothing yet. It is killed afterwards, with all that it started."""
        return self.supplier(source.language.program).worker(libraries_of(source), confinement)

    def supplier(self, program: Program) -> Supplier:
        if type(program) not in self.suppliers:
            self.suppliers[type(program)] = self.sandbox.supplier(program, reused=self.reused)
        return self.suppliers[type(program)]

    def close(self) -> None:
        for supplier in self.suppliers.values():
            supplier.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def libraries_of(source: Source) -> Libraries:
    helpers = source.job_fields.get("helpers", {}).values()
    texts = [source.text, *(text for cells in helpers for _, text in cells)]
    return tuple(source.language.program.libraries("\n".join(texts)))
