"""A workspace's pages: an index with the progress, and a page for each exercise."""

from functools import cache

from checker.packs.pack import Task
from checker.render.html import environment, render_page
from checker.report import Report
from checker.storage import write_atomically
from checker.workspace.folder import Workspace
from checker.workspace.live_pages import signal_pages
from checker.workspace.overview import marks, next_step
from checker.workspace.progress import Entry, read_progress, standings, up_next


def write_pages(workspace: Workspace, report: Report | None = None) -> None:
    """Write the report's page and, in a proper workspace, the index and the task of each unchecked exercise."""
    if report:
        from checker.render.feedback import feedback_page

        task = workspace.pack.task(report.exercise)
        entry = read_progress(workspace).get(task.number, Entry())
        context = {"workspace": workspace, "task": task, "entry": entry}
        page = feedback_page(report, task.prompt, "workspace/exercise.html", **context)
        write_atomically(workspace.page(task), page)
    if workspace.is_set_up:
        _write_index_and_tasks(workspace)
    signal_pages(workspace, go_to=workspace.page(task).name if report else "")


def _write_index_and_tasks(workspace: Workspace) -> None:
    rows = standings(workspace)
    for row in rows:
        if not workspace.page(row.task).exists():
            page = render_page("workspace/task.html", workspace=workspace, task=row.task, entry=row.entry)
            write_atomically(workspace.page(row.task), page)
    index = render_page(
        "workspace/index.html",
        workspace=workspace,
        rows=[(row, marks(row)) for row in rows],
        done=sum(not row.to_do for row in rows),
        passed=sum(row.entry.status == "passed" for row in rows),
        next_step=next_step(up_next(rows), lambda file: file.name),
    )
    write_atomically(workspace.index, index)


def inline_feedback(task: Task, report: Report) -> str:
    from checker.render.feedback import feedback_page

    return feedback_page(report, "", "workspace/inline.html", hints=task.hints)


@cache
def warm_up() -> None:
    """Load the fonts and templates while the worker is still importing."""
    from checker.render.figures import plot_svg

    ours = [f"workspace/{name}.html" for name in ("exercise", "index", "parts")]
    for name in ["base.html", "feedback.html", "report.html", "style.css", *ours]:
        environment().get_template(name)
    plot_svg(lambda axes: None)
