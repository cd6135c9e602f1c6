"""What every dataset has: checked parameters, documented columns, a true model and a seed."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simulations.errors import StatisticsError, unknown
from simulations.stream import RStream

Columns = dict[str, NDArray[Any]]
Number = TypeVar("Number", int, float)

MOST_ROWS = 10_000_000


@dataclass(frozen=True)
class Parameter:
    """A setting of a dataset. It is a whole number if its default is."""

    default: float
    meaning: str
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.meaning} ({self.low:,} to {self.high:,})"

    def checked(self, name: str, value: Any) -> float:
        whole = isinstance(self.default, int)
        valid = isinstance(value, Real) and self.low <= float(value) <= self.high
        if not valid or (whole and value != math.floor(value)):
            kind = "a whole number" if whole else "a number"
            shown = f"{value:.15g}" if isinstance(value, float) else repr(value)
            raise StatisticsError(
                f"{name} ({self.meaning}) must be {kind} from {self.low:,} to {self.high:,}, not {shown}."
            )
        return int(value) if whole else float(value)


def parameter(default: Number, meaning: str, low: float = -1_000, high: float = 1_000) -> Number:
    return field(default=default, metadata={"parameter": Parameter(default, meaning, low, high)})


def rows(default: int) -> int:
    return parameter(default, "rows", 2, MOST_ROWS)


@dataclass(frozen=True)
class TrueModel:
    """The mean of the response, and the standard deviation of a new case around it."""

    formula: str
    coefficients: dict[str, float]
    noise_sd: float


@dataclass(frozen=True, kw_only=True)
class Process(ABC):
    """How a dataset arises. The fields are its parameters, and the docstring is its summary."""

    seed: ClassVar[int]
    columns: ClassVar[dict[str, str]]
    # Outcomes, labels and times, which stay complete when values go missing.
    never_missing: ClassVar[tuple[str, ...]]

    missing: float = parameter(0.0, "share of predictor values left blank, at random", 0, 0.9)

    @abstractmethod
    def draw(self, stream: RStream) -> Columns: ...

    @abstractmethod
    def truth(self) -> TrueModel: ...


class Dataset:
    """Call it for a DataFrame: `curvature(seed=1, n=50, noise_sd=2)`."""

    def __init__(self, process: type[Process]) -> None:
        self._process = process
        self.name = process.__name__.lower()
        self.summary = " ".join((process.__doc__ or "").split())
        self.seed = process.seed
        self.columns = process.columns
        shared, *own = fields(process)
        self.parameters: dict[str, Parameter] = {f.name: f.metadata["parameter"] for f in [*own, shared]}

    def __call__(self, seed: int | None = None, **parameters: float) -> pd.DataFrame:
        process = self._with(parameters)
        stream = RStream(self.seed if seed is None else seed)
        columns = process.draw(stream)
        # The gaps are drawn last, so the values that remain are those of the complete data.
        for name, values in columns.items() if process.missing else ():
            if name not in process.never_missing and values.dtype.kind == "f":
                columns[name] = np.where(stream.runif(len(values)) < process.missing, np.nan, values)
        return pd.DataFrame(columns)

    def truth(self, **parameters: float) -> TrueModel:
        return self._with(parameters).truth()

    def description(self, **parameters: float) -> dict[str, dict[str, str]]:
        """The columns, the parameters and the true model, each as names with their meanings."""
        process = self._with(parameters)
        truth = process.truth()
        return {
            "Columns": self.columns,
            "Parameters": {
                f"{name}={getattr(process, name)}": str(about) for name, about in self.parameters.items()
            },
            f"True model, {truth.formula}": {
                name: f"{value:g}"
                for name, value in (truth.coefficients | {"noise SD": truth.noise_sd}).items()
            },
        }

    def _with(self, parameters: dict[str, float]) -> Process:
        for name in parameters:
            if name not in self.parameters:
                raise unknown(f"{self.name} parameter", name, self.parameters)
        return self._process(
            **{name: self.parameters[name].checked(name, v) for name, v in parameters.items()}
        )

    def __repr__(self) -> str:
        return f"<dataset {self.name}: {self.summary}>"
