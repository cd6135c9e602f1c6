"""What a student sent, as a person reads it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from checker.grading.lines import Line
from checker.grading.records import Attempt, Records
from checker.languages import CODE_SUFFIXES, LANGUAGES
from checker.languages.documents import UnreadableSource, read_document
from checker.packs.pack import number_in

MOST_FILES, LONGEST = 30, 50_000
SAFE_TO_OPEN = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".heic", ".txt", ".docx", ".odt")


@dataclass(frozen=True)
class SentFile:
    """`code` is None for a file that is no readable code. `link` leads to it from the results folder."""

    name: str
    code: str | None
    prose: str
    link: str


def sent_files(attempt: Attempt | None, records: Records, number: int | None = None) -> list[SentFile]:
    """With a `number`, leave out the files that are named after other exercises."""
    if not attempt:
        return []
    names = [
        name
        for name in attempt.files
        if PurePosixPath(name).name not in _handed_out()
        and (not number or number_in(records.work(attempt) / name) in (number, None))
    ]
    names.sort(key=lambda name: (_suffix(name) not in CODE_SUFFIXES, _suffix(name) not in SAFE_TO_OPEN))
    return [_read(attempt, name, records) for name in names[:MOST_FILES]]


def judged_code(line: Line, records: Records) -> str:
    files = line.attempt.files if line.attempt else ()
    names = [name for name in files if PurePosixPath(name).name == line.report["file"]]
    return (_read(line.attempt, min(names, key=len), records).code or "") if line.attempt and names else ""


@cache
def _handed_out() -> set[str]:
    """What a workspace holds so that it runs, which is nobody's work."""
    return {name for language in LANGUAGES.values() for name in language.workspace_files(Path())}


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _read(attempt: Attempt, name: str, records: Records) -> SentFile:
    path = records.work(attempt) / name
    link = path.relative_to(records.results).as_posix() if _suffix(name) in SAFE_TO_OPEN else ""
    try:
        if _suffix(name) in CODE_SUFFIXES and path.is_file():
            document = read_document(path)
            code = "\n\n".join(cell.text.strip("\n") for cell in document.code)
            return SentFile(name, code[:LONGEST], document.prose.strip()[:LONGEST], link)
    except UnreadableSource:
        pass
    return SentFile(name, None, "", link)
