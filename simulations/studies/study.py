"""What a study declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

# For each value of the setting, the value of each measure.
Outcome = dict[float, dict[str, float]]


class Seeds(NamedTuple):
    """One replication's seeds: for its sample, for the fresh data that give the true error, and for folds."""

    data: int
    fresh: int
    folds: int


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
