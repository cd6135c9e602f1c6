"""Is one more term worth keeping?

Training R² goes up whenever a term is added, so its going up is no evidence. A term earns its place in
a predictive model by lowering the cross-validated error. One deal of folds can flatter a term by luck,
so repeat the comparison on several.

Write `worth_keeping(data, formula, candidate, folds)`. `candidate` is one term, and the larger model is
`formula` with that term added. `folds` is a *list* of several deals, each with a fold label for every
row. Return, by name:

- `r2_gain`: the training R² of the larger model minus that of the smaller.
- `cv_change`: for each deal, the larger model's cross-validated RMSE minus the smaller's; then the mean
  of those differences. Any of the three RMSEs of exercise 5 is right.
- `keep`: whether `cv_change` is below zero.

Respect *hierarchy* when you try terms of your own: offer the square of `x` only to a model that already
has `x`, and the interaction `x:z` only to one that has both `x` and `z`. Leave those in.

In Python, the larger model is `formula + " + " + candidate`, and each deal is a NumPy array whose labels
need not start at 0. Return a dict, in which `keep` is `True` or `False`. To use your `optimism` from
exercise 5, put `from exercise_05 import optimism` at the top of your file.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.authoring import (
    Array,
    Attempt,
    Case,
    Exercise,
    Flag,
    Frame,
    Number,
    Option,
    Record,
    Redraw,
    require,
    until_sound,
)
from exercises.kit import fits, misconceptions, plots
from exercises.kit.drawing import Draw, course_folds
from exercises.kit.fits import RMSE_RULES, Rule, cv_errors, held_out, matrices, r_squared
from simulations.datasets import curvature

HINTS = [
    "Write a helper, `cv_rmse(data, formula, fold)`, for one model and one array of labels. It is half of exercise 5.",
    "For each `fold` in `folds`, score both models on that same array, and keep larger minus smaller.",
    "`cv_change = np.mean(changes)`, and `keep` is `cv_change < 0`. The R² gain needs no folds: it is the "
    "difference in `.rsquared` between two fits to all the rows.",
    """Here is the outline. Put something in place of each `___`.

