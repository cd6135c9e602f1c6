"""Test the exercises themselves: right answers pass, and each mistake gets its own diagnosis."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from joblib import Parallel, delayed

from checker.authoring.cases import Redraw
from checker.authoring.exercise import ChoicePrompt
from checker.checking.drawing import CaseSet, draw_case_set
from checker.checking.submission import check_file
from checker.errors import InputError
from checker.languages.python import listings
from checker.packs.pack import Task
from checker.runner.launch import Launcher, launch


@dataclass
class Audit:
    exercise: int
    seeds: int = 0
    redraws: int = 0
    faults: list[str] = field(default_factory=list)


def audit_pack(tasks: list[Task], seeds: int, plot_svg: Callable[..., object]) -> Iterator[Audit]:
    """Audit each exercise in turn, with the seeds spread over all cores."""
    with launch(["statsmodels.formula.api"]) as launcher:
        drawn = Parallel(-1 if len(tasks) > 1 else 1, return_as="generator")(
            delayed(audit_seeds)(task, range(1, seeds + 1)) for task in tasks
        )
        for task, audit in zip(tasks, drawn, strict=True):
            audit.faults[:0] = practice_faults(task, launcher, plot_svg)
            yield audit


def practice_faults(task: Task, launcher: Launcher, plot_svg: Callable[..., object]) -> list[str]:
    """The cases that a plain `check exercise` uses, and all that does not depend on the seed."""

    def faults() -> Iterator[str]:
        case_set = draw_case_set(task)
        try:
            case_set.verify()
        except Redraw as redraw:
            yield f"The practice cases break this: {redraw}. Mend that, or try another `practice_seed`."
        yield from _right_answers(case_set)
        yield from _files(case_set, launcher)
        yield from _idle_checks(case_set)
        yield from _lopsided(case_set.exercise.choice_prompt) if case_set.exercise.choice_prompt else []
        for draw in case_set.exercise.plots.values():
            plot_svg(lambda axes, draw=draw: draw(axes, case_set.model_attempt))
        if case_set.exercise.explanation_prompt:
            case_set.exercise.explanation_prompt.model_answer(case_set.model_attempt)

    return _collected(task, faults)


def audit_seeds(task: Task, seeds: Iterable[int]) -> Audit:
    audit = Audit(task.number)
    for seed in seeds:

        def faults(seed: int = seed) -> Iterator[str]:
            case_set = draw_case_set(task, seed)
            audit.redraws += case_set.redraws
            yield from _right_answers(case_set)

        audit.seeds += 1
        audit.faults += [f"Seed {seed}: {fault}" for fault in _collected(task, faults)]
    return audit


def _collected(task: Task, faults: Callable[[], Iterator[str]]) -> list[str]:
    found: list[str] = []
    try:
        found.extend(faults())
    except InputError as error:
        found.append(str(error))
    except Exception as error:
        found.append(str(task.blame(error)))
    return found


def _right_answers(case_set: CaseSet) -> Iterator[str]:
    """No draw is ever rejected on account of these, so a failure here is a real disagreement with the key."""
    for form in filter(None, [case_set.exercise.solution, *case_set.exercise.other_right]):
        for problem in case_set.examine(form).problems[:1]:
            yield f"The right answer {form} fails on {problem.case.name!r}: {problem.message}"


def _files(case_set: CaseSet, launcher: Launcher) -> Iterator[str]:
    """The very files that students are given, through the real worker."""
    given = {"not_started": listings.starter(case_set.task)}
    if case_set.exercise.solution:
        given["passed"] = listings.solution(case_set.task)
    with tempfile.TemporaryDirectory() as folder:
        for status, text in given.items():
            path = Path(folder, "starter.py" if status == "not_started" else "solution.py")
            path.write_text(text, encoding="utf-8")
            report = check_file(path, case_set, launcher)
            if report.status != status:
                said = f"{report.finding.headline}. {report.finding.text}"
                yield f"The {path.stem}, as a student gets it, is {report.status} and not {status}: {said}"


def _idle_checks(case_set: CaseSet) -> Iterator[str]:
    exercise = case_set.exercise
    idle = set(case_set.examine(exercise.right_forms[0]).checks)
    for form in [*(form for mistake in exercise.mistakes for form in mistake.forms), *exercise.other_wrong]:
        idle -= {name for name, problems in case_set.examine(form).checks.items() if problems}
    for name in sorted(idle):
        yield f"Nothing fails the check {name!r}. Add a mistake or an `also_wrong` that does."


def _lopsided(question: ChoicePrompt) -> Iterator[str]:
    right = [len(option.text) for option in question.options.values() if option.right]
    wrong = [len(option.text) for option in question.options.values() if not option.right]
    if len(right) != 1 or not wrong:
        yield "The question needs exactly one right option, and at least one wrong."
    elif not 0.85 * min(wrong) <= right[0] <= 1.15 * max(wrong):
        yield "The question's right option stands out by its length."
