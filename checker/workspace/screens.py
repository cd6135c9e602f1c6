"""What the checking commands print around a report."""

import dataclasses
from pathlib import Path

import click

from checker.languages import LANGUAGES
from checker.languages.language import Language
from checker.render import terminal
from checker.render.plain import fitted, printable, say, styled, width
from checker.report import Report, code
from checker.workspace.folder import Workspace, from_here
from checker.workspace.overview import next_step
from checker.workspace.standing import Standing, standings, up_next


def seen_from_here(report: Report) -> Report:
    return dataclasses.replace(report, page=report.page and from_here(Path(report.page)))


def show_verdict(report: Report) -> None:
    click.echo(terminal.verdict(report))


def show_blocks(blocks: list[str]) -> None:
    click.echo("".join(f"\n{block}\n" for block in blocks if block), nl=False)


def show_task(standing: Standing, language: Language) -> None:
    task = standing.task
    parts = [f"**Exercise {task.number}: {task.title}**", language.prompt(task)]
    states = {"`ANSWER`": standing.choice, "`EXPLANATION`": standing.explanation}
    if asked := [name for name, state in states.items() if state]:
        parts.append(f"Below the function, your file also has a question for {' and one for '.join(asked)}.")
    say("\n\n".join(parts))


def show_new_starter(standing: Standing, language: Language, file: Path) -> None:
    show_task(standing, language)
    click.echo()
    say(f"The starter is in {code(from_here(file))}. Edit it, save it, and run this command again.")


def way_on(workspace: Workspace, report: Report, *, watching: bool = False) -> str:
    """Where the page is, and what to do now."""
    lines = [f"Feedback page: {printable(from_here(Path(report.page)))}"] if report.page else []
    if report.status in ("passed", "checker_fault") and workspace.is_set_up:
        lines.append(fitted(next_step(up_next(standings(workspace)), watching=watching), width()))
    elif report.status in ("failed", "not_started") and workspace.is_set_up and not watching:
        show, hint = (LANGUAGES[report.language].command(verb, report.exercise) for verb in ("show", "hint"))
        lines.append(fitted(f"`{show}` prints the task, and `{hint}` gives a hint.", width()))
    return "\n".join(lines)


def show_one_line(report: Report) -> None:
    why = "" if report.status in ("passed", "not_started") else f": {printable(report.finding.headline)}"
    click.echo(f"Exercise {report.exercise:<2}  {terminal.status(report)}{why}")


def show_totals(workspace: Workspace, reports: list[Report], missing: list[int]) -> None:
    for number in missing:
        click.echo(f"Exercise {number:<2}  {styled('No file', 'yellow')}")
    passed = sum(report.status == "passed" for report in reports)
    click.echo(f"\nFunctions passed: {passed} of {len(reports) + len(missing)}")
    if workspace.is_set_up:
        rows = standings(workspace)
        click.echo(
            f"Exercises done, with their questions: {sum(not row.to_do for row in rows)} of {len(rows)}"
        )
        if reports[0].page:
            click.echo(f"Feedback pages: {printable(from_here(workspace.index))}")
        click.echo()
        say(next_step(up_next(rows, resume=False)))
