"""What a study declares."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from simulations.datasets import Dataset, Parameter
from simulations.errors import unknown

# For each value of the setting, the value of each measure.
Outcome = dict[float, dict[str, float]]
# The parameters of the dataset that is sampled.
World = dict[str, Any]

MOST_ROWS = 5_000


class Seeds(NamedTuple):
    """One replication's seeds: for its sample, for the fresh data that give the true error, and for folds."""

    data: int
    fresh: int
    folds: int


@dataclass(frozen=True)
class Expectation:
    """What the reader guesses first: is one (setting, measure) lower than another, alike, or higher?"""

    question: str
    of: tuple[float, str]
    against: tuple[float, str]
    statistic: str = "mean"


@dataclass(frozen=True, kw_only=True)
class Study:
    name: str
    question: str
    method: str
    setting: str
    unit: str
    replicate: Callable[[Seeds], Outcome]
    effect: str
    # Given a row for each replication and a column for each (setting, measure): where did the effect appear?
    appears: Callable[[pd.DataFrame], "pd.Series[bool]"]
    expectation: Expectation | None = None
    why: str = ""
    # These three are filled in by `sampling`.
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    world: World = field(default_factory=dict)
    declare: Callable[[World], "Study"] | None = None

    def in_world(self, /, **changes: float) -> "Study":
        """The same study of a world with other parameters."""
        world = dict(self.world)
        for name, value in changes.items():
            if name not in self.parameters:
                raise unknown(f"{self.name} parameter", name, self.parameters)
            world[name] = self.parameters[name].checked(name, value)
        if self.declare is None:
            return self
        return replace(self.declare(world), parameters=self.parameters, world=world, declare=self.declare)

    @property
    def changes(self) -> World:
        return {name: value for name, value in self.world.items() if value != self.parameters[name].default}


def sampling(
    dataset: Dataset, *as_they_are: str, **own: tuple[float, float, float]
) -> Callable[[Callable[[World], Study]], Study]:
    """Makes a study of a function that declares it for any world.

    The names are the dataset's parameters that may be set, each keyword with a (default, low, high) of its own.
    """
    parameters = {
        name: Parameter(d, dataset.parameters[name].meaning, *ends) for name, (d, *ends) in own.items()
    }
    parameters |= {name: dataset.parameters[name] for name in as_they_are}

    def made(declare: Callable[[World], Study]) -> Study:
        world = {name: parameter.default for name, parameter in parameters.items()}
        return replace(declare(world), parameters=parameters, world=world, declare=declare)

    return made


def up_to(top: Any, steps: Iterable[Any]) -> list[Any]:
    """The values of a setting: the steps below the world's own value, and then that."""
    return [*sorted({step for step in steps if step < top}), top]


def noise(default: float) -> tuple[float, float, float]:
    """With no noise at all, every error would be rounding."""
    return default, 0.01, 50
