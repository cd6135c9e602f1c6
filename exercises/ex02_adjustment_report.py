"""Keep the confounder

Students who study more also tend to have better grades already. The *crude* slope of the final score
on study hours mixes the two. The *adjusted* slope compares students with the same earlier grades.
They answer different questions, so dropping a covariate changes the question.

When predictors move together, many sets of coefficients fit almost equally well: each coefficient is
unstable, though the fitted values are not. The *variance inflation factor* measures this. Regress one
predictor on all the other predictors, with an intercept; its VIF is `1 / (1 - R²)`. A large VIF is a
clue to why an interval is wide. It is no reason to drop a variable that the question or design needs.

Write `adjustment_report(data, outcome, exposure, covariates)`. `outcome` and `exposure` each name a
column, and `covariates` names one or more. Return, by name:

- `crude`: the exposure's slope when it is the only predictor.
- `adjusted`: its slope with all the covariates in the model.
- `vif`: the VIF of the exposure and of each covariate, under the column's name.

In Python, `data` is a DataFrame and `covariates` is a list. `smf.ols(formula, data).fit()` fits. Return a
dict, in which `vif` is a dict from name to VIF.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.authoring import (
    Attempt,
    ByName,
    Case,
    Exercise,
    Frame,
    Number,
    Option,
    Record,
    require,
    until_sound,
)
from exercises.kit import fits, misconceptions, plots
from exercises.kit.drawing import Draw
from exercises.kit.fits import coefficients, with_intercept
from simulations.datasets import collinear, studyhabits

HINTS = [
    'Build formulas from the names: `f"{outcome} ~ " + " + ".join(names)`. A slope is `fit.params[exposure]`.',
    "The VIFs do not involve the outcome at all. Each predictor takes a turn on the left of the `~`.",
    "With `predictors = [exposure] + covariates`, loop over them. Fit each `name` on `[p for p in predictors "
    "if p != name]`, and set `vif[name] = 1 / (1 - fit.rsquared)`.",
]

exercise = Exercise(
    returns=Record(
        crude=Number(), adjusted=Number(), vif=ByName(Number(relative=2e-3), "exposure", "covariates")
    ),
    study="collinearity",
)


@exercise.starter
def adjustment_report(data: Frame, outcome: str, exposure: str, covariates: list[str]) -> Any:
    """Return a dict with the `crude` and `adjusted` slopes, and `vif`, a dict from name to VIF."""


@exercise.reference
def reports_both_slopes(data: Frame, outcome: str, exposure: str, covariates: list[str]) -> Any:
    import statsmodels.formula.api as smf

    predictors = [exposure, *covariates]
    crude = smf.ols(f"{outcome} ~ {exposure}", data).fit()
    adjusted = smf.ols(f"{outcome} ~ {' + '.join(predictors)}", data).fit()

    vif = {}
    for name in predictors:
        others = " + ".join(other for other in predictors if other != name)
        vif[name] = 1 / (1 - smf.ols(f"{name} ~ {others}", data).fit().rsquared)
    return {"crude": crude.params[exposure], "adjusted": adjusted.params[exposure], "vif": vif}


@exercise.key()
def report(
    data: Frame,
    outcome: str,
    exposure: str,
    covariates: list[str],
    through_origin: str | None = None,
    with_outcome: bool = False,
) -> Any:
    """The options are mistakes in the regressions behind the VIFs."""
    X, y = with_intercept(data[[exposure, *covariates]].to_numpy(float)), data[outcome].to_numpy()
    columns = np.column_stack([X[:, 1:], *[y] * with_outcome])
    vif = {
        name: fits.vif(columns[:, j], np.delete(columns, j, axis=1), through_origin)
        for j, name in enumerate([exposure, *covariates])
    }
    return {"crude": coefficients(X[:, :2], y)[1], "adjusted": coefficients(X, y)[1], "vif": vif}


@exercise.example("studyhabits", studyhabits)
def study_habits(data: Frame) -> Case:
    numeric = data.drop(columns="format")
    return Case(
        "study habits", data=numeric, outcome="final", exposure="study", covariates=["prior_gpa", "attend"]
    )


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)

    def weak_looking_confounder() -> Case:
        data = collinear(seed=draw.seed(), n=24)
        X, y = with_intercept(data[["exposure", "confounder"]].to_numpy()), data["y"].to_numpy()
        slope, se = fits.slope_and_se(X, y, 2)
        require(0.5 < slope < 1.5 * se, "the confounder matters, yet has a large p-value")
        require(6 < fits.vif(X[:, 2], X[:, 1]) < 20, "the confounder has a high VIF")
        outcome, exposure, confounder, _ = names = draw.names(4)
        data = data.set_axis(names, axis=1)
        return Case(
            "a confounder with a high VIF",
            data=data,
            outcome=outcome,
            exposure=exposure,
            covariates=[confounder],
        )

    yield until_sound(weak_looking_confounder)
    data, (y, first, exposure, *others) = draw.table(36, 4, scrambled=True)
    yield Case(
        "three covariates, shuffled rows",
        data=data,
        outcome=y,
        exposure=exposure,
        covariates=[*others, first],
    )


@exercise.mistake(misconceptions.VIF_NO_INTERCEPT, r2=["uncentred", "centred"])
def vif_through_origin(data: Frame, outcome: str, exposure: str, covariates: list[str], r2: str) -> Any:
    return report(data, outcome, exposure, covariates, through_origin=r2)


@exercise.mistake("vif-includes-outcome", deep=True)
def regresses_on_outcome_too(data: Frame, outcome: str, exposure: str, covariates: list[str]) -> Any:
    """The outcome has got into the VIFs

    A VIF says how well the other *predictors* can stand in for one of them. With the outcome among them, a
    predictor is marked down for the very thing that makes it useful.

    Regress each predictor on the other predictors only.
    """
    return report(data, outcome, exposure, covariates, with_outcome=True)


@exercise.mistake("tolerance-not-vif")
def forgets_to_invert(data: Frame, outcome: str, exposure: str, covariates: list[str]) -> Any:
    """These are tolerances, 1 - R², and not VIFs

    The tolerance is the share of a predictor that the others cannot account for. The VIF is its reciprocal:
    the factor by which the coefficient's variance grows. It is never below 1.

    Use `1 / (1 - fit.rsquared)`, with the brackets.
    """
    return {
        "vif": {name: 1 / vif for name, vif in report(data, outcome, exposure, covariates)["vif"].items()}
    }


@exercise.mistake("no-intercept", r2=["uncentred", "centred"])
def slopes_through_origin(data: Frame, outcome: str, exposure: str, covariates: list[str], r2: str) -> Any:
    """The slopes come from a line through the origin

    With no intercept, the slope has to account for the outcome's whole level as well as for how it changes.

    `sm.OLS` adds no intercept by itself. Use `smf.ols` with a formula, or `sm.add_constant`.
    """
    X, y = data[[exposure, *covariates]].to_numpy(float), data[outcome].to_numpy()
    slopes = {"crude": coefficients(X[:, :1], y)[0], "adjusted": coefficients(X, y)[0]}
    return report(data, outcome, exposure, covariates, through_origin=r2) | slopes


@exercise.mistake("slopes-swapped", needs=["crude", "adjusted"])
def swaps(data: Frame, outcome: str, exposure: str, covariates: list[str]) -> Any:
    """The two slopes have changed places

    *Crude* is the slope with nothing held fixed; *adjusted* is the slope with the covariates held fixed.

    Give `crude` the fit with the exposure alone.
    """
    right = report(data, outcome, exposure, covariates)
    return {"crude": right["adjusted"], "adjusted": right["crude"]}


@exercise.lesson
def adjusting_changes_the_question(attempt: Attempt) -> str:
    crude, adjusted = attempt.answer["crude"], attempt.answer["adjusted"]
    require(0 < adjusted < 0.9 * crude, "adjusting shrinks the slope")
    return (
        f"An hour of study goes with {crude:.2f} more points, but with only {adjusted:.2f} among students of the "
        f"same earlier grades and attendance. The VIF of `prior_gpa`, {attempt.answer['vif']['prior_gpa']:.2f}, is "
        "above 1 because it moves with study hours. Since it bears on the score too, leaving it out would mislead."
    )


@exercise.plot("Your two slopes of the final score on study hours.")
def slopes(axes: plots.Axes, attempt: Attempt) -> None:
    plots.side_by_side(
        axes, "Points for each hour", {"": {name: attempt.answer[name] for name in ("crude", "adjusted")}}
    )


@exercise.plot("Your VIFs. A predictor that is unrelated to the others has a VIF of 1.")
def inflation(axes: plots.Axes, attempt: Attempt) -> None:
    plots.side_by_side(axes, "VIF", {"": attempt.answer["vif"]})


exercise.question(
    "You want the effect of a drug among patients of the same age. Age has a VIF of 9 and a p-value of 0.4. "
    "What should you do with it?",
    Option(
        "Drop it: a VIF that large means that the estimates are biased.",
        "Collinearity widens intervals and biases nothing. Dropping a confounder is what brings bias.",
    ),
    Option(
        "Drop it: that p-value shows that age has no effect on the outcome.",
        "It shows only that these data cannot tell age's slope from zero. Age may be a confounder all the same.",
    ),
    Option(
        "Keep it only if it lowers the cross-validated prediction error.",
        "That is the test for a model that predicts. This one has to make a particular comparison.",
    ),
    Option(
        "Keep it: without age, the drug's slope answers another question.",
        "Yes. The question decides what is held fixed. The wide interval is the honest price.",
        right=True,
    ),
)


@exercise.explanation(
    "Give your crude and adjusted slopes for study hours. Why should `prior_gpa` stay in the model even if its "
    "p-value or its VIF were large?",
    rubric=[
        "Gives both slopes, and says what each one compares",
        "Says that removing the confounder changes the meaning of the slope",
        "Says that a large p-value is no proof of no effect, and that a large VIF warns only of imprecise slopes",
    ],
)
def model_answer(attempt: Attempt) -> str:
    return (
        f"The crude slope is {attempt.answer['crude']:.2f} points an hour, and the adjusted one is "
        f"{attempt.answer['adjusted']:.2f}. Only the second compares students with like grades and attendance. "
        "Without `prior_gpa`, study hours would be given the credit for earlier achievement. A large VIF would "
        "say that the two are hard to tell apart in these data. A large p-value would say only that these data "
        "cannot tell the GPA slope from zero, and not that it is zero. Neither is a reason to make a different "
        "comparison."
    )
