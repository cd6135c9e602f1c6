"""A workspace's pages: an index with the progress, and a page for each exercise."""

from functools import cache

from checker.files import write_atomically
from checker.packs.pack import Card
from checker.render.html import environment, render_page
from checker.render.overview import marks, next_step
from checker.report import Report
from checker.workspace.folder import Workspace
from checker.workspace.following import signal_pages
from checker.workspace.progress import Entry, read_progress, standings, up_next


def write_pages(workspace: Workspace, report: Report | None = None) -> None:
    """Write the report's page and, in a proper workspace, the index and the task of each unchecked exercise."""
    if report:
        from checker.render.feedback import feedback_page

        card = workspace.pack.card(report.exercise)
        entry = read_progress(workspace).get(card.number, Entry())
        context = {"workspace": workspace, "card": card, "entry": entry}
        page = feedback_page(report, card.prompt, "workspace/exercise.html", **context)
        write_atomically(workspace.page(card), page)
    if workspace.is_set_up:
        _write_index_and_tasks(workspace)
    signal_pages(workspace, go_to=workspace.page(card).name if report else "")


def _write_index_and_tasks(workspace: Workspace) -> None:
    rows = standings(workspace)
    for row in rows:
        if not workspace.page(row.card).exists():
            page = render_page("workspace/task.html", workspace=workspace, card=row.card, entry=row.entry)
            write_atomically(workspace.page(row.card), page)
    index = render_page(
        "workspace/index.html",
        workspace=workspace,
        rows=[(row, marks(row)) for row in rows],
        done=sum(not row.to_do for row in rows),
        passed=sum(row.entry.status == "passed" for row in rows),
        next_step=next_step(up_next(rows), lambda file: file.name),
    )
    write_atomically(workspace.index, index)


def inline_feedback(card: Card, report: Report) -> str:
    from checker.render.feedback import feedback_page

    return feedback_page(report, card.prompt, "workspace/inline.html", hints=card.hints)


@cache
def warm_up() -> None:
    """Load the fonts and templates while the worker is still importing."""
    from checker.render.figures import plot_svg

    ours = [f"workspace/{name}.html" for name in ("exercise", "index", "parts")]
    for name in ["base.html", "feedback.html", "report.html", "style.css", *ours]:
        environment().get_template(name)
    plot_svg(lambda axes: None)
