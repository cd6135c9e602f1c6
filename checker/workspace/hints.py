"""`check hint`: the next thing to tell a student who asks."""

from checker.languages.language import Language
from checker.packs.pack import Task
from checker.workspace.folder import Workspace
from checker.workspace.live_pages import signal_pages
from checker.workspace.progress import unless_unwritable, updating
from checker.workspace.standing import standing_of


def next_hint(workspace: Workspace, task: Task, language: Language) -> str:
    """In Markdown: the advice for a new mistake, or the hints so far and one more, or last of all a repair."""
    hints, is_edited = language.hints(task), standing_of(workspace, task).edited
    with updating(workspace, task) as entry:
        advice, entry.advice, has_had_all = entry.advice, "", entry.hints >= len(hints)
        if not advice and not has_had_all:
            entry.hints += 1
    with unless_unwritable("The feedback page"):
        signal_pages(workspace)

    repair = "" if is_edited else entry.repair  # It speaks of lines that may have changed.
    if advice:
        parts = [f"**About your last check: {entry.headline}.**", advice]
    elif has_had_all and repair:
        parts, repair = ["**The last hint, about your own code.**", repair], ""
    else:
        parts = [f"**Hint {at} of {len(hints)}.** {hint}" for at, hint in enumerate(hints[: entry.hints], 1)]
    if entry.hints < len(hints):
        ending = "Ask again for another hint."
    elif repair:
        ending = "Ask again for one last hint, which shows a change that mends your code."
    else:
        ending = f"There are no more hints. `{language.command('solution', task.number)}` shows a solution."
    return "\n\n".join([*parts, ending])
