"""The ranges within which true parameters differ from student to student."""

from pathlib import Path
from typing import Any

from checker.errors import InputError
from checker.storage import read_toml
from checker.variants.manifest import Ranges
from simulations.datasets import DATASETS, Dataset
from simulations.errors import StatisticsError, unknown

RANGES_VERSION = 1
MOST_ROWS = 10_000
DEFAULT_RANGES: Ranges = {
    "studyhabits": {
        "mean_final": [66, 74],
        "study_slope": [1.3, 2.2],
        "gpa_slope": [6.5, 11],
        "correlation": [0.45, 0.65],
        "noise_sd": [7.5, 10],
    },
    "curvature": {"intercept": [1, 3], "slope": [0.5, 1.5], "curvature": [0.6, 1], "noise_sd": [1.2, 1.7]},
    "grouped": {"intercept": [48, 60], "slope": [1.5, 2.8], "icc": [0.85, 0.93], "noise_sd": [8, 12]},
}


def read_ranges(path: Path) -> Ranges:
    """The default ranges, with those of a TOML file in their place."""
    tables = read_toml(path, "noise_sd = [7.5, 10]")
    if tables.pop("version", RANGES_VERSION) != RANGES_VERSION:
        raise InputError(f"{path} is for a newer Heldout. This one reads version = {RANGES_VERSION}.")
    ranges = dict(DEFAULT_RANGES)
    try:
        for name, table in tables.items():
            if not isinstance(table, dict):
                raise StatisticsError(f"Put {name!r} below a dataset's heading, such as [studyhabits].")
            if name not in DATASETS:
                raise unknown("dataset", name, DATASETS)
            own = {key: _range(DATASETS[name], key, value) for key, value in table.items()}
            ranges[name] = ranges.get(name, {}) | own
    except StatisticsError as error:
        raise InputError(f"{path}: {error}") from error
    return ranges


def _range(dataset: Dataset, name: str, value: Any) -> list[float]:
    if name not in dataset.parameters:
        raise unknown(f"{dataset.name} parameter", name, dataset.parameters)
    label = f"{dataset.name}.{name}"
    ends = value if isinstance(value, list) else [value, value]
    if len(ends) != 2 or any(type(end) not in (int, float) for end in ends):
        raise StatisticsError(f"{label} should be a number, or two as in [1.5, 2], without quotes.")
    low, high = (dataset.parameters[name].checked(label, end) for end in ends)
    if low > high:
        raise StatisticsError(f"{label} should have its lower end first: [{high:g}, {low:g}].")
    if name == "n" and high > MOST_ROWS:
        raise StatisticsError(f"{label} may be at most {MOST_ROWS:,} in a variant.")
    if name == "missing" and high:
        raise StatisticsError(f"{label} must stay 0, as exercises count on complete data.")
    return [low, high]
