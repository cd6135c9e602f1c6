"""What a workspace's pages show, apart from reports. Texts are Markdown."""

from dataclasses import dataclass
from typing import NamedTuple


class Link(NamedTuple):
    words: str
    page: str


class Badge(NamedTuple):
    words: str
    tone: str = ""


@dataclass(frozen=True)
class TaskView:
    number: int
    title: str
    file: str
    prompt: str
    hints: list[str]
    hints_used: int
    saw_solution_first: bool
    check_command: str
    hint_command: str
    links: list[Link]
    begun_at: float  # Ticks on the rubric are kept under this, and so are lost on starting again.


@dataclass(frozen=True)
class ProgressRow:
    number: int
    link: Link
    remark: str
    badges: list[Badge]  # For the function, the choice and the explanation.
    is_done: bool
    hints_used: int
