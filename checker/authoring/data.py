"""A pack's own tables, and cases drawn from them."""

from pathlib import Path

import numpy as np

from checker.authoring.cases import Frame
from checker.tables import read_frame


def read_data(module: str, name: str) -> Frame:
    """The CSV or xlsx file of this name beside an exercise, which passes its `__file__`."""
    return read_frame(Path(module).parent / name).reset_index(drop=True)


def sample_rows(data: Frame, count: int, seed: int, *, shuffled_index: bool = False) -> Frame:
    """Some of the rows, in a random order. With a `shuffled_index`, they keep their labels."""
    if count > len(data):
        raise ValueError(f"a case cannot have {count} rows, since the table has only {len(data)}")
    # NumPy promises that this generator never changes, so a seed keeps giving the same rows.
    rows = data.iloc[np.random.RandomState([seed, count]).permutation(len(data))[:count]]
    return rows if shuffled_index else rows.reset_index(drop=True)
