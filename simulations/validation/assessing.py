"""The scores of one model."""

import math
from dataclasses import dataclass

import numpy as np

from simulations.formulas import Design
from simulations.formulas.learning import Floats
from simulations.validation.collinearity import variance_inflation
from simulations.validation.fitting import Fit, Logistic, log_loss, mse
from simulations.validation.folds import Folds
from simulations.validation.held_out import HeldOut, cross_validate
from simulations.validation.results import ModelResult
from simulations.validation.scales import transform_of


@dataclass(frozen=True)
class Contest:
    """What all models of a comparison share."""

    response: str
    observed: Floats
    method: type[Fit]
    folds: list[Folds]

    def fit(self, design: Design) -> Fit:
        return self.method(design.X, design.y, design.offset)

    def rescales(self, design: Design) -> bool:
        return design.formula.response.name != self.response

    def on_scale(self, design: Design, predictions: Floats) -> Floats:
        transform = transform_of(design)
        with np.errstate(over="ignore"):
            return transform.undo(predictions) if transform and self.rescales(design) else predictions


def assess(design: Design, contest: Contest) -> ModelResult:
    fit = contest.fit(design)
    repeats = [cross_validate(design, fit, folds) for folds in contest.folds]
    predictions = contest.on_scale(design, np.array([repeat.predictions for repeat in repeats]))
    y, fitted = contest.observed, contest.on_scale(design, fit.fitted)
    held = contest.folds[0].held_out
    train_mse, cv_mse = mse(y, fitted), mse(y[held], predictions[:, held])

    as_fitted, parameters = fit.likelihood()
    original = as_fitted if design.formula.response.name in design.table else math.nan
    if transform := transform_of(design):
        original = as_fitted + transform.log_jacobian(design.table[design.formula.response.column])
    log_likelihood = original if contest.rescales(design) else as_fitted

    logistic = isinstance(fit, Logistic)
    return ModelResult(
        formula=design.formula.text,
        coefficients=fit.rank,
        train_mse=train_mse,
        train_r2=r_squared(y, train_mse),
        cv_mse=cv_mse,
        cv_r2=r_squared(y[held], cv_mse),
        train_log_loss=log_loss(y, fitted) if logistic else None,
        cv_log_loss=log_loss(y[held], predictions[:, held]) if logistic else None,
        aic=2 * parameters - 2 * log_likelihood,
        bic=math.log(len(y)) * parameters - 2 * log_likelihood,
        aic_as_fitted=2 * parameters - 2 * as_fitted,
        aic_original_scale=2 * parameters - 2 * original,
        vif=variance_inflation(design, fit),
        term_columns={term: len(own) for term, own in design.terms.items() if term},
        predictions=predictions,
        notes=cautions(design, fit, repeats),
    )


def r_squared(y: Floats, mean_squared_error: float) -> float:
    variance = float(y.var())
    return 1 - mean_squared_error / variance if variance else math.nan


def cautions(design: Design, fit: Fit, repeats: list[HeldOut]) -> list[str]:
    notes = []
    if fit.rank < len(design.columns):
        notes.append(
            f"Only {fit.rank:,} of its {len(design.columns):,} columns are independent of the others."
        )
    if undetermined := sum(repeat.undetermined_rows for repeat in repeats):
        notes.append(
            f"The training rows leave {undetermined:,} of its held-out predictions undetermined. "
            "They come from the fit with the smallest coefficients."
        )
    if separated := fit.separated + sum(repeat.separated_folds for repeat in repeats):
        notes.append(
            f"In {separated:,} of its fits the predictors separate the outcomes, so some probabilities "
            "run to 0 or 1 and the log loss is unreliable."
        )
    return notes
