"""Test the exercises themselves: right answers pass, and each mistake gets its own diagnosis."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from joblib import Parallel, delayed

from checker.authoring.cases import Redraw
from checker.authoring.exercise import Question
from checker.errors import InputError
from checker.judge.submission import check_file
from checker.packs import listings
from checker.packs.draws import Paper, draw_paper
from checker.packs.pack import Card
from checker.render.figures import plot_svg
from checker.runner.launch import Launcher, launch


@dataclass
class Audit:
    exercise: int
    seeds: int = 0
    redraws: int = 0
    faults: list[str] = field(default_factory=list)


def audit_pack(cards: list[Card], seeds: int) -> Iterator[Audit]:
    """Audit each exercise in turn, with the seeds spread over all cores."""
    with launch(["statsmodels.formula.api"]) as launcher:
        drawn = Parallel(-1 if len(cards) > 1 else 1, return_as="generator")(
            delayed(audit_seeds)(card, range(1, seeds + 1)) for card in cards
        )
        for card, audit in zip(cards, drawn, strict=True):
            audit.faults[:0] = practice_faults(card, launcher)
            yield audit


def practice_faults(card: Card, launcher: Launcher) -> list[str]:
    """The cases that a plain `check exercise` uses, and all that does not depend on the seed."""

    def faults() -> Iterator[str]:
        paper = draw_paper(card)
        try:
            paper.verify()
        except Redraw as redraw:
            yield f"The practice cases break this: {redraw}. Mend that, or try another `practice_seed`."
        yield from _right_answers(paper)
        yield from _files(paper, launcher)
        yield from _idle_checks(paper)
        yield from _lopsided(paper.exercise.choice) if paper.exercise.choice else []
        for draw in paper.exercise.plots.values():
            plot_svg(lambda axes, draw=draw: draw(axes, paper.model_attempt))  # type: ignore[misc]
        if paper.exercise.essay:
            paper.exercise.essay.model_answer(paper.model_attempt)

    return _collected(card, faults)


def audit_seeds(card: Card, seeds: Iterable[int]) -> Audit:
    audit = Audit(card.number)
    for seed in seeds:

        def faults(seed: int = seed) -> Iterator[str]:
            paper = draw_paper(card, seed)
            audit.redraws += paper.redraws
            yield from _right_answers(paper)

        audit.seeds += 1
        audit.faults += [f"Seed {seed}: {fault}" for fault in _collected(card, faults)]
    return audit


def _collected(card: Card, faults: Callable[[], Iterator[str]]) -> list[str]:
    found: list[str] = []
    try:
        found.extend(faults())
    except InputError as error:
        found.append(str(error))
    except Exception as error:
        found.append(str(card.blame(error)))
    return found


def _right_answers(paper: Paper) -> Iterator[str]:
    """No draw is ever rejected on account of these, so a failure here is a real disagreement with the key."""
    for form in filter(None, [paper.exercise.solution, *paper.exercise.other_right]):
        for problem in paper.examine(form).problems[:1]:
            yield f"The right answer {form} fails on {problem.case.name!r}: {problem.message}"


def _files(paper: Paper, launcher: Launcher) -> Iterator[str]:
    """The very files that students are given, through the real worker."""
    given = {"not_started": listings.starter(paper.card)}
    if paper.exercise.solution:
        given["passed"] = listings.solution(paper.card)
    with tempfile.TemporaryDirectory() as folder:
        for status, text in given.items():
            path = Path(folder, "starter.py" if status == "not_started" else "solution.py")
            path.write_text(text, encoding="utf-8")
            report = check_file(path, paper, launcher)
            if report.status != status:
                said = f"{report.finding.headline}. {report.finding.text}"
                yield f"The {path.stem}, as a student gets it, is {report.status} and not {status}: {said}"


def _idle_checks(paper: Paper) -> Iterator[str]:
    exercise = paper.exercise
    idle = set(paper.examine(exercise.right_forms[0]).checks)
    for form in [*(form for mistake in exercise.mistakes for form in mistake.forms), *exercise.other_wrong]:
        idle -= {name for name, problems in paper.examine(form).checks.items() if problems}
    for name in sorted(idle):
        yield f"Nothing fails the check {name!r}. Add a mistake or an `also_wrong` that does."


def _lopsided(question: Question) -> Iterator[str]:
    right = [len(option.text) for option in question.options.values() if option.right]
    wrong = [len(option.text) for option in question.options.values() if not option.right]
    if len(right) != 1 or not wrong:
        yield "The question needs exactly one right option, and at least one wrong."
    elif not 0.85 * min(wrong) <= right[0] <= 1.15 * max(wrong):
        yield "The question's right option stands out by its length."
