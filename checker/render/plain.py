"""Markdown as text in the terminal."""

import os
import re
import shutil
import textwrap

import click

CODE = r"`[^`]*`"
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
    click.echo(fitted(markdown, width()))


def fitted(markdown: str, columns: int) -> str:
    """Wrap paragraphs and lists. Code and tables stay as they are."""
    blocks = re.findall(r"(?ms)^```.*?^```|[^\n].*?(?=\n\n|\n```|\Z)", printable(markdown))
    return "\n\n".join(_fitted_block(block, columns) for block in blocks)


def _fitted_block(block: str, columns: int) -> str:
    if block.startswith("```"):
        return textwrap.indent(re.sub(r"\A```.*\n|\n```\Z", "", block), "    ")
    if block.startswith(("    ", "|")):
        return block

    def unbroken(code: re.Match[str]) -> str:
        """A short piece of code is kept on one line, so that it can be copied."""
        return code[0].replace(" ", "\0") if len(code[0]) < columns - 8 else code[0]

    lines = []
    for item in re.split(rf"\n(?={LIST_MARK})", block):
        mark = found[0] if (found := re.match(LIST_MARK, item)) else ""
        words = re.sub(CODE, unbroken, " ".join(item.removeprefix(mark).split()))
        lines += textwrap.wrap(
            mark + words, columns, subsequent_indent=" " * len(mark), break_on_hyphens=False
        )
    text = "\n".join(lines).replace("\0", " ")
    return re.sub(
        rf"{CODE}|\*\*((?:{CODE}|[^`])+?)\*\*", lambda bold: styled(bold[1], bold=True) or bold[0], text
    )
