"""What a comparison found. Errors are pooled over all held-out predictions."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from simulations.formulas.learning import Floats
from simulations.validation.folds import Folds


@dataclass(frozen=True, eq=False)
class ModelResult:
    formula: str
    coefficients: int
    train_mse: float
    train_r2: float
    cv_mse: float
    cv_r2: float
    train_log_loss: float | None
    cv_log_loss: float | None
    aic: float
    bic: float
    aic_as_fitted: float
    aic_original_scale: float
    vif: dict[str, float]
    term_columns: dict[str, int]
    predictions: Floats = field(repr=False)  # A row for each repeat; NaN where never held out.
    notes: list[str]

    @property
    def train_rmse(self) -> float:
        return math.sqrt(self.train_mse)

    @property
    def cv_rmse(self) -> float:
        return math.sqrt(self.cv_mse)

    @property
    def gap(self) -> float:
        """The optimism of the training fit: held-out RMSE less training RMSE."""
        return self.cv_rmse - self.train_rmse

    @property
    def vif_adjusted(self) -> dict[str, float]:
        """GVIF^(1/(2 df)): how many times wider a term's intervals are, whatever its number of columns."""
        return {term: vif ** (1 / (2 * self.term_columns[term])) for term, vif in self.vif.items()}

    def scores(self) -> dict[str, float]:
        names = ["coefficients", "train_r2", "train_rmse", "cv_rmse", "gap", "train_mse", "cv_mse", "cv_r2"]
        names += ["aic", "bic", "aic_as_fitted", "aic_original_scale"]
        scores = {name: getattr(self, name) for name in names}
        if self.cv_log_loss is not None:
            scores |= {"train_brier": self.train_mse, "cv_brier": self.cv_mse}
            scores |= {"train_log_loss": self.train_log_loss, "cv_log_loss": self.cv_log_loss}
        return scores


@dataclass(frozen=True)
class Difference:
    """One model's held-out MSE less another's, on the same rows, and in how many `units` it is higher."""

    mse: float
    standard_error: float
    worse_in: int
    out_of: int
    units: str
    beyond_noise: bool  # By a two-sided t test at 5%.
    share_of_one_row: float  # How much of the difference comes from the row that adds most.


@dataclass(frozen=True, eq=False)
class Selection:
    """The error of choosing by cross-validation, judged on folds that had no say in the choice."""

    cv_mse: float
    chosen: dict[str, int]
    predictions: Floats = field(repr=False)


@dataclass(frozen=True)
class Suspicion:
    """A reason to doubt the scores of `models`. Its kind is "leak" or "subjects"."""

    kind: str
    columns: list[str]
    models: list[str]
    message: str


@dataclass(frozen=True, eq=False)
class Comparison:
    models: dict[str, ModelResult]
    response: str
    family: str
    observed: Floats = field(repr=False)
    index: "pd.Index[Any]" = field(repr=False)
    folds: list[Folds] = field(repr=False)
    rows_dropped: int
    missing: dict[str, int]
    notes: list[str]
    selection: Selection | None
    # Looking through the table can take longer than the fits, so it waits until it is asked for.
    scrutinise: Callable[[], list[Suspicion]] = field(repr=False)

    @cached_property
    def suspicions(self) -> list[Suspicion]:
        return self.scrutinise()

    @property
    def rule(self) -> str:
        return self.folds[0].rule

    @property
    def best(self) -> str:
        """The lowest held-out MSE. Among models that only rounding separates, the first."""
        lowest = min(model.cv_mse for model in self.models.values())
        return next(name for name, model in self.models.items() if model.cv_mse <= lowest * (1 + 1e-10))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame([model.scores() for model in self.models.values()], index=list(self.models))

    def predictions(self, name: str | None = None) -> pd.DataFrame:
        """The held-out rows with their predictions, averaged over repeats. By default the best model's."""
        predicted = self.models[name or self.best].predictions.mean(axis=0)
        columns = {"observed": self.observed, "predicted": predicted, "error": self.observed - predicted}
        return pd.DataFrame(columns, index=self.index).iloc[np.flatnonzero(self.folds[0].held_out)]

    def worst_rows(self, name: str | None = None, count: int = 5) -> pd.DataFrame:
        rows = self.predictions(name)
        return rows.iloc[rows["error"].abs().reset_index(drop=True).nlargest(count).index]

    def difference(self, name: str, other: str | None = None) -> Difference:
        """By default against the best model. The spread is between folds, or between rows of one split."""
        from scipy.special import stdtrit

        own, others = ((self.observed - self.models[n].predictions) ** 2 for n in (name, other or self.best))
        excess = np.where(np.isclose(own, others, rtol=1e-9, atol=0), 0, own - others)
        held = self.folds[0].held_out
        by_fold = len(self.folds[0]) > 1
        units = [folds.labels[held] if by_fold else np.arange(held.sum()) for folds in self.folds]
        totals = np.array([np.bincount(unit, row[held]) for unit, row in zip(units, excess, strict=True)])
        sizes = np.array([np.bincount(unit) for unit in units])
        mean, count = totals.sum() / sizes.sum(), totals.shape[1]
        # Repeats reuse the same rows, so they steady the standard error and do not shrink it.
        squares = ((totals - sizes * mean) ** 2).sum(axis=1).mean()
        error = math.sqrt(squares * count / (count - 1)) / held.sum() if count > 1 else math.inf
        kind = "rows" if sizes.max() == 1 else "folds"
        beyond_noise = bool(count > 1 and abs(mean) > stdtrit(count - 1, 0.975) * error)
        share = float(excess[:, held].sum(axis=0).max() / totals.sum()) if 0 < mean < math.inf else 0.0
        worse_in = int((totals > 0).sum())
        return Difference(float(mean), float(error), worse_in, totals.size, kind, beyond_noise, share)

    def record(self) -> dict[str, Any]:
        """The whole comparison as plain values."""
        best, selection = self.best, self.selection
        return {
            "response": self.response,
            "family": self.family,
            "loss": "Brier score" if self.family == "logistic" else "mean squared error",
            "rule": self.rule,
            "rows": len(self.observed),
            "rows_dropped": self.rows_dropped,
            "missing": self.missing,
            "best": best,
            "models": {
                name: {
                    "formula": model.formula,
                    **model.scores(),
                    "vif": model.vif,
                    "vif_adjusted": model.vif_adjusted,
                    "term_columns": model.term_columns,
                    "against_best": None if name == best else asdict(self.difference(name, best)),
                    "worst_rows": self.worst_rows(name)
                    .rename(index=str)
                    .reset_index(names="row")
                    .to_dict("records"),
                    "notes": model.notes,
                }
                for name, model in self.models.items()
            },
            "nested": selection and {"cv_mse": selection.cv_mse, "chosen": selection.chosen},
            "suspicions": [asdict(suspicion) for suspicion in self.suspicions],
            "notes": self.notes,
        }
