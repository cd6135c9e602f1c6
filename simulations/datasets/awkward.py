"""Independent rows with one difficulty each: collinearity, too many columns, a skewed response."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from simulations.datasets.dataset import Columns, Process, TrueModel, parameter, rows
from simulations.errors import StatisticsError
from simulations.stream import RStream

MOST_CELLS = 100_000_000


@dataclass(frozen=True, kw_only=True)
class Collinear(Process):
    """An exposure that moves almost in step with a confounder."""

    seed = 1
    columns: ClassVar = {
        "y": "response (no unit)",
        "exposure": "the predictor of interest (mean 10, SD 2)",
        "confounder": "moves both the exposure and y (mean 10, SD 2)",
        "other": "moves y alone (mean 10, SD 2)",
    }
    never_missing = ("y",)

    n: int = rows(100)
    intercept: float = parameter(5.0, "mean of y with every predictor at 0")
    exposure_slope: float = parameter(1.0, "coefficient of exposure")
    confounder_slope: float = parameter(0.8, "coefficient of confounder")
    other_slope: float = parameter(0.5, "coefficient of other")
    correlation: float = parameter(0.95, "correlation of exposure with confounder", -0.9999, 0.9999)
    noise_sd: float = parameter(3.0, "SD of y around its mean", low=0)

    def draw(self, stream: RStream) -> Columns:
        shared, own, apart = (stream.rnorm(self.n) for _ in range(3))
        mixed = self.correlation * shared + math.sqrt(1 - self.correlation**2) * own
        exposure, confounder, other = ((10 + 2 * z).round(3) for z in (mixed, shared, apart))
        mean = self.exposure_slope * exposure + self.confounder_slope * confounder + self.other_slope * other
        y = stream.rnorm(self.n, self.intercept + mean, self.noise_sd).round(3)
        return {"y": y, "exposure": exposure, "confounder": confounder, "other": other}

    def truth(self) -> TrueModel:
        slopes = {"exposure": self.exposure_slope, "confounder": self.confounder_slope}
        coefficients = {"Intercept": self.intercept, **slopes, "other": self.other_slope}
        return TrueModel("y ~ exposure + confounder + other", coefficients, self.noise_sd)


@dataclass(frozen=True, kw_only=True)
class Wide(Process):
    """More candidate predictors than rows, nearly all of them noise."""

    seed = 1
    columns: ClassVar = {
        "y": "response (no unit)",
        "x1, x2, ...": "independent standard normal candidates; the first `signals` of them move y",
    }
    never_missing = ("y",)

    n: int = rows(60)
    predictors: int = parameter(100, "number of candidates", 1, 20_000)
    signals: int = parameter(3, "number of candidates that move y", 0, 20_000)
    slope: float = parameter(0.5, "size of each real coefficient; their signs alternate")
    noise_sd: float = parameter(1.0, "SD of y around its mean", low=0)

    def __post_init__(self) -> None:
        if self.signals > self.predictors:
            raise StatisticsError(f"signals ({self.signals}) cannot exceed predictors ({self.predictors}).")
        if self.n * self.predictors > MOST_CELLS:
            raise StatisticsError(f"n times predictors may be at most {MOST_CELLS:,}.")

    @property
    def slopes(self) -> dict[str, float]:
        return {f"x{j + 1}": self.slope * (-1) ** j for j in range(self.signals)}

    def draw(self, stream: RStream) -> Columns:
        values = stream.rnorm(self.predictors * self.n).round(3).reshape(self.predictors, self.n)
        candidates = {f"x{j + 1}": column for j, column in enumerate(values)}
        mean = sum(slope * candidates[name] for name, slope in self.slopes.items())
        return {"y": stream.rnorm(self.n, mean, self.noise_sd).round(3), **candidates}

    def truth(self) -> TrueModel:
        formula = f"y ~ {' + '.join(self.slopes) or 1}"
        return TrueModel(formula, {"Intercept": 0.0, **self.slopes}, self.noise_sd)


@dataclass(frozen=True, kw_only=True)
class Skewed(Process):
    """Rents, which are positive and skewed. Their logarithm is linear in the predictors."""

    seed = 1
    columns: ClassVar = {
        "rent": "rent (dollars a month)",
        "area": "floor area (square metres)",
        "distance": "distance from campus (kilometres)",
    }
    never_missing = ("rent",)

    n: int = rows(120)
    intercept: float = parameter(6.3, "mean log rent with both predictors at 0", 0, 20)
    area_slope: float = parameter(0.012, "change in log rent for each square metre", -0.1, 0.1)
    distance_slope: float = parameter(-0.06, "change in log rent for each kilometre", -1, 1)
    noise_sd: float = parameter(0.35, "SD of log rent around its mean", 0, 3)

    def draw(self, stream: RStream) -> Columns:
        area = stream.runif(self.n, 20, 120).round(1)
        distance = stream.runif(self.n, 0.2, 12).round(1)
        mean = self.intercept + self.area_slope * area + self.distance_slope * distance
        rent = np.exp(stream.rnorm(self.n, mean, self.noise_sd)).round(2)
        return {"rent": np.maximum(rent, 0.01), "area": area, "distance": distance}

    def truth(self) -> TrueModel:
        coefficients = {"Intercept": self.intercept, "area": self.area_slope, "distance": self.distance_slope}
        return TrueModel("log(rent) ~ area + distance", coefficients, self.noise_sd)
