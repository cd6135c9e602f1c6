"""Compare models on rows that they did not see: `compare(data, formulas, KFold(10))`."""

from simulations.validation.comparing import compare
from simulations.validation.folds import Folds
from simulations.validation.results import Comparison, Difference, ModelResult, Selection, Suspicion
from simulations.validation.schemes import Forward, GivenFolds, Grouped, Holdout, KFold, LeaveOneOut, Scheme

__all__ = [
    "Comparison",
    "Difference",
    "Folds",
    "Forward",
    "GivenFolds",
    "Grouped",
    "Holdout",
    "KFold",
    "LeaveOneOut",
    "ModelResult",
    "Scheme",
    "Selection",
    "Suspicion",
    "compare",
]
