"""Answers of the right shape that ignore the task. The audit holds their score down."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring.cases import Answer, Array, Case
from checker.checking.drawing import CaseSet

Filler = Callable[[int, np.random.Generator], Array]  # Gives that many whole numbers.
FILLERS: dict[str, Filler] = {
    "zeros": lambda count, rng: np.zeros(count, dtype=int),
    "counting up": lambda count, rng: np.arange(count) + 1,
    "counting down": lambda count, rng: np.arange(count, 0, -1),
    "taking turns": lambda count, rng: np.arange(count) % 2,
    "random values": lambda count, rng: rng.integers(1000, size=count),
}


def junk_responders(case_set: CaseSet) -> Iterator[tuple[str, Callable[[Case], Answer]]]:
    right, kinds = case_set.responder(case_set.exercise.right_forms[0]), case_set.key.fields
    for name, filler in FILLERS.items():

        def respond(case: Case, filler: Filler = filler) -> Answer:
            rng = np.random.default_rng([case.size, *case.name.encode()])
            names = [name for given in case.arguments.values() if isinstance(given, dict) for name in given]
            names = names or [name for frame in case.frames.values() for name in frame] or ["a", "b"]

            def like(value: Any, free: bool) -> Any:
                if isinstance(value, dict):
                    return {key: like(item, free) for key, item in value.items()}
                if isinstance(value, pd.DataFrame):
                    table = next(iter(case.frames.values()), value)
                    return table[filler(len(table), rng) % 3 < 2]
                if isinstance(value, np.ndarray):
                    return np.array([as_kind(value[0], number, free) for number in filler(len(value), rng)])
                return as_kind(value, filler(1, rng)[0], free)

            def as_kind(value: Any, number: int, free: bool) -> Any:
                if isinstance(value, str):
                    return str(number if free else names[number % len(names)])
                return bool(number % 2) if isinstance(value, bool | np.bool_) else 1.5 * float(number)

            return {field: like(value, kinds[field].free) for field, value in right(case).items()}

        yield name, respond
