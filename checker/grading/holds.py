"""Reasons to hold a mark for a person, where the checker's own might be an unfair zero. "" means none."""

import difflib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from checker.checking.written import written_in
from checker.grading.choosing import Files
from checker.grading.other_files import doubts_on, may_be_work, unjudged
from checker.languages import LANGUAGES
from checker.languages.documents import Source
from checker.lms.naming import original
from checker.packs.pack import number_in
from checker.report import Cause, Choice, Explanation, Report, code

CAUSES: dict[Cause, str] = {
    "missing_library": "It needs a library or module that is neither in the submission nor installed here.",
    "missing_file": "It needs a file that is not in the submission.",
    "refused": "Confinement stopped it from using a file, the network or another process.",
    "other_version": "It may be written for another version of its language, or of a library, than the one here.",
    "unreadable": "The file cannot be read.",
}


def reason_to_hold(report: Report, files: Files, source: Source, left_behind: Iterable[str]) -> str:
    def reasons() -> Iterator[str]:
        is_absent = report.status != "passed" and not files.attempts_in(source)
        if report.status == "not_started" or report.finding.cause == "no_function" or is_absent:
            yield work_elsewhere(files, source, left_behind)
        if report.status != "passed":
            yield _stopped_only_here(report, files, source)
            yield _never_ran(report, files, source)
            yield _another_version(files, source, left_behind)

    return next(filter(None, reasons()), "")


def doubts_on_words(report: Report, files: Files, source: Source) -> dict[str, str]:
    """By the part of the exercise. One holds the mark only while that part earns points."""

    def reasons(name: str, written: Choice | Explanation) -> Iterator[str]:
        yield written.unclear
        if written.status in ("unanswered", "unwritten"):
            yield from doubts_on(files, for_words=True)
            yield from _words_elsewhere(name, files, source)

    parts = [("choice", "ANSWER", report.choice), ("explanation", "EXPLANATION", report.explanation)]
    return {
        part: reason
        for part, name, written in parts
        if written and (reason := next(filter(None, reasons(name, written)), ""))
    }


def work_elsewhere(files: Files, judged: Source | None, left_behind: Iterable[str]) -> str:
    """Where the work may be, for an exercise that seems not to have been started."""

    def reasons() -> Iterator[str]:
        for name in left_behind:
            if may_be_work(name, files.task.number):
                yield f"{code(name)} came only with another attempt than the one that counts."
        yield from doubts_on(files)
        for source in files.sources:
            name, definitions = code(files.name(source.path)), files.definitions_in(source)
            if source is judged and files.attempts_in(source):
                yield f"{name} has an attempt at the function, which running the file does not leave in place."
            patterns = "|".join(
                language.definition_pattern(files.function) for language in LANGUAGES.values()
            )
            if len(re.findall(patterns, source.document.text)) > len(definitions):
                yield f"{name} has the function in text that is not run, such as a comment or another language."
            if not source.definitions and re.search(r"(?m)^\W*https?://\S+\s*$", source.document.text):
                yield f"{name} has a link, and no function."
            for one in source.definitions:
                if not one.is_starter and not one.is_alias and _may_be_meant(one.name, source, files):
                    yield f"{name} may have the function under the name {code(one.name)}."

    return next(reasons(), "")


def _may_be_meant(name: str, source: Source, files: Files) -> bool:
    """Any name will do in the file that is taken for this exercise's. Elsewhere it must be a misspelling."""
    is_near = difflib.get_close_matches(name.lower(), [files.function.lower()], cutoff=0.8)
    is_own_file = source in files.named or source in files.lone_file()
    return (
        bool(is_near or is_own_file) and name != files.function and name not in files.task.other_functions()
    )


def _words_elsewhere(name: str, files: Files, judged: Source) -> Iterator[str]:
    """Files of answers or prose alone, which no other exercise will claim."""
    for source in files.sources:
        is_free = not source.definitions and may_be_work(files.name(source.path), files.task.number)
        has_words = any(one.name == name and one.text for one in written_in(source))
        if source is not judged and is_free and (has_words or source.document.prose.strip()):
            yield f"{name} is not set, and may be in {code(files.name(source.path))}."


def _stopped_only_here(report: Report, files: Files, source: Source) -> str:
    """Why code that stopped here might have run at home."""
    finding, cells = report.finding, source.document.code
    if finding.cause == "missing_name":
        is_rewritten = any(source.cells.get(cell.name) != cell.text for cell in cells)
        if is_rewritten or any(cell.ran_as for cell in cells):
            return f"It misses a name that a magic or an earlier run of the notebook may have set. {finding.text}"
        if _is_supplied_elsewhere(finding.missing_name, files, source):
            return f"It misses a name that the scratch space or another file may supply. {finding.text}"
    return f"{CAUSES[finding.cause]} {finding.text}" if finding.cause in CAUSES else ""


def _is_supplied_elsewhere(name: str, files: Files, judged: Source) -> bool:
    """At home, the scratch space runs, and a console keeps what other files have defined."""
    helpers = {one.name for source in files.sources if source is not judged for one in source.definitions}
    indented = re.findall(r"(?m)^[ \t]+((?:import|from|library|require)\b.*)", judged.text)
    is_imported = any(
        line.startswith(("library", "require")) or name in line.replace(",", " ").split() for line in indented
    )
    in_header = re.search(rf"(?m)^{re.escape(name)}:", judged.document.text)  # A document's `params`.
    return name in helpers or is_imported or bool(in_header)


def _never_ran(report: Report, files: Files, source: Source) -> str:
    """Something other than the function itself kept it from being called."""
    attempts = files.attempts_in(source)
    if report.definition or not attempts:
        return ""
    if report.status == "timeout":
        return "A line outside the function never ends, so the function was not tried."
    lines = [source.lines.get(place.file, [])[place.line - 1 : place.line] for place in report.finding.places]
    if any("\xa0" in line for found in lines for line in found):
        return "It has no-break spaces, which mail or a web page may have put in."
    return "The function is indented, and was not run." if all(one.is_nested for one in attempts) else ""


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
    for name in [*map(files.name, unjudged(files)), *left_behind]:
        if number_in(Path(name)) == number and may_be_work(name, number):
            return f"{code(name)} is named after the exercise too, and was not judged."
    return ""
