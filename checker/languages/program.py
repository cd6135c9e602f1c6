"""What the runner must know of a language in order to start its worker and speak to it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any


class Program(ABC):
    debian_packages: Sequence[str] = ()  # What a container needs for it, besides Python and its libraries.

    @abstractmethod
    def libraries(self, text: str) -> list[str]:
        """What to load for this code before the clock starts, the most widely shared first.

        An entry may name several libraries, with spaces between them.
        """

    @abstractmethod
    def command(self, libraries: Sequence[str]) -> list[str]:
        """Starts one worker, which loads the libraries and then talks on standard input and output."""

    @abstractmethod
    def container_command(self, libraries: Sequence[str], root: PurePosixPath) -> list[str]:
        """As `command`, in a Linux container that has our packages in `root`."""

    def is_installed(self) -> bool:
        return True

    def template_command(self) -> list[str] | None:
        """Starts a process that forks workers on Linux, if the language has one."""
        return None

    @abstractmethod
    def settings(self) -> dict[str, str]:
        """Environment variables that every worker gets."""

    def private_settings(self) -> dict[str, str]:
        """Variables for a confined worker, which must find its libraries without the user's own settings."""
        return {}

    def installation(self) -> list[Path]:
        """The folders of the language and its libraries, besides those that the checker itself runs from."""
        return []

    def settings_files(self) -> list[Path]:
        """The user's own files that the language reads as it starts."""
        return []

    @abstractmethod
    def request(self, message: Mapping[str, Any]) -> bytes:
        """One line that says this to the worker."""

    @abstractmethod
    def arguments(self, named: Mapping[str, object]) -> Any:
        """A function's arguments, in order, as they go into a request."""
