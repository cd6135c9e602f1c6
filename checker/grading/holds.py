"""Reasons to hold a mark for a person, where the checker's own might be an unfair zero. "" means none."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from checker.grading.choosing import Files
from checker.languages import LANGUAGES
from checker.languages.documents import Source
from checker.lms.naming import original
from checker.packs.pack import number_in
from checker.report import Cause, Report, code

CAUSES: dict[Cause, str] = {
    "missing_library": "It needs a library or module that is neither in the submission nor installed here.",
    "missing_file": "It needs a file that is not in the submission.",
    "refused": "Confinement stopped it from using a file, the network or another process.",
    "other_version": "It may be written for a later version of its language than the one installed here.",
    "unreadable": "The file cannot be read.",
}
# Data, settings, and what a workspace or an editor writes by itself.
NOT_WORK = re.compile(
    r"(?i)(^|/)(feedback/.*\.(html|js)|data/.*|\w+_(files|cache)/.*|readme\.md|requirements\.txt)$"
    r"|\.(csv|tsv|toml|json|ya?ml|lock|pyc|rproj|rdata|rds|css|js)$"
)


def reason_to_hold(report: Report, files: Files, source: Source, left_behind: Iterable[str]) -> str:
    def reasons() -> Iterator[str]:
        if report.status == "not_started" or report.finding.cause == "no_function":
            yield work_elsewhere(files, source, left_behind)
        if report.status != "passed":
            yield _stopped_only_here(report, source)
            yield _another_version(files, source, left_behind)
        for written in filter(None, [report.choice, report.explanation]):
            yield written.unclear
            if written.status in ("unanswered", "unwritten"):
                yield from _documents(files)

    return next(filter(None, reasons()), "")


def work_elsewhere(files: Files, judged: Source | None, left_behind: Iterable[str]) -> str:
    """Where the work may be, for an exercise that seems not to have been started."""

    def reasons() -> Iterator[str]:
        for name in left_behind:
            if number_in(Path(name)) in (files.task.number, None) and not NOT_WORK.search(name):
                yield f"{code(name)} came only with another attempt than the one that counts."
        yield from _documents(files)
        for source in files.sources:
            name, definitions = code(files.name(source.path)), files.definitions_in(source)
            if source is judged and files.attempts_in(source):
                yield f"{name} has an attempt at the function, which running the file does not leave in place."
            patterns = "|".join(
                language.definition_pattern(files.function) for language in LANGUAGES.values()
            )
            if len(re.findall(patterns, source.document.text)) > len(definitions):
                yield f"{name} has the function in a comment, a cell or a chunk that is not run."

    return next(reasons(), "")


def _documents(files: Files) -> Iterator[str]:
    """Files that cannot be judged, and may be about this exercise."""
    for path in [*files.unreadable, *files.others]:
        if number_in(path) in (files.task.number, None) and not NOT_WORK.search(name := files.name(path)):
            yield (
                files.unreadable.get(path)
                or f"{code(name)} may hold the work, and is not code that can be run."
            )


def _stopped_only_here(report: Report, source: Source) -> str:
    """Why code that stopped here might have run at home."""
    finding, cells = report.finding, source.document.code
    if finding.cause == "missing_name":
        is_rewritten = any(source.cells.get(cell.name) != cell.text for cell in cells)
        if is_rewritten or any(cell.ran_as for cell in cells):
            return f"It misses a name that a magic or an earlier run of the notebook may have set. {finding.text}"
    return f"{CAUSES[finding.cause]} {finding.text}" if finding.cause in CAUSES else ""


def _another_version(files: Files, judged: Source, left_behind: Iterable[str]) -> str:
    """Another attempt at the function, which may be the one that was meant."""
    own, number = files.attempts_in(judged), files.task.number
    ran_as = {cell.name: cell.ran_as or 0 for cell in judged.document.code}
    runs = [(ran_as[place.file], one.code) for one in own if (place := judged.place_of(one.line))]
    if runs and max(reversed(runs), key=lambda run: run[0])[1] != runs[-1][1]:
        return "The notebook defines the function more than once, and the lowest is not the one that was run last."
    for source in files.sources:
        is_earlier = original(source.path.stem)[0] == original(judged.path.stem)[0] and (
            source.path.suffix == judged.path.suffix and source.path.stem != judged.path.stem
        )
        if is_earlier or number_in(source.path) not in (number, None) or any(one.is_alias for one in own):
            continue
        if {one.code for one in files.attempts_in(source) if not one.is_alias} - {one.code for one in own}:
            return f"{code(files.name(source.path))} holds another attempt than the one that was judged."
    named = [path for path in [*files.unreadable, *files.others] if number_in(path) == number]
    for name in [*map(files.name, named), *(name for name in left_behind if number_in(Path(name)) == number)]:
        if not NOT_WORK.search(name):
            return f"{code(name)} is named after the exercise too, and was not judged."
    return ""
