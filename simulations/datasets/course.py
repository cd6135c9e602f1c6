"""The two datasets of the course texts."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from simulations.datasets.dataset import Columns, Process, TrueModel, parameter, rows
from simulations.stream import RStream

SMALL_MODEL = "final ~ study + prior_gpa"
KITCHEN_SINK = "final ~ study * prior_gpa * attend * format + works"


@dataclass(frozen=True, kw_only=True)
class Curvature(Process):
    """A parabola with noise, dealt into folds. The defaults give the chapter's example exactly."""

    seed = 8561
    columns: ClassVar = {
        "x": "predictor, uniform from -2 to 2 (no unit)",
        "y": "response (no unit)",
        "fold": "fold label, from 1",
    }
    never_missing = ("y",)

    n: int = rows(100)
    intercept: float = parameter(2.0, "mean of y at x = 0")
    slope: float = parameter(1.0, "coefficient of x")
    curvature: float = parameter(0.7, "coefficient of x squared")
    noise_sd: float = parameter(1.5, "SD of y around the curve", low=0)
    folds: int = parameter(5, "number of folds", low=2)

    def draw(self, stream: RStream) -> Columns:
        x = stream.runif(self.n, -2, 2)
        y = stream.rnorm(self.n, self.intercept + self.slope * x + self.curvature * x**2, self.noise_sd)
        return {"x": x, "y": y, "fold": stream.sample(np.arange(self.n) % self.folds + 1)}

    def truth(self) -> TrueModel:
        coefficients = {"Intercept": self.intercept, "x": self.slope, "I(x ** 2)": self.curvature}
        return TrueModel("y ~ x + I(x**2)", coefficients, self.noise_sd)


MEAN_STUDY, MEAN_GPA = 7.5, 3.0
FORMATS = ["in_person"] * 4 + ["hybrid"] * 3 + ["online"] * 3


@dataclass(frozen=True, kw_only=True)
class StudyHabits(Process):
    """Students of one course. Only study hours and earlier grades move the final exam score."""

    seed = 33003
    columns: ClassVar = {
        "final": "final exam score (points, 0 to 100)",
        "study": "time spent studying (hours a week)",
        "prior_gpa": "grade point average before the course (0 to 4)",
        "attend": "share of classes attended (0 to 1)",
        "format": "in_person, hybrid or online",
        "works": "1 if the student has a job, else 0",
        "passed": "1 if final is at least 60, else 0",
    }
    never_missing = ("final",)

    n: int = rows(200)
    mean_final: float = parameter(70.4, "final score of an average student", 0, 100)
    study_slope: float = parameter(1.75, "points for each weekly hour, at the same GPA", -10, 10)
    gpa_slope: float = parameter(8.3, "points for each GPA point, at the same hours", -50, 50)
    correlation: float = parameter(0.55, "correlation of study with prior_gpa", -0.99, 0.99)
    noise_sd: float = parameter(8.95, "SD of final around its mean", 0, 50)

    def draw(self, stream: RStream) -> Columns:
        effort, talent, habit, luck = (stream.rnorm(self.n) for _ in range(4))
        ability = self.correlation * effort + math.sqrt(1 - self.correlation**2) * talent
        study = np.clip(MEAN_STUDY + 3.3 * effort, 0, None).round(1)
        prior_gpa = np.clip(MEAN_GPA + 0.45 * ability, 0, 4).round(2)
        mean = self.intercept + self.study_slope * study + self.gpa_slope * prior_gpa
        final = np.clip(mean + self.noise_sd * luck, 0, 100).round(1)
        return {
            "final": final,
            "study": study,
            "prior_gpa": prior_gpa,
            "attend": (1 / (1 + np.exp(-1.4 - 0.3 * effort - 0.8 * habit))).round(2),
            "format": stream.sample(FORMATS, self.n, replace=True),
            "works": (stream.runif(self.n) < 0.4).astype(np.int64),
            "passed": (final >= 60).astype(np.int64),
        }

    @property
    def intercept(self) -> float:
        return self.mean_final - self.study_slope * MEAN_STUDY - self.gpa_slope * MEAN_GPA

    def truth(self) -> TrueModel:
        coefficients = {"Intercept": self.intercept, "study": self.study_slope, "prior_gpa": self.gpa_slope}
        return TrueModel(SMALL_MODEL, coefficients, self.noise_sd)
