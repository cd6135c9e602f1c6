"""Categorical values, and R's functions that make them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulations.errors import listing

MISSING = -1
MOST_INTERVALS = 2_000


@dataclass(frozen=True)
class Factor:
    """A categorical variable. Its first level is the baseline, and the others get a column each."""

    levels: list[str]
    codes: NDArray[np.intp]

    def __getitem__(self, rows: Any) -> "Factor":
        return Factor(self.levels, self.codes[rows])

    def labels(self) -> NDArray[Any]:
        return np.array([*self.levels, None], dtype=object)[self.codes]

    def numbers(self) -> NDArray[np.float64]:
        return np.where(self.codes == MISSING, np.nan, self.codes + 1)

    def position(self, level: Any) -> int:
        if label(level) not in self.levels:
            raise ValueError(f"{label(level)!r} is not one of the levels {listing(map(repr, self.levels))}")
        return self.levels.index(label(level))

    def with_levels(self, levels: list[str]) -> "Factor":
        """The same labels under other levels. A label that is not among them goes missing."""
        position = {level: code for code, level in enumerate(levels)}
        recoded = np.array([*(position.get(level, MISSING) for level in self.levels), MISSING])
        return Factor(levels, recoded[self.codes])

    def without_unused(self) -> "Factor":
        counts = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        return self if counts.all() else self.with_levels([self.levels[code] for code in counts.nonzero()[0]])


def label(value: Any) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def labels_of(values: Any) -> list[str]:
    return [label(value) for value in np.atleast_1d(values).tolist()]


def factor(x: Any, levels: Any = None, labels: Any = None, ordered: bool = False) -> Factor:
    """An ordered factor has other contrasts in R, which give the same fit."""
    if not isinstance(x, Factor):
        if np.ndim(x) != 1:
            raise ValueError("a factor must have one value for each row")
        codes, distinct = pd.factorize(x, sort=True)
        x = Factor(labels_of(distinct), codes)
    x = x.without_unused() if levels is None else x.with_levels(labels_of(levels))
    return x if labels is None else renamed(x, labels_of(labels))


def renamed(x: Factor, labels: list[str]) -> Factor:
    """Levels that are given one label are merged."""
    if len(labels) != len(x.levels):
        raise ValueError(f"there are {len(labels):,} labels for {len(x.levels):,} levels")
    return Factor(labels, x.codes).with_levels(list(dict.fromkeys(labels)))


def relevel(x: Any, ref: str | int) -> Factor:
    """`ref` is the new baseline, or its place among the levels."""
    old = factor(x)
    if isinstance(ref, int) and not 1 <= ref <= len(old.levels):
        raise ValueError(f'there is no level number {ref}. For the level of that name, write "{ref}"')
    first = old.levels[ref - 1 if isinstance(ref, int) else old.position(ref)]
    return old.with_levels(list(dict.fromkeys([first, *old.levels])))


def interaction(*parts: Any, drop: bool = False, sep: str = ".") -> Factor:
    """A level for each combination that occurs. As in R, the first factor varies fastest."""
    joint, *others = map(factor, parts)
    for other in others:
        count = len(joint.levels)
        absent = (joint.codes == MISSING) | (other.codes == MISSING)
        codes, pairs = pd.factorize(np.where(absent, np.nan, joint.codes + count * other.codes), sort=True)
        names = [joint.levels[pair % count] + sep + other.levels[pair // count] for pair in map(int, pairs)]
        joint = Factor(names, codes)
    return joint


def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Factor | NDArray[np.float64]:
    """`breaks` is the intervals' ends, or their number. A value outside them goes missing."""
    x, ends = np.asarray(x, dtype=np.float64), np.sort(np.atleast_1d(breaks).astype(np.float64))
    if len(ends) == 1:
        if not 2 <= ends[0] <= MOST_INTERVALS:
            raise ValueError(f"the number of intervals must be from 2 to {MOST_INTERVALS:,}")
        low, high = np.nanmin(x), np.nanmax(x)
        ends = np.linspace(low, high, int(ends[0]) + 1)
        ends[[0, -1]] = low - (high - low) / 1_000, high + (high - low) / 1_000
    if not (np.diff(ends) > 0).all():
        raise ValueError("two of its breaks are the same")
    codes = np.searchsorted(ends, x, side="left" if right else "right") - 1
    if include_lowest:
        codes[x == ends[0 if right else -1]] = 0 if right else len(ends) - 2
    codes[codes == len(ends) - 1] = MISSING
    digits = next(d for d in range(dig_lab, 18) if len({f"{end:.{d}g}" for end in ends}) == len(ends))
    spans = [f"{low:.{digits}g},{high:.{digits}g}" for low, high in pairwise(ends)]
    binned = Factor([f"({span}]" if right else f"[{span})" for span in spans], codes)
    if labels is False:
        return binned.numbers()
    return binned if labels is None else renamed(binned, labels_of(labels))
