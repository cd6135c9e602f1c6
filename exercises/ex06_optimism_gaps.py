"""The gap that gives overfitting away

A model's *optimism gap* is its validated error minus its training error. When the gap is small, what the
model learnt carries over to new rows. When the training error sinks while the validated error climbs,
the model is *overfitting*: spending its freedom on noise that will not come again.

Write `optimism_gaps(data, formulas, fold)`. `formulas` holds each model's formula under the model's name,
and `fold` holds each row's fold label. Use those same folds for every model, so that the luck of the deal
favours none of them. Return a table with a row for each model, and the columns:

- `train_rmse`: the RMSE of a fit to all the rows, on those rows.
- `cv_rmse`: the cross-validated RMSE, as in exercise 5.
- `gap`: `cv_rmse` minus `train_rmse`.

In Python, `formulas` is a dict, and `fold` is a NumPy array whose labels need not start at 0. Return a
DataFrame that is indexed by the models' names. To use your `optimism` from exercise 5, put
`from exercise_05 import optimism` at the top of your file.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import (
    Array,
    Attempt,
    Case,
    Exercise,
    Frame,
    Number,
    Option,
    Table,
    require,
    until_sound,
)
from exercises.kit import fits, misconceptions, plots, probes
from exercises.kit.course import KITCHEN_SINK_IN_THE_NOTES
from exercises.kit.drawing import Draw, course_folds
from exercises.kit.fits import MEAN_RULES, RMSE_RULES, Rule, cv_errors, residuals, rmse
from simulations.datasets import KITCHEN_SINK, SMALL_MODEL, studyhabits

HINTS = [
    "This is exercise 5 once for each model. You can import your `optimism` and call it.",
    "Loop over `formulas.items()` on the outside and `np.unique(fold)` on the inside. Start the predictions afresh "
    "for each model.",
    'Collect `rows[name] = {"train_rmse": train, "cv_rmse": cv, "gap": cv - train}`, and finish with '
    '`return pd.DataFrame.from_dict(rows, orient="index")`.',
]

exercise = Exercise(
    returns=Table("formulas", train_rmse=Number(), cv_rmse=Number(), gap=Number()), study="optimism"
)
exercise.clue(probes.fold_labels)


@exercise.starter
def optimism_gaps(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    """Return a DataFrame, indexed by model, with `train_rmse`, `cv_rmse` and `gap`."""


@exercise.reference
def same_folds_for_all(data: Frame, formulas: dict[str, str], fold: Array) -> Frame:
    import statsmodels.formula.api as smf

    rows = {}
    for name, formula in formulas.items():
        prediction = np.zeros(len(data))
        for j in np.unique(fold):
            prediction[fold == j] = smf.ols(formula, data[fold != j]).fit().predict(data[fold == j])

        fit = smf.ols(formula, data).fit()
        train = np.sqrt(np.mean(fit.resid**2))
        cv = np.sqrt(np.mean((data[fit.model.endog_names] - prediction) ** 2))
        rows[name] = {"train_rmse": train, "cv_rmse": cv, "gap": cv - train}
    return pd.DataFrame.from_dict(rows, orient="index")


def row(train: float, cv: float) -> dict[str, float]:
    return {"train_rmse": train, "cv_rmse": cv, "gap": cv - train}


@exercise.key(rule=RMSE_RULES)
def gaps(data: Frame, formulas: dict[str, str], fold: Array, rule: Rule, fit_to: str = "other folds") -> Any:
    return {
        name: row(rmse(residuals(formula, data)), rule.rmse(cv_errors(formula, data, fold, fit_to), fold))
        for name, formula in formulas.items()
    }


@exercise.example("studyhabits", studyhabits)
def study_habits(data: Frame) -> Case:
    fold = course_folds(len(data))
    fits.require_well_scaled(KITCHEN_SINK, data, fold)
    return Case(
        "study habits", data=data, formulas={"small": SMALL_MODEL, "kitchen_sink": KITCHEN_SINK}, fold=fold
    )


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    data, (y, x) = draw.table(21, 1)
    yield Case("21 rows", data=data, formulas={"simple": f"{y} ~ {x}"}, fold=draw.folds(21, 3))

    data, (y, x, z, kind) = draw.table(75, 2, text=True, scrambled=True)
    formulas = {
        "mixed": f"{y} ~ {z} * {kind}",
        "square": f"{y} ~ {x} + I({x}**2) + {z}",
        "bare": f"{y} ~ {x}",
    }
    yield Case(
        "three models, shuffled rows",
        data=data,
        formulas=formulas,
        fold=draw.folds(75, 4, first=2, uneven=True),
    )

    data, formulas, fold = until_sound(lambda: probes.banded_case(draw))
    yield Case(probes.BANDS, data=data, formulas=formulas, fold=fold)


@exercise.mistake("gap-reversed", rule=RMSE_RULES)
def subtracts_backwards(data: Frame, formulas: dict[str, str], fold: Array, rule: Rule) -> Any:
    """The gap is the wrong way round

    The gap is how much *worse* a model does on new rows than its training error promised. With your sign, the
    model that overfits most would seem to have the smallest gap.

    Subtract the training error from the cross-validated one.
    """
    return {name: {"gap": -right["gap"]} for name, right in gaps(data, formulas, fold, rule).items()}


@exercise.mistake(misconceptions.NO_HOLDOUT, needs=["cv_rmse"], rule=RMSE_RULES)
def scores_the_full_fit(data: Frame, formulas: dict[str, str], fold: Array, rule: Rule) -> Any:
    return gaps(data, formulas, fold, rule, "all rows")


@exercise.mistake(misconceptions.NO_SQUARE_ROOT, rule=MEAN_RULES, powers=[(2, 2), (1, 2)])
@exercise.mistake(misconceptions.NO_SQUARE_ROOT, rule=RMSE_RULES, powers=[(2, 1)])
def stops_at_the_mean(
    data: Frame, formulas: dict[str, str], fold: Array, rule: Rule, powers: tuple[int, int]
) -> Any:
    return {
        name: row(right["train_rmse"] ** powers[0], right["cv_rmse"] ** powers[1])
        for name, right in gaps(data, formulas, fold, rule).items()
    }


def is_on_other_folds(attempt: Attempt) -> bool:
    """The gap must follow from the student's two errors, as the expected gap does from the expected ones."""
    theirs, right = pd.DataFrame(attempt.answer), pd.DataFrame(attempt.expected)
    sign = right["gap"] / (right["cv_rmse"] - right["train_rmse"])
    follows = dict(sign * (theirs["cv_rmse"] - theirs["train_rmse"]))
    return attempt.agrees("gap", follows) and probes.scores_own_folds(attempt, gaps)


