"""Pools of quiz questions: each exercise's choice in several orders, and its calculation on several tables."""

import importlib
import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import combinations

import numpy as np

from checker.authoring import Calculation, Redraw, require, until_sound
from checker.authoring.exercise import ChoicePrompt
from checker.errors import InputError
from checker.lms.quiz import Pool, Question, Response
from checker.packs.pack import Task
from checker.render.html import environment, render_page

QUIZ_MODULE = "quiz"
LAST_DIGITS = 2  # The tolerance, in units of the last decimal asked for. It forgives rounding on the way.
MARGIN = 5  # Tolerances between any two of the right number and the mistaken ones.
MOST_DRAWS = 2_000

Draw = Callable[[np.random.Generator], Calculation]


def quiz_pools(tasks: list[Task], count: int, seed: int | None) -> list[Pool]:
    pools = [pool for task in tasks for pool in _pools(task, count, seed)]
    if not pools:
        raise InputError("These exercises have neither a question nor a calculation, so they make no quiz.")
    return pools


def _pools(task: Task, count: int, seed: int | None) -> Iterator[Pool]:
    rng = np.random.default_rng(None if seed is None else [seed, task.number])
    title, choice = f"{task.number}. {task.title}", task.load().choice_prompt
    if choice and any(option.right for option in choice.options.values()):
        yield Pool(f"{title} (choice)", [_choice(choice, rng) for _ in range(count)])
    try:
        if draw := _draw_of(task):
            tables = [until_sound(lambda: _separated(draw(rng)), MOST_DRAWS) for _ in range(count)]
            yield Pool(f"{title} (calculation)", [_numeric(table, task) for table in tables])
    except Exception as error:
        cause = (
            f"no draw met this: {error}" if isinstance(error, Redraw) else f"{type(error).__name__}: {error}"
        )
        raise InputError(f"{task.path.with_stem(QUIZ_MODULE)}, exercise {task.number}: {cause}") from error


def _draw_of(task: Task) -> Draw | None:
    if not task.path.with_stem(QUIZ_MODULE).is_file():
        return None
    draws: dict[int, Draw] = importlib.import_module(f"{task.package}.{QUIZ_MODULE}").CALCULATIONS
    return draws.get(task.number)


def _choice(choice: ChoicePrompt, rng: np.random.Generator) -> Question:
    """Of several right options, a variant shows one."""
    listed = list(choice.options.values())
    options = [listed[at] for at in rng.permutation(len(listed))]
    right = next(option for option in options if option.right)
    shown = [option for option in options if option is right or not option.right]
    responses = [Response(_html(one.text, "inline_prose"), _html(one.reply), one.right) for one in shown]
    return Question(_html(choice.text), responses)


def _tolerance(calculation: Calculation) -> Decimal:
    return Decimal(LAST_DIGITS).scaleb(-calculation.decimals)


def _separated(calculation: Calculation) -> Calculation:
    numbers = {"the answer": calculation.answer, **calculation.mistakes}
    require(all(map(math.isfinite, numbers.values())), "every number is finite")
    for one, other in combinations(numbers, 2):
        gap = abs(numbers[one] - numbers[other])
        require(gap >= MARGIN * float(_tolerance(calculation)), f"{one} and {other} are well apart")
    return calculation


def _numeric(calculation: Calculation, task: Task) -> Question:
    diagnoses = {
        mistake.misconception.id: mistake.misconception for mistake in reversed(task.load().mistakes)
    }
    if unknown := calculation.mistakes.keys() - diagnoses:
        raise ValueError(f"the exercise has no mistake {min(unknown)!r}")

    def written(number: float) -> str:
        return f"{round(number, calculation.decimals) + 0.0:.{calculation.decimals}f}"

    responses = [Response(written(calculation.answer), "", right=True)]
    for name, number in calculation.mistakes.items():
        headline, *paragraphs = diagnoses[name].paragraphs  # The last is advice about code.
        responses.append(
            Response(written(number), _html("\n\n".join([f"**{headline}**", *paragraphs[:-1]])), False)
        )
    table = calculation.table.astype(object).where(calculation.table.notna(), "missing")
    text = render_page("quiz/calculation.html", calculation=calculation, rows=table.to_numpy().tolist())
    return Question(text, responses, _tolerance(calculation))


def _html(markdown: str, kind: str = "prose") -> str:
    to_html: Callable[..., object] = environment().filters[kind]
    return str(to_html(markdown)).strip()
