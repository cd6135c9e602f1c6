"""Two kinds of conclusion

A model can *explain* or *predict*, and the two jobs have different scorecards. An explanation is about
one coefficient: how much the outcome differs with this term while the others are held fixed, and how
sure we are. A prediction is about the whole procedure of fitting: how far off it is for a new case. A
coefficient can be pinned down well in a model that predicts poorly, and the other way round.

Write `two_conclusions(data, formula, term, fold)`. `term` names a numeric predictor in the formula, and
`fold` holds each row's fold label. Return, by name:

- `estimate`, `ci_low`, `ci_high`: the coefficient of `term` and its 95% t interval, from a fit to all rows.
- `cv_mse`: the cross-validated mean squared error, as in exercise 5 but with no root. Predict each fold
  from a fit to the other folds; then pool the squared errors, or average the folds' means.

In Python, `data` is a DataFrame, and `fold` is a NumPy array whose labels need not start at 0.
`fit.conf_int()` has a fit's intervals. Return a dict.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.authoring import Array, Attempt, Case, Exercise, Frame, Number, Option, Record, require
from exercises.kit import fits, misconceptions, plots, probes
from exercises.kit.drawing import Draw, course_folds
from exercises.kit.fits import MEAN_RULES, RMSE_RULES, Rule, cv_errors, outcome_of
from simulations.datasets import SMALL_MODEL, studyhabits
from simulations.formulas import design

HINTS = [
    "The two halves do not share a fit. The interval uses all the rows once; the error needs a new fit for each fold.",
    "Look the coefficient up by name: `fit.params[term]`, and `low, high = fit.conf_int().loc[term]`.",
    "For each `j` in `np.unique(fold)`, fit to `data[fold != j]` and store the predictions for `data[fold == j]` "
    "in `prediction[fold == j]`. Then `cv_mse` is `np.mean((data[outcome] - prediction) ** 2)`.",
]

exercise = Exercise(
    returns=Record(estimate=Number(), ci_low=Number(), ci_high=Number(), cv_mse=Number(relative=3e-5)),
    study="collinearity",
)
exercise.clue(probes.fold_labels)


@exercise.starter
def two_conclusions(data: Frame, formula: str, term: str, fold: Array) -> Any:
    """Return a dict with the term's `estimate`, `ci_low` and `ci_high`, and the model's `cv_mse`."""


@exercise.reference
def explains_and_predicts(data: Frame, formula: str, term: str, fold: Array) -> Any:
    import statsmodels.formula.api as smf

    # About a coefficient: one fit, to all the rows.
    fit = smf.ols(formula, data).fit()
    low, high = fit.conf_int().loc[term]

    # About the procedure: a new fit for each fold.
    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        prediction[fold == j] = smf.ols(formula, data[fold != j]).fit().predict(data[fold == j])
    errors = data[formula.split("~")[0].strip()] - prediction

    return {"estimate": fit.params[term], "ci_low": low, "ci_high": high, "cv_mse": np.mean(errors**2)}


@exercise.key(rule=MEAN_RULES)
def conclusions(
    data: Frame,
    formula: str,
    term: str,
    fold: Array,
    rule: Rule,
    fit_to: str = "other folds",
    rooted: bool = False,
    multiplier: float | None = None,
) -> Any:
    model, errors = design(formula, data), cv_errors(formula, data, fold, fit_to)
    slope, se = fits.slope_and_se(model.X, model.y, model.columns.index(term))
    margin = se * (multiplier or fits.t_quantile(len(data) - len(model.columns)))
    loss = rule.rmse(errors, fold) if rooted else rule.mean(errors**2, fold)
    return {"estimate": slope, "ci_low": slope - margin, "ci_high": slope + margin, "cv_mse": loss}


@exercise.example("studyhabits", studyhabits)
def study_habits(data: Frame) -> Case:
    return Case("study habits", data=data, formula=SMALL_MODEL, term="study", fold=course_folds(len(data)))


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    data, (y, x, z) = draw.table(18, 2)
    data = data.rename(columns={x: f"{z}_before"})
    formula = f"{y} ~ {z}_before + {z}"
    yield Case("18 rows, the term last", data=data, formula=formula, term=z, fold=draw.folds(18, 3))

    data, (y, x, z, kind) = draw.table(70, 2, text=True, scrambled=True)
    data, x = data.rename(columns={x: f"{z}_after"}), f"{z}_after"
    formula, fold = f"{y} ~ {z} + {x} + {kind} + I({x}**2)", draw.folds(70, 4, first=2, uneven=True)
    yield Case("a text predictor, shuffled rows", data=data, formula=formula, term=z, fold=fold)


@exercise.mistake(misconceptions.NO_HOLDOUT, rule=MEAN_RULES)
def scores_the_full_fit(data: Frame, formula: str, term: str, fold: Array, rule: Rule) -> Any:
    return conclusions(data, formula, term, fold, rule, fit_to="all rows")


@exercise.mistake("rmse-for-mse", averaging=RMSE_RULES)
def takes_the_root(data: Frame, formula: str, term: str, fold: Array, averaging: Rule) -> Any:
    """This is the RMSE, and the MSE was asked for

    The two rank models alike, but one is in the outcome's units and the other in their squares. A report has to
    say which loss it gives.

    Leave out the square root.
    """
    return conclusions(data, formula, term, fold, averaging, rooted=True)


@exercise.mistake(misconceptions.NORMAL_QUANTILE, rule=MEAN_RULES)
def uses_z(data: Frame, formula: str, term: str, fold: Array, rule: Rule) -> Any:
    return conclusions(data, formula, term, fold, rule, multiplier=1.96)


@exercise.mistake("one-standard-error", rule=MEAN_RULES)
def no_multiplier(data: Frame, formula: str, term: str, fold: Array, rule: Rule) -> Any:
    """The interval reaches only one standard error each way

    Such an interval catches the true coefficient about two times in three. For 95% it takes a t quantile,
    near 2, times the standard error.

    `fit.conf_int().loc[term]` gives both ends.
    """
    return conclusions(data, formula, term, fold, rule, multiplier=1)


@exercise.mistake("unadjusted", deep=True, rule=MEAN_RULES)
def term_alone(data: Frame, formula: str, term: str, fold: Array, rule: Rule) -> Any:
    """The rest of the formula has been left out

    Your result comes from a regression on `term` alone. That slope holds nothing else fixed, so it answers a
    different question from the one that the formula asks.

    Fit `formula` as it is given, and use `term` only to look up the coefficient.
    """
    return conclusions(data, f"{outcome_of(formula)} ~ {term}", term, fold, rule)


def two_sentences(attempt: Attempt) -> tuple[str, str]:
    answer = attempt.answer
    return (
        f"among students with the same earlier GPA, an hour more of weekly study goes with {answer['estimate']:.2f} "
        f"more points on average (95% interval {answer['ci_low']:.2f} to {answer['ci_high']:.2f}).",
        f"fitted this way, the model misses a new student's score by about {np.sqrt(answer['cv_mse']):.1f} points "
        f"(MSE {answer['cv_mse']:.1f}, from ten random folds).",
    )


@exercise.lesson
def two_scorecards(attempt: Attempt) -> str:
    require(attempt.answer["ci_low"] > 0, "the slope is clearly positive")
    coefficient, procedure = two_sentences(attempt)
    return f"**About a coefficient:** {coefficient}\n\n**About the fitted procedure:** {procedure}"


@exercise.plot("About a coefficient: your interval for the slope of study hours.")
def slope(axes: plots.Axes, attempt: Attempt) -> None:
    plots.intervals(
        axes, "Points for each hour", {"study": (attempt.answer["ci_low"], attempt.answer["ci_high"])}
    )


@exercise.plot(
    "About the procedure: the true held-out errors, and the typical miss that your cv_mse implies."
)
def misses(axes: plots.Axes, attempt: Attempt) -> None:
    case, typical = attempt.case, np.sqrt(attempt.answer["cv_mse"])
    axes.hist(cv_errors(case.formula, case.data, case.fold), bins=20, histtype="step", color="C0")
    axes.axvline(-typical, color="C1", linestyle="--", label="± root of your MSE")
    axes.axvline(typical, color="C1", linestyle="--")
    axes.set(xlabel="Observed minus predicted (points)", ylabel="Students")


exercise.question(
    "A slope's 95% interval is 1.4 to 2.2 points an hour, and the model's cross-validated RMSE is 9 points. "
    "Which statement do these support?",
    Option(
        "The average trend is clear, yet one student's score is hard to call.",
        "Yes. The interval is about an average difference, and the RMSE is about single new cases.",
        right=True,
    ),
    Option(
        "The interval is narrow, so predictions for students will be precise.",
        "More rows narrow the interval without end, but no number of rows removes one student's own noise.",
    ),
    Option(
        "The RMSE dwarfs the slope, so the slope is probably just chance.",
        "The slope's uncertainty is in its interval, which is far from zero. The RMSE measures something else.",
    ),
    Option(
        "For 95% of students, one more hour would add 1.4 to 2.2 points.",
        "The interval is for one average coefficient. It does not describe how individuals vary, nor prove a cause.",
    ),
)


@exercise.explanation(
    "Write a short report on the study habits data, with one conclusion about the coefficient of study hours "
    "and a separate one about how well the fitted procedure predicts.",
    rubric=[
        "Gives the slope with its interval and units, and says what is held fixed",
        "Gives the prediction error, with its loss and splitting rule, and says for whom it holds",
        "Uses neither result as evidence for the other",
    ],
)
def model_answer(attempt: Attempt) -> str:
    coefficient, procedure = two_sentences(attempt)
    return (
        f"On the coefficient: {coefficient} On prediction: {procedure} The first is an association, in a model "
        "chosen beforehand. The second holds for further students from the same course, and does not vouch for "
        "any one coefficient."
    )
