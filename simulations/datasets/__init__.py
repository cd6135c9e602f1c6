"""Seeded datasets. Each is called for a DataFrame, as in `studyhabits(seed=1, n=500)`."""

from simulations.datasets.awkward import Collinear, Skewed, Wide
from simulations.datasets.course import KITCHEN_SINK, SMALL_MODEL, Curvature, StudyHabits
from simulations.datasets.dataset import Dataset, Parameter, TrueModel
from simulations.datasets.dependent import GROUPED_MODEL, Grouped, TimeSeries

curvature = Dataset(Curvature)
studyhabits = Dataset(StudyHabits)
grouped = Dataset(Grouped)
collinear = Dataset(Collinear)
timeseries = Dataset(TimeSeries)
wide = Dataset(Wide)
skewed = Dataset(Skewed)

DATASETS = {d.name: d for d in (curvature, studyhabits, grouped, collinear, timeseries, wide, skewed)}

__all__ = [
    "DATASETS",
    "GROUPED_MODEL",
    "KITCHEN_SINK",
    "SMALL_MODEL",
    "Dataset",
    "Parameter",
    "TrueModel",
    "collinear",
    "curvature",
    "grouped",
    "skewed",
    "studyhabits",
    "timeseries",
    "wide",
]