@exercise.mistake(misconceptions.OWN_FOLDS, fits=is_on_other_folds)
def deals_again(data: Frame, formulas: dict[str, str], fold: Array) -> Any:
    return gaps(data, formulas, Draw(1).folds(len(data), 5), fits.POOLED)


@exercise.lesson
def the_big_model_has_the_big_gap(attempt: Attempt) -> str:
    gap, cv = attempt.answer["gap"], attempt.answer["cv_rmse"]
    require(gap["kitchen_sink"] > gap["small"] + 0.5, "the kitchen sink has the wider gap")
    require(cv["kitchen_sink"] > 1.02 * cv["small"], "the kitchen sink predicts worse")
    return (
        f"The small model's gap is {gap['small']:.2f} points and the kitchen sink's is {gap['kitchen_sink']:.2f}. "
        f"The kitchen sink fits better and predicts worse ({cv['kitchen_sink']:.2f} against {cv['small']:.2f}), "
        f"which is the mark of overfitting.\n\n{KITCHEN_SINK_IN_THE_NOTES}"
    )


@exercise.plot(
    "Your errors on the study habits data. The gap should be the step from the hatched bar to the solid one."
)
def errors(axes: plots.Axes, attempt: Attempt) -> None:
    answer = attempt.answer
    plots.side_by_side(
        axes, "RMSE (points)", {"training": answer["train_rmse"], "cross-validated": answer["cv_rmse"]}
    )


exercise.question(
    "Model A has a training RMSE of 8.8 and a cross-validated RMSE of 9.3. For model B they are 6.9 and 11.0. "
    "What do the gaps tell you?",
    Option(
        "B has learnt more of the real pattern, as its training error shows.",
        "A real pattern would carry over to the held-out rows, and there B does worse.",
    ),
    Option(
        "Much of B's extra fit is to noise, which new rows do not repeat.",
        "Yes. A gap of 4.1 against 0.5, with the worse validated error, is overfitting.",
        right=True,
    ),
    Option(
        "B is too simple for these data, so it needs further predictors.",
        "A model that is too simple does badly on both scores, and has a small gap.",
    ),
    Option(
        "Both models overfit and are unusable, since neither gap is zero.",
        "Nearly every fit has some gap. What matters is its size, and above all the validated error itself.",
    ),
)


@exercise.explanation(
    "Which of your two study habits models has the larger optimism gap, and what does that say about overfitting?",
    rubric=[
        "Gives both gaps, as validated minus training error",
        "Links the wide gap to coefficients that follow noise",
        "Chooses between the models by validated error, and not by training error",
    ],
)
def model_answer(attempt: Attempt) -> str:
    gap, cv = attempt.answer["gap"], attempt.answer["cv_rmse"]
    return (
        f"The kitchen sink does: {gap['kitchen_sink']:.2f} points against {gap['small']:.2f}. Its many coefficients "
        "have bent to the noise of these students, which lowers its training error and harms it on anyone else. "
        f"I would use the small model, because its cross-validated RMSE is lower ({cv['small']:.2f} against "
        f"{cv['kitchen_sink']:.2f})."
    )
