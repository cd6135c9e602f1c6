"""A Report in the terminal."""

import io
from typing import Any

from rich.console import Console, RenderableType
from rich.markdown import Markdown
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from checker.render.plain import printable as printable
from checker.report import Report

OUTPUT_LINES = 8
TO_LOAD = "To load it, put this line in your scratch space:"
THEME = Theme({"markdown.code": "bold", "markdown.code_block": "none", "markdown.item.bullet": "none"})
PLAIN: dict[str, Any] = {"theme": THEME, "highlight": False, "markup": False, "emoji": False}
COLOURS = {"passed": "green", "not_started": "yellow"}


def make_console(*, stderr: bool = False) -> Console:
    console = Console(stderr=stderr, **PLAIN)
    console.width = min(console.width, 100)
    return console


def as_text(report: Report) -> str:
    """For pytest and notebooks, which do their own printing."""
    text = io.StringIO()
    show_report(report, Console(file=text, width=100, color_system=None, force_jupyter=False, **PLAIN))
    return "\n".join(text.getvalue().splitlines() + [f"\nFeedback page: {report.page}"] * bool(report.page))


def markdown(text: str) -> Markdown:
    return Markdown(printable(text), justify="default", hyperlinks=False, code_theme="ansi_light")


def _print_unpadded(block: RenderableType, console: Console) -> None:
    """rich fills lines with spaces, which wrap when the window is made narrower."""
    for segments in console.render_lines(block, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line)


def tick(console: Console, passed: bool) -> Text:
    marks = ("x", "+") if console.options.ascii_only or console.legacy_windows else ("✗", "✓")
    return Text(marks[passed], style="green" if passed else "red")


def show_report(report: Report, console: Console) -> None:
    colour = COLOURS.get(report.status, "red")
    console.print(Text(printable(f"Exercise {report.exercise}: {report.title}"), style="bold"))
    console.print(Text(report.status_words, style=f"bold {colour}"), Text(printable(f"({report.file})")))
    _show_finding(report, console)
    if report.status != "not_started":
        _show_list([(tick(console, check.passed), check.name) for check in report.checks], console)
    if report.case and report.case.load:
        console.print()
        case = report.case
        # The finding may be about a larger case, and then this one's numbers are news.
        problem = "" if case.problem[1:] in report.finding.text else case.problem
        sentences = [f'The smallest case that fails is "{case.name}".', problem, TO_LOAD]
        _print_unpadded(markdown(" ".join(filter(None, sentences))), console)
        # Never wrapped, so that it can be copied.
        console.print(report.case.load, soft_wrap=True)
    _show_list([(Text("Note:"), note) for note in report.notes], console)
    _show_output(report.output, console)
    _show_written(report, console)


def _show_finding(report: Report, console: Console) -> None:
    finding = report.finding
    console.print()
    _print_unpadded(markdown(f"**{finding.headline}.**\n\n{finding.text}"), console)
    if finding.places:
        console.print()
    for place in finding.places:
        console.print(
            printable(f"  {place}:\n    {place.code}" if place.code else f"  {place}"), soft_wrap=True
        )
    if finding.advice:
        console.print()
        _print_unpadded(markdown(finding.advice), console)


def _show_list(items: list[tuple[Text, str]], console: Console) -> None:
    if items:
        grid = Table.grid(padding=(0, 1))
        grid.add_column(no_wrap=True)
        for mark, text in items:
            grid.add_row(mark, markdown(text))
        console.print()
        _print_unpadded(grid, console)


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