```python
def cv_rmse(data, formula, fold):
    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        prediction[fold == j] = smf.ols(formula, ___).fit().predict(___)
    errors = data[formula.split("~")[0].strip()] - prediction
    return ___


def worth_keeping(data, formula, candidate, folds):
    larger = formula + " + " + candidate
    r2_gain = smf.ols(___, data).fit().rsquared - smf.ols(___, data).fit().rsquared
    changes = [cv_rmse(data, ___, fold) - cv_rmse(data, ___, fold) for fold in folds]
    cv_change = ___
    return {"r2_gain": r2_gain, "cv_change": cv_change, "keep": ___}
```""",
]

exercise = Exercise(
    returns=Record(r2_gain=Number(), cv_change=Number(), keep=Flag()), practice_seed=4, study="optimism"
)


@exercise.starter
def worth_keeping(data: Frame, formula: str, candidate: str, folds: list[Array]) -> Any:
    """Return a dict with `r2_gain`, `cv_change` and `keep`."""


def cv_rmse(data: Frame, formula: str, fold: Array) -> Any:
    import statsmodels.formula.api as smf

    prediction = np.zeros(len(data))
    for j in np.unique(fold):
        prediction[fold == j] = smf.ols(formula, data[fold != j]).fit().predict(data[fold == j])
    return np.sqrt(np.mean((data[formula.split("~")[0].strip()] - prediction) ** 2))


@exercise.reference
def asks_the_held_out_rows(data: Frame, formula: str, candidate: str, folds: list[Array]) -> Any:
    import statsmodels.formula.api as smf

    larger = formula + " + " + candidate
    r2_gain = smf.ols(larger, data).fit().rsquared - smf.ols(formula, data).fit().rsquared
    cv_change = np.mean([cv_rmse(data, larger, fold) - cv_rmse(data, formula, fold) for fold in folds])
    return {"r2_gain": r2_gain, "cv_change": cv_change, "keep": cv_change < 0}


def changes(
    data: Frame, formula: str, candidate: str, folds: list[Array], rule: Rule, fit_to: str = "other folds"
) -> Array:
    """The change in cross-validated RMSE for each deal of folds."""
    models = [matrices(formula, data), matrices(f"{formula} + {candidate}", data)]
    smaller, larger = (
        [rule.rmse(y - held_out(X, y, fold, fit_to), fold) for fold in folds] for X, y in models
    )
    return np.subtract(larger, smaller)


def decided_by(change: float) -> dict[str, Any]:
    return {"cv_change": change, "keep": change < 0}


def gain(data: Frame, formula: str, candidate: str) -> float:
    return r_squared(*matrices(f"{formula} + {candidate}", data)) - r_squared(*matrices(formula, data))


@exercise.key(rule=RMSE_RULES)
def verdict(
    data: Frame, formula: str, candidate: str, folds: list[Array], rule: Rule, fit_to: str = "other folds"
) -> Any:
    return {
        "r2_gain": gain(data, formula, candidate),
        **decided_by(changes(data, formula, candidate, folds, rule, fit_to).mean()),
    }


@exercise.example("curvature", curvature)
def a_curve(data: Frame) -> Case:
    folds = [course_folds(len(data), 4, repeat) for repeat in range(3)]
    case = Case("curvature", data=data[["x", "y"]], formula="y ~ x", candidate="I(x**2)", folds=folds)
    require(
        all(changes(**case.arguments, rule=rule).mean() < -0.02 for rule in RMSE_RULES),
        "the curve clearly helps",
    )
    return case


def dissenting(case: Case, signs: list[int], low: float, high: float) -> Case:
    """Keep those of the case's deals whose changes have these signs, and a mean from `low` to `high`."""
    by_rule = np.array([changes(**case.arguments, rule=rule) for rule in RMSE_RULES])
    sides = {sign: np.flatnonzero((sign * by_rule > 0.002).all(axis=0)) for sign in (-1, 1)}
    for deals in itertools.product(*(sides[sign] for sign in signs)):
        means = by_rule[:, deals].mean(axis=1)
        if len(set(deals)) == len(deals) and low < means.min() and means.max() < high:
            return case.but(folds=[case.folds[deal] for deal in deals])
    raise Redraw("some deals disagree with the mean")


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    """Single deals and a vote among deals all get the decision wrong somewhere, each in its own way."""
    draw = Draw(seed)

    def tempting_noise(name: str, n: int, signs: list[int]) -> Case:
        data, (y, x, kind) = draw.table(n, 1, text=True)
        data[kind] = draw.sample(np.resize(["red", "green", "blue"], n))
        require(0.06 < gain(data, f"{y} ~ {x}", kind) < 0.15, "R² gains a good deal")
        folds = [draw.folds(n, 3) for _ in range(12)]
        case = dissenting(
            Case(name, data=data, formula=f"{y} ~ {x}", candidate=kind, folds=folds), signs, 0.02, 9
        )
        for fold in case.folds:
            fits.require_well_scaled(f"{y} ~ {x} + {kind}", data, fold)
        return case

    def in_small_units(case: Case) -> Case:
        """However small a loss is, it is a loss."""
        means = [changes(**case.arguments, rule=rule).mean() for rule in RMSE_RULES]
        require(min(means) > max(means) / 3, "the rules roughly agree")
        y = fits.outcome_of(case.formula)
        return case.but(data=case.data.assign(**{y: (case.data[y] * 0.004 / max(means)).round(6)}))

    def modest_signal() -> Case:
        (y, x, z), X = draw.names(3), draw.predictors(40, 2)
        outcome = 3 * X.sum(axis=1) + 0.07 * X.prod(axis=1) + draw.rnorm(40, sd=0.45)
        data = draw.frame({y: outcome.round(3), x: X[:, 0], z: X[:, 1]}, scrambled=True)
        folds = [draw.folds(40, 4, first=2, uneven=True) for _ in range(12)]
        arguments = {"data": data, "formula": f"{y} ~ {x} + {z}", "candidate": f"{x}:{z}", "folds": folds}
        return dissenting(Case("a small real gain, shuffled rows", **arguments), [-1, 1, -1], -0.009, -0.002)

    yield until_sound(lambda: tempting_noise("noise that lifts R²", 24, [1, 1]))
    yield until_sound(lambda: tempting_noise("noise that the first deals favour", 30, [-1, -1, 1]))
    yield until_sound(lambda: tempting_noise("noise that the last deals favour", 27, [1, -1, -1]))
    yield until_sound(modest_signal)
    yield until_sound(lambda: in_small_units(tempting_noise("a small loss", 33, [1, 1])))


@exercise.mistake("keeps-on-r2", deep=True, enough=[0, 0.01])
def trusts_r2(data: Frame, formula: str, candidate: str, folds: list[Array], enough: float) -> Any:
    """The decision follows R², and not the held-out error

    Your `keep` goes with the gain in R². Pure noise raises R² too, so that rule cannot tell a useful term
    from a useless one.

    Set `keep` to `cv_change < 0`.
    """
    return {"keep": verdict(data, formula, candidate, folds, fits.POOLED)["r2_gain"] > enough}


