"""A workspace's pages: an index with the progress, and a page for each exercise."""

import itertools
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from checker.languages import LANGUAGES
from checker.languages.language import Language
from checker.packs.pack import Task
from checker.render.feedback import feedback_page
from checker.render.html import environment, render_page
from checker.render.views import Link, ProgressRow, TaskView
from checker.report import Report
from checker.storage import write_atomically
from checker.workspace.folder import Workspace
from checker.workspace.live_pages import new_stamp, signal_pages
from checker.workspace.overview import badges, next_step
from checker.workspace.standing import Standing, standing_of, standings, up_next


def write_feedback(workspace: Workspace, report: Report, *, follow: bool) -> None:
    """With `follow`, open pages of other exercises move to this one."""
    task = workspace.pack.task(report.exercise)
    view = _task_view(standing_of(workspace, task), LANGUAGES[report.language])
    study = _write_study(workspace, task) if report.status == "passed" else None
    render = partial(feedback_page, report, view.prompt, "workspace/exercise.html", task=view, study=study)
    _write(workspace, workspace.page(task), render)
    _write_index_and_tasks(workspace, lambda row: not workspace.page(row.task).exists())
    signal_pages(workspace, go_to=workspace.page(task).name if follow else "")


def write_pages(workspace: Workspace) -> None:
    """The index, and the task of each exercise that has no feedback."""
    _write_index_and_tasks(workspace, lambda row: not row.entry.file or not workspace.page(row.task).exists())
    signal_pages(workspace)


def inline_feedback(task: Task, report: Report) -> str:
    return feedback_page(report, "", "workspace/inline.html", hints=LANGUAGES[report.language].hints(task))


def _write(workspace: Workspace, page: Path, render: Callable[..., str]) -> None:
    write_atomically(page, render(page=page.name, stamp=new_stamp(), student=workspace.student))


def _write_study(workspace: Workspace, task: Task) -> str | None:
    """The name of the page of the exercise's study, if it has one. It is slow to draw, and so is drawn once."""
    name = task.load().study
    page = workspace.site / f"study-{name}.html"
    if name and not page.exists():
        from checker.render.study import stored_study_page

        if text := stored_study_page(name):
            write_atomically(page, text)
    return page.name if page.exists() else None


def _write_index_and_tasks(workspace: Workspace, needs_task: Callable[[Standing], bool]) -> None:
    if not workspace.is_set_up:
        return
    rows = standings(workspace)
    for row in filter(needs_task, rows):
        view = _task_view(row, row.language)
        _write(workspace, workspace.page(row.task), partial(render_page, "workspace/task.html", task=view))
    index = partial(
        render_page,
        "workspace/index.html",
        rows=list(map(_progress_row, rows)),
        passed=sum(row.entry.status == "passed" for row in rows),
        next_step=next_step(up_next(rows), lambda file: file.name),
    )
    _write(workspace, workspace.index, index)


def _task_view(standing: Standing, language: Language) -> TaskView:
    task, entry = standing.task, standing.entry
    return TaskView(
        task.number,
        task.title,
        standing.file.name,
        language.prompt(task),
        language.hints(task),
        entry.hints,
        entry.saw_solution_first,
        check_command=language.command("exercise", task.number),
        hint_command=language.command("hint", task.number),
        links=_links(standing.workspace, task) if standing.workspace.is_set_up else [],
        begun_at=entry.begun_at,
    )


def _links(workspace: Workspace, task: Task) -> list[Link]:
    links = [Link("All exercises", workspace.index.name)]
    for earlier, later in itertools.pairwise(workspace.tasks):
        if later == task:
            links.append(Link(f"Previous: {earlier.number}", workspace.page(earlier).name))
        if earlier == task:
            links.append(Link(f"Next: {later.number}", workspace.page(later).name))
    return links


def _progress_row(standing: Standing) -> ProgressRow:
    task, entry, its_badges = standing.task, standing.entry, badges(standing)
    remark = entry.headline if its_badges[0].tone == "bad" else ""
    return ProgressRow(
        task.number,
        Link(task.title, standing.workspace.page(task).name),
        "The saved file is not what was last checked" if standing.edited else remark,
        its_badges,
        is_done=not standing.to_do,
        hints_used=entry.hints,
    )


@cache
def warm_up() -> None:
    """Load the fonts and templates while the worker is still importing."""
    from checker.render.figures import plot_svg

    ours = [f"workspace/{name}.html" for name in ("exercise", "index", "parts")]
    for name in ["base.html", "feedback.html", "report.html", "style.css", *ours]:
        environment().get_template(name)
    plot_svg(lambda axes: None)
