"""Progress in words and as a table in the terminal."""

import textwrap
from collections.abc import Callable
from pathlib import Path

import click

from checker.languages.language import as_typed
from checker.render.plain import printable, say, styled, width
from checker.render.remaining import HAND_IN
from checker.render.views import Badge
from checker.report import code
from checker.workspace.folder import Workspace, from_here
from checker.workspace.standing import Standing, standings, up_next

TO_DO = Badge("to do")
BADGES = {
    "passed": Badge("passed", "good"),
    "failed": Badge("not yet", "bad"),
    "error": Badge("error", "bad"),
    "timeout": Badge("too slow", "bad"),
    "checker_fault": Badge("unjudged"),
    "right": Badge("right", "good"),
    "wrong": Badge("not yet", "bad"),
    "recorded": Badge("chosen", "good"),
    "written": Badge("written", "good"),
}
COLOURS = {"good": "green", "bad": "red"}
COLUMNS = {"Function": 8, "Choice": 7, "Explanation": 11}


def badges(standing: Standing) -> list[Badge]:
    """For the function, the choice and the explanation."""
    states = [standing.entry.status, standing.choice, standing.explanation]
    return [BADGES.get(state, TO_DO) if state else Badge("") for state in states]


def next_step(
    standing: Standing | None, name: Callable[[Path], str] = from_here, *, watching: bool = False
) -> str:
    if not standing:
        return "**Every exercise is done.**"
    if standing.to_do == HAND_IN:
        return "**Hand your work in.** What is left can be judged only by your instructor."
    number, file, command = standing.task.number, standing.file, standing.command("exercise")
    if not file.exists():
        return f"**Next: exercise {number}.** {code(command)} gives you its starter file."
    if watching:
        return f"**Next: exercise {number}.** Open {code(name(file))}, {standing.to_do}, and save it."
    if file not in standing.workspace.files(standing.task):
        command = standing.language.command("exercise", number, name(file))
    elif file.suffix == standing.language.notebook_suffix and not standing.edited:
        command = f"check({number})"
    if standing.edited:
        why = "The saved file is not what was last checked."
        return f"**Next: exercise {number}.** {why} Save it, and run {code(command)}."
    return f"**Next: exercise {number}.** Open {code(name(file))}, {standing.to_do}, and run {code(command)}."


def show_progress(workspace: Workspace) -> None:
    rows = standings(workspace)
    passed = sum(row.entry.status == "passed" for row in rows)
    owner = f" by {code(workspace.student)}" if workspace.student else ""
    say(
        f"**{sum(not row.to_do for row in rows)} of {len(rows)} exercises done{owner}.** Functions passed: {passed}. "
        "The list is in the suggested order."
    )
    say("An exercise is done when its function has passed and its questions are answered.")
    click.echo()
    _show_table(rows)
    if any(row.edited for row in rows):
        say("`*` means that the saved file is not what was last checked.")
    click.echo()
    if workspace.is_set_up or any(row.file.exists() for row in rows):
        say(next_step(up_next(rows)))
    else:
        say(no_workspace(workspace))


def _show_table(rows: list[Standing]) -> None:
    room = width() - 5 - sum(size + 2 for size in COLUMNS.values())
    room = min(room, max(len(row.task.title) for row in rows))
    narrow = room < min(24, max(len(row.task.title) for row in rows))
    if not narrow:
        headings = "  ".join(name.ljust(size) for name, size in COLUMNS.items())
        click.echo(styled(f"     {'Exercise':{room}}  {headings}", bold=True))
    for row in rows:
        number, title = f"{row.task.number:3}{'*' if row.edited else ' '} ", printable(row.task.title)
        if narrow:
            line = f"{number}{title} [{row.to_do or 'done'}]" if row.entry.file else f"{number}{title}"
            click.echo(textwrap.fill(line, width(), subsequent_indent=" " * 5))
        else:
            cells = [
                styled(badge.words, COLOURS.get(badge.tone)) + " " * (size - len(badge.words))
                for badge, size in zip(badges(row), COLUMNS.values(), strict=True)
            ]
            title = textwrap.shorten(title, room, placeholder="...")
            click.echo("  ".join([f"{number}{title:{room}}", *cells]).rstrip())


def no_workspace(workspace: Workspace) -> str:
    if below := workspace.nested():
        return f"This folder is not a workspace, but there is one inside it. Go there with `cd {as_typed(below.name)}`."
    return "This folder is not a workspace. `check init my-work` makes one, and `cd my-work` goes there."