@exercise.mistake("sign-reversed", rule=RMSE_RULES)
def subtracts_backwards(data: Frame, formula: str, candidate: str, folds: list[Array], rule: Rule) -> Any:
    """A sign is the wrong way round

    Both differences are the larger model minus the smaller. A useful term then has a positive `r2_gain` and a
    *negative* `cv_change`, because an error is better when it falls.

    Subtract the smaller model's value from the larger's, and keep the term when `cv_change < 0`.
    """
    right = verdict(data, formula, candidate, folds, rule)
    return {"r2_gain": -right["r2_gain"], **decided_by(-right["cv_change"])}


@exercise.mistake("first-repeat-only", rule=RMSE_RULES, which=[0, -1])
def uses_one_deal(
    data: Frame, formula: str, candidate: str, folds: list[Array], rule: Rule, which: int
) -> Any:
    """Only one of the deals in `folds` is used

    When a term matters little, one deal of folds can favour it and the next one not. Averaging over several
    deals takes much of that luck out of the decision.

    Loop over all of `folds`, collect a difference from each, and take their mean after the loop.
    """
    return verdict(data, formula, candidate, [folds[which]], rule)


@exercise.mistake(misconceptions.NO_HOLDOUT, needs=["cv_change"], rule=RMSE_RULES)
def scores_the_full_fit(data: Frame, formula: str, candidate: str, folds: list[Array], rule: Rule) -> Any:
    return verdict(data, formula, candidate, folds, rule, fit_to="all rows")


@exercise.also_wrong()
def pools_the_repeats(data: Frame, formula: str, candidate: str, folds: list[Array]) -> Any:
    smaller, larger = (
        fits.rmse(np.array([cv_errors(model, data, fold) for fold in folds]))
        for model in (formula, f"{formula} + {candidate}")
    )
    return decided_by(larger - smaller)


@exercise.also_wrong(decisive=[np.median, np.min, np.max])
def takes_a_vote(data: Frame, formula: str, candidate: str, folds: list[Array], decisive: Any) -> Any:
    return {"keep": decisive(changes(data, formula, candidate, folds, fits.POOLED)) < 0}


@exercise.lesson
def the_curve_earns_its_place(attempt: Attempt) -> str:
    require(attempt.answer["keep"], "the squared term is worth keeping")
    return (
        f"The squared term raises R² by {attempt.answer['r2_gain']:.3f}, but any term would raise it. It earns its "
        f"place because it lowers the cross-validated RMSE, by {-attempt.answer['cv_change']:.3f}. In another case, "
        "a column of pure noise raised R² by more than 0.06, and your function rightly turned it down."
    )


@exercise.plot(
    "What the squared term does to the held-out error in each deal of folds. Below zero, it helps."
)
def by_repeat(axes: plots.Axes, attempt: Attempt) -> None:
    by_rule = [changes(**attempt.case.arguments, rule=rule) for rule in RMSE_RULES]
    each = next((each for each in by_rule if attempt.agrees("cv_change", each.mean())), by_rule[0])
    plots.points(axes, [str(deal + 1) for deal in range(len(each))], each, label="one deal", markersize=7)
    axes.axhline(attempt.answer["cv_change"], color="C1", label="your cv_change")
    axes.axhline(0, color="C3", linestyle="--", linewidth=1)
    axes.set(xlabel="Deal of folds", ylabel="Change in RMSE")


exercise.question(
    "A thirteenth predictor lifts the training R² from 0.72 to 0.73. What would convince you to keep it in a "
    "model for prediction?",
    Option(
        "Nothing more is needed, since R² has already shown that it helps.",
        "R² would have risen for a column of random numbers too.",
    ),
    Option(
        "The held-out error falls, on average over several deals of folds.",
        "Yes. If that error stays level or rises, these data give no reason to keep the term.",
        right=True,
    ),
    Option(
        "Its coefficient is large, next to those of the other predictors.",
        "A coefficient's size depends on its units, and noise can have a large one.",
    ),
    Option(
        "The held-out error falls for at least one of the seeds that I try.",
        "Try enough seeds and one will oblige. Choosing that one is overfitting the validation.",
    ),
)


@exercise.explanation(
    "On your curvature data the squared term raises R². What evidence convinces you that it is worth keeping, and "
    "what would have made you leave it out?",
    rubric=[
        "Says that a rise in training R² is no evidence by itself",
        "Quotes the change in cross-validated RMSE, over several deals of folds",
        "Says that a level or rising held-out error would have given no reason to keep the term",
    ],
)
def model_answer(attempt: Attempt) -> str:
    return (
        f"R² rises by {attempt.answer['r2_gain']:.3f}, but any term would raise it. What convinces me is that the "
        f"cross-validated RMSE falls by {-attempt.answer['cv_change']:.3f}, averaged over three deals of folds. Had "
        "it stayed level or risen, I would keep the straight line. That would not prove that there is no curve, only "
        "that estimating one from these rows does not pay."
    )
