"""The kinds of single value that a result is made of, and when two of them count as the same."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring.cases import Array
from checker.authoring.words import Misfit as Misfit
from checker.report import code


def _unwrap(value: Any) -> Any:
    """A lone value inside a list, array or Series is that value."""
    while isinstance(value, list | np.ndarray | pd.Series) and len(value) == 1:
        value = next(iter(value))
    return value.item() if isinstance(value, np.generic) else value


class Quantity(ABC):
    free = False  # Is this the student's own choice, to be judged by properties alone?

    @abstractmethod
    def convert(self, value: Any) -> Any:
        """The value in its standard form, or None if it is not of this kind."""

    @property
    @abstractmethod
    def wanted(self) -> str:
        """It may use a language's own words, as in "a {words.frame}"."""

    def read(self, value: Any, what: str) -> Any:
        converted = self.convert(_unwrap(value))
        if converted is None:
            raise Misfit(
                lambda words: (
                    f"{what} should be {self.wanted.format(words=words)}, but it is "
                    f"{words.describe(_unwrap(value))}."
                )
            )
        return converted

    def read_each(self, values: Array, what: str) -> Array:
        return np.array([self.read(value, f"Each value of {what}") for value in values.tolist()])

    def same(self, got: Any, wanted: Any, slack: float = 1) -> Any:
        return got == wanted

    def show(self, value: Any) -> str:
        return code(value, 40)


@dataclass(frozen=True)
class Number(Quantity):
    """The default tolerance forgives rounding to four decimals, even twice over, and little else."""

    absolute: float = 2e-4
    relative: float = 1e-5
    wanted = "a number"

    def convert(self, value: Any) -> float | None:
        return math.nan if value is None else float(value) if type(value) in (int, float) else None

    def read_each(self, values: Array, what: str) -> Array:
        return values.astype(float) if values.dtype.kind in "fi" else super().read_each(values, what)

    def same(self, got: Any, wanted: Any, slack: float = 1) -> Any:
        close = abs(got - wanted) <= slack * (self.absolute + self.relative * abs(wanted))
        return (close & (abs(wanted) < math.inf)) | (got == wanted) | ((got != got) & (wanted != wanted))

    def show(self, value: Any) -> str:
        if math.isnan(value):
            return "missing"
        return f"{value:.4f}" if abs(value) < 1e9 else f"{value:.4g}"


@dataclass(frozen=True)
class Name(Quantity):
    wanted = "a name, as text"

    def convert(self, value: Any) -> str | None:
        return value if isinstance(value, str) else None


@dataclass(frozen=True)
class Flag(Quantity):
    wanted = "{words.flag}"

    def convert(self, value: Any) -> bool | None:
        return bool(value) if isinstance(value, int | float) and value in (0, 1) else None

    def show(self, value: Any) -> str:
        return "true" if value else "false"


@dataclass(frozen=True)
class Label(Quantity):
    """A number or text of the student's own choosing, such as a fold's label. It is read as text."""

    free = True
    wanted = "a label (a number or text)"

    def convert(self, value: Any) -> str | None:
        if isinstance(value, float):
            return None if math.isnan(value) else str(int(value) if value.is_integer() else value)
        return str(value)[:60] if isinstance(value, int | str) else None


@dataclass(frozen=True)
class Rows(Quantity):
    """A DataFrame of the student's own choosing."""

    free = True
    wanted = "a {words.frame}"

    def convert(self, value: Any) -> pd.DataFrame | None:
        return value if isinstance(value, pd.DataFrame) and value.columns.is_unique else None
