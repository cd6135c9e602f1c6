"""A value that code passed through, as a worker of any language reports it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from checker.authoring.cases import Array

KINDS = ("number", "flag", "text", "table", "list", "record", "fit", "none", "other")


@dataclass(frozen=True, eq=False)
class Value:
    kind: str
    shape: tuple[int, ...]
    numbers: Array  # A table's come column by column. A fit's are its response and then its design.
    texts: tuple[str, ...]  # Its texts, or the names of its columns.
    fitted: Array

    @classmethod
    def read(cls, plain: Any) -> "Value":
        match plain:
            case {
                "kind": kind,
                "shape": list(shape),
                "numbers": str(),
                "texts": list(texts),
                "fitted": str(),
            }:
                if kind in KINDS and all(type(size) is int and size >= 0 for size in shape):
                    numbers, fitted = (np.array(plain[part].split(), float) for part in ("numbers", "fitted"))
                    return cls(kind, tuple(shape), numbers, tuple(map(str, texts)), fitted)
        raise ValueError("not a value")

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_record(self) -> bool:
        return self.kind == "record" or (self.kind == "table" and self.shape[0] == 1)

    @cached_property
    def matrix(self) -> Array | None:
        if self.kind in ("list", "record") or not self.shape or not 0 < self.size == self.numbers.size:
            return None
        return self.numbers.reshape((self.shape[0], -1), order="F")

    @cached_property
    def sort(self) -> str:
        """What it could be used for. Two variables of one sort are easily taken for each other."""
        if self.kind not in ("number", "flag", "text", "table"):
            return self.kind
        if self.kind == "table" or (len(self.shape) > 1 and self.kind == "number"):
            return "column" if self.shape[1:] == (1,) else "table"
        one, many = {"flag": ("flag", "mask"), "text": ("text", "texts")}.get(
            self.kind, ("number", "numbers")
        )
        if one == "number" and self.numbers.size and (self.numbers == np.round(self.numbers)).all():
            one, many = ("count", "counts") if np.isfinite(self.numbers).all() else (one, many)
        return one if self.size == 1 else many

    def equals(self, other: "Value") -> bool:
        alike = (self.shape, self.texts, self.numbers.size) == (other.shape, other.texts, other.numbers.size)
        return alike and np.allclose(self.numbers, other.numbers, rtol=1e-8, atol=1e-10, equal_nan=True)


class Numbers:
    """A set of numbers, to as many digits as two ways of computing them can be expected to share."""

    def __init__(self, *parts: Array, slack: float = 1e-10) -> None:
        numbers = np.concatenate([np.zeros(1), *map(np.ravel, parts)])
        self.sorted, self.slack = np.unique(numbers[np.isfinite(numbers)]), slack

    def has(self, numbers: Array) -> Array:
        with np.errstate(all="ignore"):
            slack = 1e-8 * abs(numbers) + self.slack
            above = np.searchsorted(self.sorted, numbers - slack).clip(max=len(self.sorted) - 1)
            return np.asarray((abs(self.sorted[above] - numbers) <= slack) & np.isfinite(numbers))
