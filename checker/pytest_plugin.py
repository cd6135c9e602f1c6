"""In a workspace, pytest runs each exercise as one test. Anywhere else, this does nothing."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from checker.errors import InputError

if TYPE_CHECKING:
    from checker.packs.pack import Task
    from checker.workspace.checking import WorkspaceChecker
    from checker.workspace.folder import Workspace

CHECKERS = pytest.StashKey[dict[Path, "WorkspaceChecker"]]()
NOT_JUDGED = pytest.StashKey[bool]()


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    collectors = yield
    if file_path.name.lower().startswith("exercise_") and file_path.with_name("heldout.toml").is_file():
        # In place of pytest's own collector, which would import the student's code into this process.
        return [ExerciseFile.from_parent(parent, path=file_path)]
    return collectors


def pytest_sessionfinish(session: pytest.Session) -> None:
    for checks in session.stash.get(CHECKERS, {}).values():
        checks.launcher.close()
    if NOT_JUDGED in session.stash:
        session.exitstatus = pytest.ExitCode.INTERNAL_ERROR


class ExerciseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from checker.workspace.folder import find_workspace
        from checker.workspace.work import own_file

        try:
            workspace = find_workspace(self.path.parent)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for task in workspace.tasks:
            named = self.path in workspace.files(task) and self.session.isinitpath(self.path)
            if named or own_file(workspace, task) == self.path:
                yield ExerciseTest.from_parent(self, name=task.stem, workspace=workspace, task=task)


class ExerciseTest(pytest.Item):
    def __init__(self, *, workspace: "Workspace", task: "Task", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.workspace, self.task = workspace, task

    def runtest(self) -> None:
        from checker.workspace import warm
        from checker.workspace.verdicts import verdict

        asked = (self.path, self.task.number)
        status, headline, text = warm.call(verdict, *asked, cold=lambda: verdict(*asked, self.cold_checker()))
        if status == "checker_fault":
            self.session.stash[NOT_JUDGED] = True
            pytest.skip(text)
        if status != "passed":
            # pytest's summary line shows only the start of a message.
            pytest.fail(f"{headline}\n\n{text}", pytrace=False)

    def cold_checker(self) -> "WorkspaceChecker":
        from checker.workspace.checking import WorkspaceChecker

        checkers, root = self.session.stash.setdefault(CHECKERS, {}), self.workspace.root
        if root not in checkers:
            checkers[root] = WorkspaceChecker(self.workspace, [self.path])
        return checkers[root]

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return (
            str(excinfo.value) if excinfo.errisinstance(InputError) else super().repr_failure(excinfo, style)
        )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"Exercise {self.task.number}"
