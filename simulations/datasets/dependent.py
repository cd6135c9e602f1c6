"""Rows that are not independent: repeated measurements, and periods of time."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from simulations.datasets.dataset import MOST_ROWS, Columns, Process, TrueModel, parameter, rows
from simulations.errors import StatisticsError
from simulations.stream import RStream

GROUPED_MODEL = "score ~ hours + age + prior_gpa + sleep + commute + job + anxiety"

# What stays the same within a subject, with its range. None of it moves the score.
TRAITS = {
    "age": (18, 30),
    "prior_gpa": (2, 4),
    "sleep": (5, 9),
    "commute": (0, 8),
    "job": (0, 20),
    "anxiety": (1, 7),
}


@dataclass(frozen=True, kw_only=True)
class Grouped(Process):
    """Repeated quizzes of a few subjects, whom a fit can recognise by their six traits."""

    seed = 1
    columns: ClassVar = {
        "subject": "the subject's id (text); subjects have unequal numbers of rows",
        "score": "quiz score (points)",
        "hours": "time spent preparing for this quiz (hours)",
        "age": "the subject's age (years)",
        "prior_gpa": "the subject's grade point average (2 to 4)",
        "sleep": "the subject's usual sleep (hours a night)",
        "commute": "the subject's travel (hours a week)",
        "job": "the subject's paid work (hours a week)",
        "anxiety": "the subject's test anxiety (1 to 7)",
    }
    never_missing = ("score",)

    n: int = rows(150)
    subjects: int = parameter(24, "number of subjects", 2, MOST_ROWS)
    intercept: float = parameter(55.0, "mean score with no preparation")
    slope: float = parameter(2.0, "points for each hour")
    icc: float = parameter(0.9, "intraclass correlation: the subjects' share of the noise variance", 0, 1)
    noise_sd: float = parameter(10.0, "SD of score around its mean, subject effect included", low=0)

    def __post_init__(self) -> None:
        if self.n < self.subjects:
            raise StatisticsError(f"{self.n} rows are too few for {self.subjects} subjects. Lower subjects.")

    def draw(self, stream: RStream) -> Columns:
        traits = {name: stream.runif(self.subjects, *span).round(2) for name, span in TRAITS.items()}
        effect = math.sqrt(self.icc) * stream.rnorm(self.subjects)
        subject = np.repeat(np.arange(self.subjects), self.sizes(stream))
        hours = stream.runif(self.n, 0, 8).round(1)
        noise = effect[subject] + math.sqrt(1 - self.icc) * stream.rnorm(self.n)
        return {
            "subject": np.array([f"s{number + 1:03}" for number in range(self.subjects)])[subject],
            "score": (self.intercept + self.slope * hours + self.noise_sd * noise).round(1),
            "hours": hours,
            **{name: values[subject] for name, values in traits.items()},
        }

    def sizes(self, stream: RStream) -> list[int]:
        """Two rows each where there are enough, and the rest in unequal shares."""
        least = min(2, self.n // self.subjects)
        shares = np.cumsum(stream.runif(self.subjects) ** 2)
        ends = np.round(shares / shares[-1] * (self.n - least * self.subjects))
        return [least + int(extra) for extra in np.diff(ends, prepend=0)]

    def truth(self) -> TrueModel:
        return TrueModel("score ~ hours", {"Intercept": self.intercept, "hours": self.slope}, self.noise_sd)


@dataclass(frozen=True, kw_only=True)
class TimeSeries(Process):
    """Weekly sales of several shops, around a level that drifts upwards and wanders."""

    seed = 1
    columns: ClassVar = {
        "period": "week, from 1; each has several rows",
        "sales": "sales of one shop (hundreds of dollars)",
        "price": "price (dollars)",
        "adverts": "spending on adverts (hundreds of dollars)",
    }
    never_missing = ("sales",)

    n: int = rows(200)
    periods: int = parameter(40, "number of weeks", 2, MOST_ROWS)
    intercept: float = parameter(100.0, "mean sales with every predictor at 0")
    price_slope: float = parameter(-3.0, "change in sales for each dollar of price")
    adverts_slope: float = parameter(1.5, "change in sales for each unit of adverts")
    drift: float = parameter(0.5, "mean weekly step of the level")
    wander_sd: float = parameter(2.5, "SD of the weekly step of the level", low=0)
    noise_sd: float = parameter(3.0, "SD of sales around the week's level", low=0)

    def __post_init__(self) -> None:
        if self.n < self.periods:
            raise StatisticsError(f"{self.n} rows are too few for {self.periods} periods. Lower periods.")

    def draw(self, stream: RStream) -> Columns:
        level = self.intercept + np.cumsum(stream.rnorm(self.periods, self.drift, self.wander_sd))
        week = np.arange(self.n, dtype=np.int64) * self.periods // self.n
        price = stream.runif(self.n, 6, 12).round(2)
        adverts = stream.runif(self.n, 0, 10).round(1)
        mean = level[week] + self.price_slope * price + self.adverts_slope * adverts
        sales = stream.rnorm(self.n, mean, self.noise_sd).round(1)
        return {"period": week + 1, "sales": sales, "price": price, "adverts": adverts}

    def truth(self) -> TrueModel:
        """The mean over all paths of the level. The noise is that around one path."""
        slopes = {"price": self.price_slope, "adverts": self.adverts_slope, "period": self.drift}
        coefficients = {"Intercept": self.intercept, **slopes}
        return TrueModel("sales ~ price + adverts + period", coefficients, self.noise_sd)
