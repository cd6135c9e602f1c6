"""The R side of an exercise: the `.R` file beside its module, in RStudio's sections.

Prose is in `#'` comments. A pack may keep the advice and mistakes that its exercises share in one file.
"""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from checker.errors import InputError
from checker.packs.pack import Task

if TYPE_CHECKING:
    from checker.authoring import Misconception

SHARED = Path("kit", "misconceptions.R")
HEADING = re.compile(r"(?m)^# ([A-Z][\w ]*?)(?:: *([\w-]+))? *-{4,}[ \t]*$")
PUBLIC = ("Task", "Starter", "Hint", "Outline")
KINDS = (*PUBLIC, "Solution", "Advice", "Mistake", "Sign", "Also right")
PROSE_MARK = "#' "
PROSE = re.compile(r"(?m)^#' ?(.*)\n?")


@dataclass(frozen=True)
class Section:
    kind: str
    id: str
    prose: str
    code: str
    place: str  # For its author.


@dataclass(frozen=True)
class Content:
    sections: list[Section]  # The exercise's own come before the shared ones.

    def all(self, kind: str) -> list[Section]:
        return [section for section in self.sections if section.kind == kind]

    def prose(self, kind: str, id: str = "") -> str:
        return next((section.prose for section in self.all(kind) if section.id == id and section.prose), "")

    def code(self, kind: str) -> str:
        return next((section.code for section in self.all(kind) if section.code), "")

    def without_answers(self) -> str:
        """A file with only what a student may read. It is written afresh, so that nothing else comes along."""
        return "".join(
            f"# {section.kind} ----\n{textwrap.indent(section.prose, PROSE_MARK, lambda line: True)}\n"
            f"{section.code if section.kind == 'Starter' else ''}\n"
            for section in self.sections
            if section.kind in PUBLIC
        )

    def misconception(self, id: str) -> "Misconception":
        from checker.authoring import Misconception

        return Misconception(id, self.prose("Mistake", id) or id)


def content_of(task: Task) -> Content:
    """It is empty if the exercise's author wrote no R."""
    return Content([*_sections(task.path.with_suffix(".R")), *_sections(task.path.parent / SHARED)])


def _sections(path: Path) -> list[Section]:
    if not path.is_file():
        return []
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    headings = list(HEADING.finditer(text))
    sections = []
    for heading, end in zip(headings, [*(other.start() for other in headings[1:]), len(text)], strict=False):
        line = text.count("\n", 0, heading.start()) + 1
        if heading[1] not in KINDS:
            raise InputError(
                f"{path}, line {line}: a section is one of {', '.join(KINDS)}, not {heading[1]}."
            )
        body = text[heading.end() : end]
        prose, code = "\n".join(PROSE.findall(body)).strip(), PROSE.sub("", body).strip()
        sections.append(Section(heading[1], heading[2] or "", prose, code, f"{path.name}, line {line}"))
    return sections
