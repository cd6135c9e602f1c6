"""What the checking commands print around a report."""

import click

from checker.packs.pack import Task
from checker.render import terminal
from checker.render.plain import printable, say, styled
from checker.report import Report, code
from checker.workspace.folder import Workspace, from_here
from checker.workspace.overview import next_step
from checker.workspace.progress import standings, up_next


def show_verdict(report: Report) -> None:
    click.echo("\n\n".join([terminal.verdict(report), *terminal.details(report)]))


def show_task(task: Task) -> None:
    say(f"**Exercise {task.number}: {task.title}**\n\n{task.prompt}")
    asked = ["`ANSWER`"] * task.has_choice + ["`EXPLANATION`"] * task.has_explanation
    if asked:
        click.echo()
        say(f"Below the function, your file also has a question for {' and one for '.join(asked)}.")


def show_new_starter(task: Task, file: str) -> None:
    show_task(task)
    click.echo()
    say(f"The starter is in {code(file)}. Edit it, save it, and run this command again.")


def show_way_on(workspace: Workspace, report: Report, *, watching: bool = False) -> None:
    if report.page:
        click.echo(f"\nFeedback page: {printable(report.page)}")
    if report.status in ("passed", "checker_fault") and workspace.is_set_up:
        click.echo()
        say(next_step(up_next(standings(workspace)), watching=watching))
    elif report.status in ("failed", "not_started") and workspace.is_set_up and not watching:
        number = report.exercise
        say(f"`check show {number}` prints the task, and `check hint {number}` gives a hint.")


def show_one_line(report: Report) -> None:
    words = styled(report.status_words, terminal.COLOURS.get(report.status, "red"))
    why = "" if report.status in ("passed", "not_started") else f": {printable(report.finding.headline)}"
    click.echo(f"Exercise {report.exercise:<2}  {words}{why}")


def show_totals(workspace: Workspace, reports: list[Report], missing: list[int]) -> None:
    for number in missing:
        click.echo(f"Exercise {number:<2}  {styled('No file', 'yellow')}")
    passed = sum(report.status == "passed" for report in reports)
    click.echo(f"\nFunctions passed: {passed} of {len(reports) + len(missing)}")
    if workspace.is_set_up:
        if reports[0].page:
            click.echo(f"Feedback pages: {printable(from_here(workspace.index))}")
        click.echo()
        say(next_step(up_next(standings(workspace), resume=False)))
