"""A number that is found by simulation, so that no two right answers are the same."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.authoring.cases import Array, Case
from checker.authoring.quantities import Number

REPLICATES = 40
FALSE_FAILURES = 1e-6  # For each value, where the simulation error is normal.


class Band(float):
    """The mean of many right answers, and how far from it one more may fall."""

    margin: float


@dataclass(frozen=True)
class Simulated(Number):
    """The reference is run with many values of the argument `seed`, and an answer must lie among its results."""

    seed: str = "seed"

    def replicates(self, case: Case) -> list[Case]:
        if self.seed not in case.arguments:
            raise ValueError(f"a Simulated result needs an argument called {self.seed}")
        return [case.but(**{self.seed: seed}) for seed in range(1, REPLICATES + 1)]

    def read_each(self, values: Array, what: str) -> Array:
        raise ValueError("Simulated is for single values, and not for one in each row")

    def same(self, got: Any, wanted: Any, slack: float = 1) -> Any:
        # The band is wide already: a mistake need only lie twice as far off to be told apart with room to spare.
        margin = getattr(wanted, "margin", 0) * min(slack, 2)
        return super().same(got, wanted, slack) or abs(got - wanted) <= margin + self.absolute


def band(results: list[Any]) -> Any:
    """The prediction interval for one more result; or one for each name, where the results are dicts."""
    if isinstance(results[0], dict):
        return {name: band([result[name] for result in results]) for name in results[0]}
    middle = Band(np.mean(results))
    middle.margin = _multiplier() * float(np.std(results, ddof=1))
    return middle


@functools.cache
def _multiplier() -> float:
    from scipy.special import stdtrit

    return float(-stdtrit(REPLICATES - 1, FALSE_FAILURES / 2) * np.sqrt(1 + 1 / REPLICATES))
