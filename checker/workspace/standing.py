"""Where a student is with each exercise, and which one is next. No exercise is loaded to find out."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from checker.languages.language import Language
from checker.packs.pack import Task
from checker.render.remaining import HAND_IN, to_do
from checker.workspace.folder import Workspace
from checker.workspace.progress import Entry, read_progress
from checker.workspace.work import fingerprint, is_worked_on, language_of, own_file


@dataclass(frozen=True)
class Standing:
    workspace: Workspace
    task: Task
    entry: Entry

    @cached_property
    def file(self) -> Path:
        """The file that was last checked, unless work has been saved in another since."""
        checked, own = self.workspace.root / self.entry.file, own_file(self.workspace, self.task)
        if checked == own or not checked.is_file():
            return own
        is_newer = own.exists() and own.stat().st_mtime > self.entry.checked_at
        return own if is_newer and is_worked_on(own) else checked

    @cached_property
    def language(self) -> Language:
        return language_of(self.workspace, self.file, self.entry.function)

    @cached_property
    def edited(self) -> bool:
        return bool(self.entry.file) and fingerprint(self.file, self.entry.function) != self.entry.fingerprint

    @property
    def choice(self) -> str:
        is_unseen = not self.entry.file and self.task.number in self.workspace.settings.choices
        return self.entry.choice or ("unanswered" if is_unseen else "")

    @property
    def explanation(self) -> str:
        is_unseen = not self.entry.file and self.task.number in self.workspace.settings.explanations
        return self.entry.explanation or ("unwritten" if is_unseen else "")

    @property
    def to_do(self) -> str:
        return (
            "check your changes" if self.edited else to_do(self.entry.status, self.choice, self.explanation)
        )

    def command(self, verb: str) -> str:
        return self.language.command(verb, self.task.number)


def standing_of(workspace: Workspace, task: Task) -> Standing:
    return Standing(workspace, task, read_progress(workspace).get(task.number, Entry()))


def standings(workspace: Workspace) -> list[Standing]:
    entries = read_progress(workspace)
    return [Standing(workspace, task, entries.get(task.number, Entry())) for task in workspace.tasks]


def up_next(all_standings: list[Standing], *, resume: bool = True) -> Standing | None:
    """The exercise that was last worked on, until it is done, and then the first that is not."""
    latest = max(all_standings, key=lambda standing: standing.entry.checked_at)
    begun = [latest] if resume and (latest.edited or latest.entry.status != "not_started") else []
    unfinished = [standing for standing in begun + all_standings if standing.to_do]
    return min(unfinished, key=lambda standing: standing.to_do == HAND_IN, default=None)
