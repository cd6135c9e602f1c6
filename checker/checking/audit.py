"""Test the exercises themselves: right answers pass, and each mistake gets its own diagnosis."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from checker import protocol
from checker.authoring.cases import Answer, Case, Redraw
from checker.authoring.exercise import ChoicePrompt
from checker.authoring.quantities import Number
from checker.checking.drawing import MAX_DRAWS, CaseSet, draw_case_set, draw_cases
from checker.checking.junk import junk_responders
from checker.checking.language_audit import language_faults
from checker.errors import InputError
from checker.judge import scoring
from checker.judge.examination import Examination
from checker.languages import LANGUAGES
from checker.packs.pack import Task
from checker.parallel import in_parallel, usable_cores
from checker.runner.launch import Launcher

LEAST_FOR_A_MISTAKE = 0.25


@dataclass
class Audit:
    exercise: int
    seeds: int = 0
    redraws: int = 0
    faults: list[str] = field(default_factory=list)


def audit_pack(tasks: list[Task], seeds: int, plot_svg: Callable[..., object]) -> Iterator[Audit]:
    """Audit each exercise in turn, with the seeds spread over all cores."""
    seeded = in_parallel(functools.partial(_seed_auditor, seeds), tasks, usable_cores() if seeds else 1)
    with contextlib.closing(seeded), Launcher() as launcher:
        for task, audit in zip(tasks, seeded, strict=True):
            audit.faults[:0] = practice_faults(task, launcher, plot_svg)
            yield audit


def _seed_auditor(seeds: int) -> Callable[[Task], Audit]:
    return functools.partial(audit_seeds, seeds=range(1, seeds + 1))


def practice_faults(task: Task, launcher: Launcher, plot_svg: Callable[..., object]) -> list[str]:
    """The cases that a plain `check exercise` uses, and all that does not depend on the seed."""

    def faults() -> Iterator[str]:
        case_set = draw_case_set(task)
        try:
            case_set.verify()
        except Redraw as redraw:
            yield f"The practice cases break this: {redraw}. Mend that, or try another `practice_seed`."
        yield from _right_answers(case_set)
        for language in LANGUAGES.values():
            yield from language_faults(case_set, language, launcher)
        yield from _idle_checks(case_set)
        yield from _unfair_scores(case_set)
        yield from _unseeded_cases(case_set)
        yield from _one_random_stream(case_set)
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


def _idle_checks(case_set: CaseSet) -> Iterator[str]:
    exercise = case_set.exercise
    idle = set(case_set.examine(exercise.right_forms[0]).checks)
    for form in [*(form for mistake in exercise.mistakes for form in mistake.forms), *exercise.other_wrong]:
        idle -= {name for name, problems in case_set.examine(form).checks.items() if problems}
    for name in sorted(idle):
        yield f"Nothing fails the check {name!r}. Add a mistake or an `also_wrong` that does."


def _unfair_scores(case_set: CaseSet) -> Iterator[str]:
    exercise = case_set.exercise
    for name, respond in junk_responders(case_set):
        marks = Examination(exercise, case_set.cases, respond).run()
        if (score := scoring.score(exercise, marks)) > scoring.JUNK:
            taken = f"are taken for {' and '.join(marks.mistake_ids)}, and " if marks.named else ""
            yield (
                f"Arbitrary values ({name}) {taken}earn {score:.0%}, where the most is {scoring.JUNK:.0%}. "
                "Add a case or a check that they fail."
            )
    for form in (form for mistake in exercise.mistakes for form in mistake.forms):
        marks = case_set.examine(form)
        score = scoring.score(exercise, marks)
        if marks.named and score < LEAST_FOR_A_MISTAKE and not scoring.is_constant(marks.attempts):
            yield f"The mistake {form} earns {score:.0%}, where the least is {LEAST_FOR_A_MISTAKE:.0%}."


def _unseeded_cases(case_set: CaseSet) -> Iterator[str]:
    """The cases that decide a grade come from another seed, and must not be those that students have seen."""
    key, right = case_set.key, case_set.responder(case_set.exercise.right_forms[0])
    # Names and flags may well be the same in every draw. Numbers that are can be copied from the feedback.
    numbers = [name for name, kind in key.fields.items() if isinstance(kind, Number) and not key.free]

    def is_known(case: Case, seen: Case) -> bool:
        if not numbers:
            return bool(protocol.encode(case.arguments) == protocol.encode(seen.arguments))
        new, old = right(case), key.answer(case_set.exercise.right_forms[0], case_set.attempt_at(seen))
        return all(_alike(key.same, name, new, old) for name in numbers if name in new)

    drawn = 0
    for seed in range(1_000, 1_000 + MAX_DRAWS):
        with contextlib.suppress(Redraw):
            cases = draw_cases(case_set.task, case_set.exercise, seed)
            if not all(any(is_known(case, seen) for seen in case_set.cases) for case in cases):
                return
            if (drawn := drawn + 1) == 3:
                yield (
                    "The cases ignore their seed: other seeds give the same answers, so those that decide a grade "
                    "would be the practice ones. Draw the data from the `seed` that `cases` is given."
                )
                return


def _alike(same: Callable[[str, Any, Any], bool], name: str, new: Answer, old: Answer) -> bool:
    has_other_names = isinstance(new[name], dict) and new[name].keys() != old.get(name, {}).keys()
    return name in old and not has_other_names and same(name, new[name], old[name])


def _one_random_stream(case_set: CaseSet) -> Iterator[str]:
    """A right answer with another generator differs from the reference as much as another seed does."""
    key, right = case_set.key, case_set.responder(case_set.exercise.right_forms[0])
    exact = [name for name in key.judged if name not in key.simulated and not key.free]
    for case in case_set.cases:
        seeds = [name for name, value in case.arguments.items() if isinstance(value, int) and _is_seed(name)]
        first, other = right(case), right(case.but(**{name: case.arguments[name] + 1 for name in seeds}))
        for name in (name for name in exact if name in first and not _alike(key.same, name, first, other)):
            yield (
                f"The right `{name}` depends on the random numbers, so a right answer with another generator would "
                "fail. Declare it as `Simulated()`."
            )
            return


def _is_seed(parameter: str) -> bool:
    return "seed" in parameter or parameter == "random_state"


def _lopsided(question: ChoicePrompt) -> Iterator[str]:
    right = [len(option.text) for option in question.options.values() if option.right]
    wrong = [len(option.text) for option in question.options.values() if not option.right]
    if len(right) != 1 or not wrong:
        yield "The question needs exactly one right option, and at least one wrong."
    elif not 0.85 * min(wrong) <= right[0] <= 1.15 * max(wrong):
        yield "The question's right option stands out by its length."
