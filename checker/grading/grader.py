"""Grade one exercise of one submission. Unseen cases decide the grade, and practice cases give the feedback."""

import contextlib
import dataclasses
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from checker.grading import holds
from checker.grading.choosing import AmbiguousFilesError, Files
from checker.grading.records import Graded, without_verdict
from checker.languages.documents import Source
from checker.lms.attempts import Submission
from checker.packs.pack import BUILT_IN, Pack, find_pack
from checker.report import Report, code
from checker.runner.launch import Launcher
from checker.runner.sandboxes import Sandbox
from checker.runner.scratch import scratch_folder
from checker.runner.starting import Confinement
from checker.workspace.folder import default_csv, parse_dataset

if TYPE_CHECKING:
    from checker.authoring import Option
    from checker.checking.drawing import CaseSet


@dataclass(frozen=True)
class Rules:
    """What is the same for the whole class."""

    pack: Pack
    seeds: dict[int, int]
    timeout: float
    sandbox: Sandbox
    hidden: Sequence[Path] = ()  # From confined code.


@dataclass(frozen=True)
class GradingJob:
    submission: Submission
    number: int
    data: list[Path]  # The instructor's copies of the student's own datasets.
    fingerprint: str = ""
    options: "tuple[Option, ...] | None" = None  # The question's, as they were handed out to this student.


def hidden_folders(pack: Pack, *others: Path) -> list[Path]:
    folders = [pack.folder, find_pack().folder, *others]
    return [folder.resolve() for folder in folders if folder.is_dir()]


def as_html(report: Report) -> str:
    from checker.render.feedback import feedback_page

    return feedback_page(report, "", "report.html", returned=True)


class Grader:
    """Keeps the libraries warm. Each process that grades has one.

    The judge is imported late, so that it loads while a worker is loading its own libraries.
    """

    def __init__(self, rules: Rules, workroom: Path, render: Callable[[Report], str] = as_html) -> None:
        self.rules, self.workroom, self.render = rules, workroom, render
        self.launcher = Launcher(rules.sandbox)

    def grade(self, job: GradingJob) -> Graded:
        """Raises only if the exercise itself is broken, which no other student would escape."""
        from checker.checking.unseen import deciding_cases

        task = self.rules.pack.task(job.number)
        deciding = deciding_cases(task, self.rules.seeds[job.number])
        try:
            return self.judge(job, deciding)
        except AmbiguousFilesError as error:
            return without_verdict(job.number, task.title, "Several files fit", str(error), held=True)
        except Exception as error:
            if os.environ.get("HELDOUT_DEBUG"):
                raise
            return fault(job, self.rules, f"{type(error).__name__}: {error}")

    def judge(self, job: GradingJob, deciding: "CaseSet") -> Graded:
        from checker.checking.unseen import judge_unseen

        task, function = deciding.task, deciding.exercise.function
        files = Files(job.submission.folder, task, function)
        if not (source := files.chosen()):
            elsewhere = holds.work_elsewhere(files, None, job.submission.left_behind)
            headline = f"No file defines `{function}`"
            return without_verdict(task.number, task.title, headline, elsewhere, held=bool(elsewhere))
        self.launcher.warm_up(source)
        report = judge_unseen(
            deciding, lambda cases, tutor: self.check(job, files, source, cases, tutor=tutor)
        )
        if report.status == "checker_fault":
            why = f"{report.finding.headline}. {report.finding.text}"
            return Graded(report.to_json(), hold=why, is_fault=True)
        hold = holds.reason_to_hold(report, files, source, job.submission.left_behind)
        doubts = {} if hold else holds.doubts_on_words(report, files, source)
        hold = hold or next(iter(doubts.values()), "")
        return Graded(report.to_json(), self.render(report), hold, doubts_on_words=doubts)

    def check(
        self, job: GradingJob, files: Files, source: Source, case_set: "CaseSet", *, tutor: bool
    ) -> Report:
        """Each run has a fresh copy of the files, so that nothing of one set of cases reaches the next."""
        from checker.checking.submission import check_file

        rules = self.rules
        with scratch_folder(self.workroom) as scratch:
            job.submission.copy_to(scratch)
            file = scratch / source.path.relative_to(files.folder)
            case_set = _with_own_data(case_set, job.data, file.parent / "data")
            if job.options is not None:
                case_set = case_set.with_options(job.options)
            case_set = dataclasses.replace(
                case_set, loadable=case_set.loadable and case_set.task.package == BUILT_IN
            )
            confinement = Confinement(scratch, rules.hidden) if rules.sandbox.confines else None
            beside = files.named_beside(source)
            return check_file(
                file,
                case_set,
                self.launcher,
                rules.timeout,
                confinement,
                beside=beside,
                tutor=tutor,
                hints=False,
            )


def fault(job: GradingJob, rules: Rules, cause: str) -> Graded:
    title = rules.pack.task(job.number).title
    return without_verdict(
        job.number, title, "The checker itself went wrong", code(cause), held=True, is_fault=True
    )


def _with_own_data(case_set: "CaseSet", data: list[Path], folder: Path) -> "CaseSet":
    """Also put back in `folder` the tables that the workspace had, in case the student's code reads one."""
    tables = {path.stem: path.read_bytes() for path in data}
    if example := case_set.exercise.worked_example:
        if example.dataset in tables:
            case_set = case_set.with_data({example.dataset: parse_dataset(tables[example.dataset])})
        else:
            tables[example.dataset] = default_csv(example.default).encode()
    for name, content in tables.items():
        with contextlib.suppress(FileExistsError):
            folder.mkdir(exist_ok=True)
            with (folder / f"{name}.csv").open("xb") as file:
                file.write(content)
    return case_set
