"""Nested cross-validation: what choosing the best model is worth on new rows."""

import numpy as np

from simulations.errors import StatisticsError
from simulations.formulas import Design
from simulations.formulas.learning import Floats
from simulations.validation.assessing import ChoicePrompt
from simulations.validation.fitting import LeastSquares, mse
from simulations.validation.folds import Folds
from simulations.validation.held_out import MOST_ROWS_REFITTED, cross_validate
from simulations.validation.results import ModelResult, Selection

MOST_FITS = 300**2


def nested_selection(
    question: ChoicePrompt, designs: dict[str, Design], models: dict[str, ModelResult]
) -> Selection:
    """In each fold, choose by cross-validation over the other folds, and take that model's predictions."""
    refits = question.method is not LeastSquares or any(d.formula.learns for d in designs.values())
    refuse_unsuitable(question.folds[0], refits)
    chosen = dict.fromkeys(designs, 0)
    predictions = np.empty((len(question.folds), len(question.observed)))
    for repeat, folds in enumerate(question.folds):
        for fold, (train, test) in enumerate(folds):
            inner = folds.within(fold)
            errors = {
                name: mse(question.observed[train], inner_predictions(question, design.subset(train), inner))
                for name, design in designs.items()
            }
            winner = min(errors, key=errors.__getitem__)
            chosen[winner] += 1
            predictions[repeat, test] = models[winner].predictions[repeat, test]
    return Selection(mse(question.observed, predictions), chosen, predictions)


def inner_predictions(question: ChoicePrompt, design: Design, folds: Folds) -> Floats:
    held_out = cross_validate(design, question.method(design.X, design.y), folds)
    return question.on_scale(design, held_out.predictions)


def refuse_unsuitable(folds: Folds, refits: bool) -> None:
    if folds.forward or len(folds) < 3:
        raise StatisticsError("Nested selection needs at least three folds, and not forward ones.")
    fits = len(folds) ** 2 if refits else len(folds)
    if fits > MOST_FITS or fits * len(folds.labels) > MOST_ROWS_REFITTED:
        raise StatisticsError(f"Nested selection over {len(folds):,} folds would take too long. Use fewer.")
