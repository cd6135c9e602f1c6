"""Which file holds a student's work on an exercise, in which language, and whether it has changed."""

import itertools
from pathlib import Path

from checker.errors import InputError
from checker.languages import LANGUAGES, read_source
from checker.languages.documents import SUFFIXES, Source, UnreadableSource
from checker.languages.language import Language
from checker.packs.pack import Task
from checker.storage import checksum
from checker.workspace.folder import Workspace


def files_of(workspace: Workspace, task: Task, language: Language | None = None) -> list[Path]:
    """The exercise's files, the one to check first: any with work in it before starters, then the last saved."""
    files = [file for file in workspace.files(task) if language in (None, language_of(workspace, file))]
    if len(files) < 2:
        return files
    return sorted(files, key=lambda file: (is_worked_on(file), file.stat().st_mtime_ns), reverse=True)


def own_file(workspace: Workspace, task: Task, language: Language | None = None) -> Path:
    """The file to check or, if there is none, where its starter goes."""
    return next(itertools.chain(files_of(workspace, task, language), [workspace.file(task, language)]))


def is_worked_on(file: Path) -> bool:
    if not (source := readable(file)):
        return True
    latest = {definition.name: definition for definition in source.definitions}
    return bool(source.text.strip()) and not any(definition.is_starter for definition in latest.values())


def language_of(workspace: Workspace, file: Path, function: str = "") -> Language:
    """A document is in the language of its code. One with none is in the language whose starters are like it."""
    suffix = file.suffix.lower()
    if name := SUFFIXES.get(suffix):
        return LANGUAGES[name]
    if (source := readable(file, function)) and source.text.strip():
        return source.language
    alike = (language for language in LANGUAGES.values() if language.notebook_suffix == suffix)
    return next(alike, workspace.language)


def fingerprint(file: Path, function: str) -> str:
    """Changes when the work does. A document's prose, outputs and scratch cells are not part of the work."""
    if SUFFIXES.get(file.suffix.lower()) == "" and (source := readable(file, function)):
        return checksum(source.language.work_in(source, function).encode(errors="replace"))[:16]
    try:
        return checksum(file.read_bytes())[:16]
    except OSError:
        return ""


def readable(file: Path, function: str = "") -> Source | None:
    try:
        return read_source(file, function)
    except (UnreadableSource, InputError, OSError):
        return None
