"""Which of the files that are not judged may hold a student's work."""

import re
from collections.abc import Iterator
from pathlib import Path

from checker.grading.choosing import Files
from checker.lms.naming import original
from checker.packs.pack import EXERCISE_NAME
from checker.report import code

# Data, settings, plots, and what a workspace or an editor writes by itself.
NOT_WORK = re.compile(
    r"(^|/)(feedback/.*\.(html|js)|data/.*(?<!\.pdf)(?<!\.docx)|\w+_(files|cache)/.*)$"
    r"|(^|/)(readme\.md|requirements\.txt|desktop\.ini|thumbs\.db)$"
    r"|(?<![a-z])r?(plot|fig|figure|graph|chart)s?(?![a-z])[^/]*\.(png|svg|jpe?g)$|(^|/)rplots?\d*\.pdf$"
    r"|\.(csv|tsv|toml|json|ya?ml|lock|pyc|rproj|rds|css|js|log|aux)$|~$",
    re.IGNORECASE,
)
NAMED_AS_WORK = re.compile(r"(^|/)[^/]*(answer|explanation)[^/]*$", re.IGNORECASE)
# What knitting or exporting makes. From a script it makes only a page.
PAGES = (".html", ".htm")
RENDERED = (*PAGES, ".pdf", ".tex", ".md", ".docx")
TYPED_IN = (".docx", ".md")  # A student may go on to write in these.


def may_be_work(name: str, number: int) -> bool:
    """By its name alone. One such as "exercise_10_and_11" or "ex1-9" is about all those exercises."""
    stem = original(Path(name).stem, reuploads=False)[0]
    if named := EXERCISE_NAME.search(stem):
        numbers = [int(digits) for digits in re.findall(r"(?<!\d)\d\d?\d?(?!\d)", stem[named.start() :])]
        if number not in numbers and not numbers[0] <= number <= numbers[-1] < 100:
            return False
    return bool(NAMED_AS_WORK.search(name) or not NOT_WORK.search(name))


def unjudged(files: Files, *, for_words: bool = False) -> Iterator[Path]:
    """Files that cannot be judged, and may hold the function or, `for_words`, the written answers."""
    for path in [*files.unreadable, *files.others]:
        is_copy = _is_rendered(path, files) and not (for_words and path.suffix.lower() in TYPED_IN)
        if may_be_work(files.name(path), files.task.number) and not is_copy:
            yield path


def doubts_on(files: Files, *, for_words: bool = False) -> Iterator[str]:
    for path in unjudged(files, for_words=for_words):
        yield (
            files.unreadable.get(path)
            or f"{code(files.name(path))} may hold the work, and is not code that can be run."
        )


def _is_rendered(path: Path, files: Files) -> bool:
    """Whether it was made from a file of the same name, in which the function has been worked on."""
    stem = re.sub(r"\.(nb|knit)$", "", path.stem).casefold()
    return any(
        source.path.stem.casefold() == stem
        and path.suffix.lower() in (PAGES if source.document.is_script else RENDERED)
        and files.attempts_in(source)
        for source in files.sources
    )
