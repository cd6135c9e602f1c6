"""`check exercise`: judge one file."""

import json
import os
from pathlib import Path

import click

from checker.files import write_atomically

pack_option = click.option(
    "--pack",
    metavar="PACK",
    help="A folder or installed package of exercises, in place of the built-in ones.",
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0.1, 3600),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="The time allowed for each call of the function.",
)


@click.command()
@click.argument("number", type=int, metavar="N")
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False, exists=True), required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--no-page", is_flag=True, help="Write no feedback page.")
@click.option("--open", "open_page", is_flag=True, help="Open the feedback page in your browser.")
@click.option("--seed", type=int, metavar="S", help="Draw fresh cases from this seed.")
@timeout_option
@pack_option
def exercise(
    number: int,
    file: Path | None,
    as_json: bool,
    no_page: bool,
    open_page: bool,
    seed: int | None,
    timeout: float,
    pack: str | None,
) -> int:
    """Check exercise N. FILE is a script or notebook; by default, the workspace's own."""
    from checker.runner.launch import launch, libraries_for
    from checker.workspace.folder import find_workspace

    workspace = find_workspace(pack=pack)
    card = workspace.pack.card(number)
    file = file or workspace.file(card)
    if is_new := not file.exists():
        from checker.packs.listings import starter

        write_atomically(file, starter(card))

    # The worker imports its libraries while we import ours.
    with launch(libraries_for(file), reused=False) as launcher:
        from checker.judge.submission import check_file
        from checker.render import terminal

        paper = workspace.paper(card, seed)
        if not no_page:
            from checker.render import feedback

            feedback.warm_up()
        report = check_file(file, paper, launcher, timeout)

    console = terminal.make_console()
    if not as_json:
        if is_new:
            console.print(terminal.markdown(f"**Exercise {number}: {card.title}**\n\n{card.prompt}"))
            console.print(f"\nThe starter is in {file.name}. Edit it, save it, and run this command again.")
        else:
            terminal.show_report(report, console)
    if not no_page:
        write_atomically(workspace.page(card), feedback.feedback_page(report, card.prompt))
        report.page = Path(os.path.relpath(workspace.page(card))).as_posix()
        if open_page:
            click.launch(workspace.page(card).as_uri())
    if as_json:
        click.echo(json.dumps(report.to_json(), indent=2))
    elif report.page:
        console.print(f"\nFeedback page: {report.page}", soft_wrap=True)
    return report.exit_status


COMMANDS: list[click.Command] = [exercise]
