"""Where a worker runs. Each kind of sandbox has a module."""

from abc import ABC, abstractmethod
from typing import ClassVar

from checker.languages.program import Program
from checker.runner.starting import Supplier

OWN_PACKAGES = ["checker", "exercises", "simulations", "templates"]
OPEN_TO_STUDENTS = ["simulations.datasets", "simulations.stream", "simulations.errors"]


class Sandbox(ABC):
    """A plain value, so that it can be handed to each process that grades."""

    confines: ClassVar[bool] = True

    def unavailable_reason(self) -> str | None:
        """Why this machine cannot provide it, or None."""
        return None

    @abstractmethod
    def supplier(self, program: Program, *, reused: bool) -> Supplier:
        """`reused` says that more than one worker will be wanted."""
