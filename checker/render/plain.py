"""Prose in the terminal without loading rich, for the commands that should answer at once."""

import os
import re
import shutil
import textwrap

import click

from checker.packs.pack import Task

LIST_MARK = r" *(?:[-*]|\d+\.) +"


def width() -> int:
    return max(20, min(shutil.get_terminal_size().columns, 100))


def printable(text: str) -> str:
    """Without control characters, with which a student's text could redraw the screen."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text)


def styled(text: str, colour: str | None = None, *, bold: bool = False) -> str:
    """click leaves the styles out when the output is not a terminal."""
    return text if not text or os.environ.get("NO_COLOR") else click.style(text, fg=colour, bold=bold or None)


def say(markdown: str) -> None:
    """Fit paragraphs and lists to the window. Code and tables stay as they are."""
    blocks = re.findall(r"(?ms)^```.*?^```|[^\n].*?(?=\n\n|\n```|\Z)", printable(markdown))
    click.echo("\n\n".join(map(_fitted, blocks)))


def show_task(task: Task) -> None:
    say(f"**Exercise {task.number}: {task.title}**\n\n{task.prompt}")
    asked = ["`ANSWER`"] * task.has_choice + ["`EXPLANATION`"] * task.has_explanation
    if asked:
        click.echo()
        say(f"Below the function, your file also has a question for {' and one for '.join(asked)}.")


def _fitted(block: str) -> str:
    if block.startswith(("```", "    ", "|")):
        return re.sub(r"\A```.*\n|\n```\Z", "", block)
    lines = []
    for item in re.split(rf"\n(?={LIST_MARK})", block):
        mark = found[0] if (found := re.match(LIST_MARK, item)) else ""
        words = " ".join(item.removeprefix(mark).split())
        # A short piece of code is kept on one line, so that it can be copied.
        words = re.sub(r"`[^`]*`", lambda code: _unbroken(code[0]), words)
        lines += textwrap.wrap(
            mark + words, width(), subsequent_indent=" " * len(mark), break_on_hyphens=False
        )
    text = "\n".join(lines).replace("\0", " ")
    return re.sub(
        r"(?s)`[^`]*`|\*\*(.+?)\*\*", lambda bold: styled(bold[1], bold=True) if bold[1] else bold[0], text
    )


def _unbroken(code: str) -> str:
    return code.replace(" ", "\0") if len(code) < width() - 8 else code
