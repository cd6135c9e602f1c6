"""A Report in the terminal."""

import math
import sys
from collections.abc import Iterator
from enum import IntEnum
from typing import TYPE_CHECKING

import click

from checker.render.plain import fitted, printable, styled, width
from checker.render.remaining import done_or_not
from checker.report import Finding, Place, Report

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

OUTPUT_LINES = 8
TO_LOAD = "To load it, put this line in your scratch space:"
COLOURS = {"passed": "green", "not_started": "yellow", "checker_fault": "yellow"}


class Need(IntEnum):
    """The order in which the parts of a report get room on a small screen."""

    HEADLINE, EVIDENCE, ADVICE, SECOND_ADVICE, REASON, EXTRA = range(6)


def status(report: Report) -> str:
    return styled(report.status_words, COLOURS.get(report.status, "red"), bold=True)


def verdict(report: Report) -> str:
    title = styled(printable(f"Exercise {report.exercise}: {report.title}"), bold=True)
    return f"{title}\n{status(report)} ({printable(report.file)})"


def details(report: Report, columns: int | None = None, rows: int | None = None) -> list[str]:
    """All that follows the verdict, in blocks. To fit them in `rows`, those that matter least are left out."""
    columns = columns or width()
    blocks = [block for block in _blocks(report, columns) if block[1]]
    if rows is not None:
        for block in sorted(blocks, key=lambda block: block[0]):
            if (needed := height(block[1], columns) + 1) <= rows:
                rows -= needed
            else:
                blocks.remove(block)
    return [text for _, text in blocks]


def height(text: str, columns: int) -> int:
    return sum(max(1, math.ceil(len(line) / columns)) for line in click.unstyle(text).split("\n"))


def as_text(report: Report) -> str:
    """For pytest and notebooks, which do their own printing."""
    page = [f"Feedback page: {report.page}"] if report.page else []
    return click.unstyle("\n\n".join([verdict(report), *details(report, 100), *page]))


def _blocks(report: Report, columns: int) -> Iterator[tuple[Need, str]]:
    yield from _finding(report.finding, columns)
    if second := report.second:
        # Its own line is worth room. Its general words must not crowd out the advice on the first.
        kept = Need.EVIDENCE if second.places else Need.HEADLINE
        for need, text in _finding(second, columns, "There is a second mistake. "):
            yield need if need <= kept else max(need, Need.SECOND_ADVICE), text
    if report.status != "not_started":
        yield Need.EXTRA, "\n".join(_item(check.passed, check.name, columns) for check in report.checks)
    if (case := report.case) and case.load:
        # The finding may be about a larger case, and then this one's numbers are news.
        problem = "" if case.problem[1:] in report.finding.text else case.problem
        sentences = [f'The smallest case that fails is "{case.name}".', problem, TO_LOAD]
        # The line is never wrapped, so that it can be copied.
        yield Need.EXTRA, f"{fitted(' '.join(filter(None, sentences)), columns)}\n{case.load}"
    yield Need.REASON, "\n".join(fitted(f"Note: {note}", columns) for note in report.notes)
    if report.output:
        lines = [f"  | {line}"[:columns] for line in printable(report.output).splitlines()[:OUTPUT_LINES]]
        yield Need.EXTRA, "\n".join(["The start of what your code printed:", *lines])
    yield Need.ADVICE if report.status == "passed" else Need.EXTRA, "\n".join(_written(report, columns))
    yield Need.HEADLINE, fitted(done_or_not(report), columns)


def _finding(finding: Finding, columns: int, opening: str = "") -> Iterator[tuple[Need, str]]:
    """The student's own line comes straight after the first paragraph, which speaks of it."""
    first, _, rest = finding.text.partition("\n\n")
    yield Need.HEADLINE, fitted(f"{opening}**{finding.headline}.**", columns)
    yield Need.EVIDENCE, fitted(first, columns)
    yield Need.EVIDENCE, "\n".join(map(_place, finding.places))
    yield Need.REASON, fitted(rest, columns)
    yield Need.ADVICE, fitted(finding.advice, columns)


def _place(place: Place) -> str:
    where = printable(f"  {place}")
    return f"{where}:\n    {styled(printable(place.code), bold=True)}" if place.code else where


def _written(report: Report, columns: int) -> Iterator[str]:
    if choice := report.choice:
        text = f"**ANSWER**{f' ({choice.letter})' if choice.letter else ''}: {choice.reply}"
        if report.status == "passed" and choice.status == "unanswered":
            options = "\n".join(f"- ({letter}) {option}" for letter, option in choice.options.items())
            text += f"\n\n{choice.question}\n\n{options}"
        yield _item({"right": True, "wrong": False}.get(choice.status), text, columns)
    if explanation := report.explanation:
        state = "written." if explanation.status == "written" else "not written yet."
        if explanation.text and explanation.status != "written":
            state = "that is not an explanation yet. Write a few sentences of your own."
        advice = " Compare it with the model answer on the page." if explanation.model_answer else ""
        yield _item(None, f"**EXPLANATION**: {state}{advice}", columns)


def _item(passed: bool | None, text: str, columns: int) -> str:
    mark = "-" if passed is None else styled(_tick(passed), "green" if passed else "red")
    return f"{mark} " + fitted(text, columns - 2).replace("\n", "\n  ").replace("\n  \n", "\n\n")


def _tick(passed: bool) -> str:
    is_unicode = str(getattr(sys.stdout, "encoding", "")).lower().startswith("utf")
    return ("✗✓" if is_unicode and sys.platform != "win32" else "x+")[passed]


def make_console(*, stderr: bool = False) -> "Console":
    """For tables and progress bars. rich is too slow to load for a student's check."""
    from rich.console import Console

    console = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
    console.width = min(console.width, 100)
    return console


def tick(console: "Console", passed: bool) -> "Text":
    return console.render_str(_tick(passed), style="green" if passed else "red")
