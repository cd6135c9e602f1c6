"""Which of a student's files answers an exercise. Source is read to choose a file, never to judge it."""

from pathlib import Path

from checker.languages import CODE_SUFFIXES, read_source
from checker.languages.documents import Source, UnreadableSource
from checker.languages.language import Definition
from checker.lms.naming import original
from checker.packs.pack import Task, number_in


class AmbiguousFilesError(Exception):
    """Several files hold different answers, so a person must choose."""


class Files:
    """What one student sent, as one exercise sees it."""

    def __init__(self, folder: Path, task: Task, function: str) -> None:
        self.folder, self.task, self.function = folder.absolute(), task, function
        self.sources: list[Source] = []
        self.unreadable: dict[Path, str] = {}
        self.others: list[Path] = []
        for path in sorted(filter(Path.is_file, self.folder.rglob("*"))):
            if path.suffix.lower() not in CODE_SUFFIXES:
                self.others.append(path)
                continue
            try:
                self.sources.append(read_source(path, function))
            except UnreadableSource as error:
                self.unreadable[path] = str(error)
        self.named = [source for source in self.sources if number_in(source.path) == task.number]

    def chosen(self) -> Source | None:
        """The file to judge, or None if no file is meant for this exercise. May raise AmbiguousFilesError."""
        others = [source for source in self.sources if source not in self.named]
        for sources in (self.named, others):
            if worked_on := list(filter(self.attempts_in, sources)):
                return self._one_of(worked_on)
        # No answer was found, so choose the file whose feedback will say most about why.
        misnamed = [
            source for source in self.named if source.text.strip() and not self.definitions_in(source)
        ]
        fallback = misnamed or self.named or list(filter(self.definitions_in, others)) or self.lone_file()
        return fallback[0] if fallback else None

    def named_beside(self, source: Source) -> list[Source]:
        return [other for other in self.named if other is not source]

    def definitions_in(self, source: Source) -> list[Definition]:
        """An exercise's own file may take its answer from a helper."""
        found = source.definitions if self.function in source.text else []
        return [
            one for one in found if one.name == self.function and (source in self.named or not one.is_alias)
        ]

    def attempts_in(self, source: Source) -> list[Definition]:
        return [one for one in self.definitions_in(source) if not one.is_starter]

    def name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def lone_file(self) -> list[Source]:
        if len(self.sources) != 1 or number_in(self.sources[0].path) is not None:
            return []
        names = {one.name for one in self.sources[0].definitions}
        return [] if names & self.task.other_functions() else self.sources

    def _one_of(self, sources: list[Source]) -> Source:
        """Prefer the workspace's name, then the outermost folder, then the highest-numbered copy."""

        def rank(source: Source) -> tuple[bool, int]:
            return original(source.path.stem)[0].lower() != self.task.stem, len(source.path.parts)

        best = min(map(rank, sources))
        latest = {
            (source.path.parent, original(source.path.stem)[0], source.path.suffix): source
            for source in sorted(sources, key=lambda source: original(source.path.stem)[1])
            if rank(source) == best
        }
        rivals = sorted(latest.values(), key=lambda source: (not source.document.is_script, source.path))
        if len({tuple(one.code for one in source.definitions if not one.is_alias) for source in rivals}) > 1:
            names = " and ".join(self.name(source.path) for source in rivals[:5])
            raise AmbiguousFilesError(f"{names} hold different answers. Remove all but one, and grade again.")
        return rivals[0]
