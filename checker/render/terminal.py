"""A Report in the terminal."""

import re

from rich.console import Console
from rich.markdown import Markdown
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from checker.report import Report

OUTPUT_LINES = 8
THEME = Theme({"markdown.code": "bold", "markdown.code_block": "none", "markdown.item.bullet": "none"})


def make_console(*, stderr: bool = False) -> Console:
    console = Console(stderr=stderr, theme=THEME, highlight=False, markup=False, emoji=False)
    console.width = min(console.width, 100)
    return console


def printable(text: str) -> str:
    """Without control characters, with which a student's text could redraw the screen."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text)


def markdown(text: str) -> Markdown:
    return Markdown(printable(text), hyperlinks=False, code_theme="ansi_light")


def tick(console: Console, passed: bool) -> Text:
    marks = ("x", "+") if console.options.ascii_only or console.legacy_windows else ("✗", "✓")
    return Text(marks[passed], style="green" if passed else "red")


def show_report(report: Report, console: Console) -> None:
    colour = {"passed": "green", "not_started": "yellow"}.get(report.status, "red")
    console.print(Text(printable(f"Exercise {report.exercise}: {report.title}"), style="bold"))
    console.print(Text(report.status_words, style=f"bold {colour}"), Text(printable(f"({report.file})")))
    _show_finding(report, console)
    if report.status != "not_started":
        _show_list([(tick(console, check.passed), check.name) for check in report.checks], console)
    if report.case and report.case.load:
        console.print()
        console.print(markdown(f"To try it on the failing case *{report.case.name}*, load that in Python:"))
        # Never wrapped, so that it can be copied.
        console.print(report.case.load, soft_wrap=True)
    _show_list([(Text("Note:"), note) for note in report.notes], console)
    _show_output(report.output, console)
    _show_written(report, console)


def _show_finding(report: Report, console: Console) -> None:
    finding = report.finding
    console.print()
    console.print(markdown(f"**{finding.headline}.**\n\n{finding.text}"))
    if finding.places:
        console.print()
    for place in finding.places:
        console.print(Padding(Text(printable(f"{place}:  {place.code}".rstrip(": "))), (0, 2)))
    if finding.advice:
        console.print()
        console.print(markdown(finding.advice))


def _show_list(items: list[tuple[Text, str]], console: Console) -> None:
    if items:
        grid = Table.grid(padding=(0, 1))
        grid.add_column(no_wrap=True)
        for mark, text in items:
            grid.add_row(mark, markdown(text))
        console.print()
        console.print(grid)


def _show_output(output: str, console: Console) -> None:
    if output:
        console.print("\nThe start of what your code printed:")
        for line in printable(output).splitlines()[:OUTPUT_LINES]:
            console.print(f"  | {line}", no_wrap=True, overflow="crop")


def _show_written(report: Report, console: Console) -> None:
    items = []
    if choice := report.choice:
        mark = tick(console, choice.status == "right") if choice.status in ("right", "wrong") else Text("-")
        items.append((mark, f"**ANSWER**{f' ({choice.letter})' if choice.letter else ''}: {choice.reply}"))
    if explanation := report.explanation:
        state = "written." if explanation.status == "written" else "not written yet."
        advice = " Compare it with the model answer on the page." if explanation.model_answer else ""
        items.append((Text("-"), f"**EXPLANATION**: {state}{advice}"))
    _show_list(items, console)
