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

from checker.classroom.choosing import AmbiguousFilesError, choose_file, code_files
from checker.classroom.submissions import Submission
from checker.grading.records import Graded, without_verdict
from checker.packs.pack import Pack, find_pack
from checker.report import Report, code
from checker.runner.launch import launch
from checker.runner.source import UnreadableSource, read_source
from checker.workspace.folder import parse_dataset

if TYPE_CHECKING:
    from checker.authoring import Frame
    from checker.packs.draws import Paper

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
class Task:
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
    """Keeps a warm template and the drawn papers. Each process that grades has one.

    The judge is imported late, so that it loads while the template is loading its own libraries.
    """

    def __init__(self, rules: Rules, workroom: Path, render: Callable[[Report], str] = as_html) -> None:
        self.rules, self.workroom, self.render = rules, workroom, render
        needs_fits = any("statsmodels" in rules.pack.card(number).source for number in rules.seeds)
        self.launcher = launch(["statsmodels.formula.api"] * needs_fits, private=rules.hidden is not None)
        self.has_pyplot = False
        self.paper = cache(self.draw)
        self.functions = {name for card in rules.pack.cards.values() for name in STARTER.findall(card.source)}

    def draw(self, number: int) -> "Paper":
        from checker.packs.draws import draw_paper

        paper = draw_paper(self.rules.pack.card(number), self.rules.seeds[number])
        return dataclasses.replace(paper, loadable=False)

    def grade(self, task: Task) -> Graded:
        """Raises only if the exercise itself is broken, which no other student would escape."""
        paper = self.paper(task.number)
        try:
            with temporary_folder(self.workroom) as scratch:
                task.submission.copy_to(scratch)
                return self.judge(paper, scratch, task)
        except AmbiguousFilesError as error:
            return without_verdict(task.number, paper.card.title, "Several files fit", str(error), held=True)
        except UnreadableSource as error:
            return without_verdict(
                task.number, paper.card.title, "The file cannot be read", str(error), held=True
            )
        except Exception as error:
            if os.environ.get("HELDOUT_DEBUG"):
                raise
            return fault(task, self.rules, f"{type(error).__name__}: {error}")

    def judge(self, paper: "Paper", scratch: Path, task: Task) -> Graded:
        from checker.grading import doubts
        from checker.grading.answers import Claim, UnclearAnswersError
        from checker.judge.submission import check_file
        from checker.runner.session import Confinement

        card, function, hidden = paper.card, paper.exercise.function, self.rules.hidden
        rivals = self.functions - {function}
        # Whatever is read from the files is read before any of the student's code can change them.
        elsewhere = doubts.work_elsewhere(card.number, scratch, task.submission.left_behind)
        if not (file := choose_file(scratch, card.number, function, rivals)):
            headline = f"No file defines `{function}`"
            return without_verdict(card.number, card.title, headline, elsewhere, held=bool(elsewhere))
        read_source(file)  # One that cannot be read is for a person to repair, and earns no zero.
        try:
            answers = Claim(card.number, function, rivals, len(self.rules.seeds) == 1).answers(file, scratch)
            hold = doubts.unclear_choice(paper.exercise.choice, answers)
        except UnclearAnswersError as error:
            answers, hold = None, str(error)
        paper = _with_own_data(paper, task.data, file.parent / "data")

        self.load_pyplot_for(scratch)
        confinement = None if hidden is None else Confinement(scratch, hidden)
        report = check_file(file, paper, self.launcher, self.rules.timeout, confinement)
        if report.status == "checker_fault":
            return Graded(
                report.to_json(), hold=f"The checker went wrong. {report.finding.text}", is_fault=True
            )
        _keep_own_answers(report, paper, answers)
        if report.status == "not_started":
            hold = elsewhere or hold
        hold = doubts.lack_of_this_machine(report, confined=hidden is not None) or hold
        return Graded(report.to_json(), self.render(report), hold)

    def load_pyplot_for(self, scratch: Path) -> None:
        """Once confined, pyplot could not reach its font cache, and would rebuild it on the student's clock."""
        if not self.has_pyplot and any(MAY_PLOT.search(path.read_bytes()) for path in code_files(scratch)):
            with self.launcher.worker(["matplotlib.pyplot"]):
                self.has_pyplot = True


def fault(task: Task, rules: Rules, cause: str) -> Graded:
    title = rules.pack.card(task.number).title
    graded = without_verdict(task.number, title, "The checker itself went wrong", code(cause), held=True)
    return dataclasses.replace(graded, is_fault=True)


def _keep_own_answers(report: Report, paper: "Paper", answers: str | None) -> None:
    """The judge has read the whole file, of which only `answers` is known to be this exercise's."""
    from checker.judge.written import assigned_text, judge_choice, read_explanation

    if answers is None:
        report.choice = report.explanation = None
        return
    if question := paper.exercise.choice:
        report.choice = judge_choice(question, answers)
    is_read = report.explanation and report.explanation.text == assigned_text("EXPLANATION", answers)
    if (essay := paper.exercise.essay) and not is_read:
        report.explanation = read_explanation(essay, answers, paper.model_attempt)


def _with_own_data(paper: "Paper", data: list[Path], folder: Path) -> "Paper":
    """Also put back in `folder` the tables that the workspace had, in case the student's code reads one."""
    tables = {path.stem: path.read_bytes() for path in data}
    if example := paper.exercise.worked_example:
        if example.dataset in tables:
            paper = paper.with_data({example.dataset: parse_dataset(tables[example.dataset])})
        else:
            tables[example.dataset] = _as_csv(example.default)
    for name, content in tables.items():
        with contextlib.suppress(FileExistsError):
            folder.mkdir(exist_ok=True)
            with (folder / f"{name}.csv").open("xb") as file:
                file.write(content)
    return paper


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
