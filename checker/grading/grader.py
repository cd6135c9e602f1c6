"""Grade one exercise of one submission, in a scratch folder of its own."""

import contextlib
import dataclasses
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from checker.grading.choosing import AmbiguousFilesError, choose_file, code_files
from checker.grading.records import Graded, without_verdict
from checker.languages.documents import UnreadableSource, read_source
from checker.lms.submissions import Submission
from checker.packs.pack import Pack, find_pack
from checker.report import Report, code
from checker.runner.launch import launch
from checker.workspace.folder import parse_dataset

if TYPE_CHECKING:
    from checker.authoring import Frame
    from checker.checking.drawing import CaseSet

STARTER = re.compile(r"(?m)^@exercise\.starter\s+def (\w+)")  # Names a function without loading its exercise.
MAY_PLOT = re.compile(rb"plot|hist|seaborn|pylab|graphics|Display|\.style")


@dataclass(frozen=True)
class Rules:
    """What is the same for the whole class. `hidden` is None if submissions are trusted."""

    pack: Pack
    seeds: dict[int, int]
    timeout: float
    hidden: list[Path] | None


@dataclass(frozen=True)
class GradingJob:
    submission: Submission
    number: int
    data: list[Path]  # The instructor's copies of the student's own datasets.
    fingerprint: str = ""


def hidden_folders(pack: Pack, *others: Path) -> list[Path]:
    folders = [pack.folder, find_pack().folder, *others]
    return [folder.resolve() for folder in folders if folder.is_dir()]


def as_html(report: Report) -> str:
    from checker.render.feedback import feedback_page

    return feedback_page(report, "", "report.html")


class Grader:
    """Keeps a warm template and the drawn cases. Each process that grades has one.

    The judge is imported late, so that it loads while the template is loading its own libraries.
    """

    def __init__(self, rules: Rules, workroom: Path, render: Callable[[Report], str] = as_html) -> None:
        self.rules, self.workroom, self.render = rules, workroom, render
        needs_fits = any("statsmodels" in rules.pack.task(number).source for number in rules.seeds)
        self.launcher = launch(["statsmodels.formula.api"] * needs_fits, private=rules.hidden is not None)
        self.has_pyplot = False
        self.case_set = cache(self.draw)
        self.functions = {name for task in rules.pack.tasks.values() for name in STARTER.findall(task.source)}

    def draw(self, number: int) -> "CaseSet":
        from checker.checking.drawing import draw_case_set

        case_set = draw_case_set(self.rules.pack.task(number), self.rules.seeds[number])
        return dataclasses.replace(case_set, loadable=False)

    def grade(self, job: GradingJob) -> Graded:
        """Raises only if the exercise itself is broken, which no other student would escape."""
        case_set = self.case_set(job.number)
        try:
            with temporary_folder(self.workroom) as scratch:
                job.submission.copy_to(scratch)
                return self.judge(case_set, scratch, job)
        except AmbiguousFilesError as error:
            return without_verdict(
                job.number, case_set.task.title, "Several files fit", str(error), held=True
            )
        except UnreadableSource as error:
            return without_verdict(
                job.number, case_set.task.title, "The file cannot be read", str(error), held=True
            )
        except Exception as error:
            if os.environ.get("HELDOUT_DEBUG"):
                raise
            return fault(job, self.rules, f"{type(error).__name__}: {error}")

    def judge(self, case_set: "CaseSet", scratch: Path, job: GradingJob) -> Graded:
        from checker.checking.submission import check_file
        from checker.grading import holds
        from checker.grading.answers import Claim, UnclearAnswersError
        from checker.runner.session import Confinement

        task, function, hidden = case_set.task, case_set.exercise.function, self.rules.hidden
        rivals = self.functions - {function}
        # Whatever is read from the files is read before any of the student's code can change them.
        elsewhere = holds.work_elsewhere(task.number, scratch, job.submission.left_behind)
        if not (file := choose_file(scratch, task.number, function, rivals)):
            headline = f"No file defines `{function}`"
            return without_verdict(task.number, task.title, headline, elsewhere, held=bool(elsewhere))
        read_source(file)  # One that cannot be read is for a person to repair, and earns no zero.
        try:
            answers = Claim(task.number, function, rivals, len(self.rules.seeds) == 1).answers(file, scratch)
            hold = holds.unclear_choice(case_set.exercise.choice_prompt, answers)
        except UnclearAnswersError as error:
            answers, hold = None, str(error)
        case_set = _with_own_data(case_set, job.data, file.parent / "data")

        self.load_pyplot_for(scratch)
        confinement = None if hidden is None else Confinement(scratch, hidden)
        report = check_file(file, case_set, self.launcher, self.rules.timeout, confinement)
        if report.status == "checker_fault":
            return Graded(
                report.to_json(), hold=f"The checker went wrong. {report.finding.text}", is_fault=True
            )
        _keep_own_answers(report, case_set, answers)
        if report.status == "not_started":
            hold = elsewhere or hold
        hold = holds.lack_of_this_machine(report, confined=hidden is not None) or hold
        return Graded(report.to_json(), self.render(report), hold)

    def load_pyplot_for(self, scratch: Path) -> None:
        """Once confined, pyplot could not reach its font cache, and would rebuild it on the student's clock."""
        if not self.has_pyplot and any(MAY_PLOT.search(path.read_bytes()) for path in code_files(scratch)):
            with self.launcher.worker(["matplotlib.pyplot"]):
                self.has_pyplot = True


def fault(job: GradingJob, rules: Rules, cause: str) -> Graded:
    title = rules.pack.task(job.number).title
    graded = without_verdict(job.number, title, "The checker itself went wrong", code(cause), held=True)
    return dataclasses.replace(graded, is_fault=True)


def _keep_own_answers(report: Report, case_set: "CaseSet", answers: str | None) -> None:
    """The judge has read the whole file, of which only `answers` is known to be this exercise's."""
    from checker.judge.written import assigned_text, judge_choice, read_explanation

    if answers is None:
        report.choice = report.explanation = None
        return
    if question := case_set.exercise.choice_prompt:
        report.choice = judge_choice(question, answers)
    is_read = report.explanation and report.explanation.text == assigned_text("EXPLANATION", answers)
    if (explanation_prompt := case_set.exercise.explanation_prompt) and not is_read:
        report.explanation = read_explanation(explanation_prompt, answers, case_set.model_attempt)


def _with_own_data(case_set: "CaseSet", data: list[Path], folder: Path) -> "CaseSet":
    """Also put back in `folder` the tables that the workspace had, in case the student's code reads one."""
    tables = {path.stem: path.read_bytes() for path in data}
    if example := case_set.exercise.worked_example:
        if example.dataset in tables:
            case_set = case_set.with_data({example.dataset: parse_dataset(tables[example.dataset])})
        else:
            tables[example.dataset] = _as_csv(example.default)
    for name, content in tables.items():
        with contextlib.suppress(FileExistsError):
            folder.mkdir(exist_ok=True)
            with (folder / f"{name}.csv").open("xb") as file:
                file.write(content)
    return case_set


@cache
def _as_csv(default: "Callable[[], Frame]") -> bytes:
    return default().to_csv(index=False).encode()


@contextlib.contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix="heldout-", dir=parent, ignore_cleanup_errors=True)
    try:
        yield Path(folder.name).resolve()
    finally:
        with contextlib.suppress(RecursionError):  # A submission may have nested folders without end.
            folder.cleanup()
