"""The runnable parts of an exercise's `.R` file: its R-only mistakes, and the samples that the audit tries."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from checker.languages.language import OwnMistake, Sample
from checker.languages.r import listings
from checker.languages.r.content import content_of
from checker.packs.pack import Task

if TYPE_CHECKING:
    from checker.authoring import Exercise

PYTHON = re.compile(
    r"Python|NumPy|pandas|statsmodels|scikit|DataFrame|\bSeries\b|\bdict\b|\b(np|pd|smf?|rng)\.\w|\.i?loc\b|\w\*\*2"
    r"|\b(len|range)\(|`(None|True|False)`|\]\.\w+\(|\.(fit|predict|copy|items|params)\b|data\[[^][,]*[=!<]=?[^][,]*\]"
)


def own_mistakes(task: Task) -> list[OwnMistake]:
    content = content_of(task)
    ids = dict.fromkeys(section.id for section in content.all("Mistake") if section.code)
    return [
        OwnMistake(
            content.misconception(id),
            [section.code for section in content.all("Mistake") if section.id == id and section.code],
            next((section.code for section in content.all("Sign") if section.id == id), ""),
        )
        for id in ids
    ]


def dispatcher(name: str, codes: Sequence[str]) -> str:
    """Each piece of code ends by defining its function, and keeps its helpers to itself."""
    versions = ",\n".join(f"local({{\n{code}\n}})" for code in codes)
    return f"versions <- list(\n{versions}\n)\n{name} <- function(version, ...) versions[[version]](...)\n"


def samples(task: Task, exercise: "Exercise") -> Iterator[Sample]:
    """There are none if the author wrote no R, so that their audit needs no R either."""
    content = content_of(task)
    if not task.path.with_suffix(".R").is_file():
        return
    yield Sample("the starter", ".R", listings.starter_script(task, exercise), "not_started", [])
    yield Sample("the starter", ".qmd", listings.starter_document(task, exercise), "not_started", [])
    for section in (*content.all("Solution"), *content.all("Also right")):
        yield Sample(f"the right answer at {section.place}", ".R", section.code, "passed", [])
    for section in content.all("Mistake"):
        if section.code:
            yield Sample(f"the mistake at {section.place}", ".R", section.code, "failed", [section.id])


def faults_in_text(task: Task, exercise: "Exercise") -> Iterator[str]:
    content, file = content_of(task), task.path.with_suffix(".R")
    if not file.is_file():
        return
    for kind in ("Task", "Solution"):
        if not content.all(kind):
            yield f"{file.name} has no section `# {kind} ----`."
    for own in own_mistakes(task):
        if len(own.misconception.paragraphs) < 3:
            yield f"In {file.name}, the mistake {own.misconception.id} needs a headline, an explanation and advice."
    texts = {"the task": listings.prompt(task), "a hint": "\n".join(listings.hints(task))}
    for misconception in (mistake.misconception for mistake in exercise.mistakes):
        shown = misconception.paragraphs[: -1 if content.prose("Advice", misconception.id) else None]
        texts[f"the mistake {misconception.id}"] = "\n".join(shown)
    for what, text in texts.items():
        if found := PYTHON.search(text):
            yield f"An R student would read Python ({found[0]!r}) in {what}. Give it a section in {file.name}."
