"""One division of the rows into folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.intp]

NEVER_HELD_OUT = -1


@dataclass(frozen=True, eq=False)
class Folds:
    """`labels` gives each row's fold, from 0. Iterate for the (train, test) positions of each fold.

    A fold is predicted from all other rows or, if `forward`, from those with a lower label.
    """

    labels: Positions
    rule: str
    forward: bool = False
    names: NDArray[Any] | None = None  # What the user calls each fold, if not 1, 2, ...

    @cached_property
    def held_out(self) -> NDArray[np.bool_]:
        return np.asarray(self.labels != NEVER_HELD_OUT)

    @cached_property
    def sizes(self) -> Positions:
        return np.bincount(self.labels + 1)[1:]

    @cached_property
    def tests(self) -> list[Positions]:
        narrow = (self.labels + 1).astype(np.min_scalar_type(len(self)))  # Sorts in linear time.
        order = np.argsort(narrow, kind="stable")
        ends = np.cumsum(self.sizes) + len(order) - self.sizes.sum()
        return [order[end - size : end] for size, end in zip(self.sizes.tolist(), ends.tolist(), strict=True)]

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[tuple[Positions, Positions]]:
        return ((self.train(fold), test) for fold, test in enumerate(self.tests))

    def train(self, fold: int) -> Positions:
        return np.flatnonzero(self.trains(np.array([fold]))[0])

    def trains(self, folds: Positions) -> NDArray[np.bool_]:
        """For each of several folds, whether each row is among its training rows."""
        return np.asarray(self.labels < folds[:, None] if self.forward else self.labels != folds[:, None])

    def name(self, fold: int) -> str:
        return f"fold {fold + 1}" if self.names is None else f"fold '{self.names[fold]}'"

    def within(self, fold: int) -> "Folds":
        """The other folds, as a division of this fold's training rows."""
        labels = self.labels[self.train(fold)]
        names = np.arange(1, len(self) + 1) if self.names is None else self.names
        return Folds(labels - (labels > fold), self.rule, self.forward, np.delete(names, fold))

    def unseen(self, codes: Positions) -> tuple[int, int] | None:
        """A level that some fold holds and its training rows lack, and that fold."""
        first = np.full(codes.max() + 1, len(self))
        last = np.full_like(first, NEVER_HELD_OUT)
        np.minimum.at(first, codes, self.labels)
        np.maximum.at(last, codes, self.labels)
        levels = np.flatnonzero((first != NEVER_HELD_OUT) & (self.forward | (first == last)))
        return (int(levels[0]), int(first[levels[0]])) if len(levels) else None
