"""Validate a yes-or-no prediction

When the outcome is 0 or 1, logistic regression predicts the *probability* `p` of a 1. It overfits like
any other model, and is validated in the same way, with losses that suit probabilities:

- the *Brier score*, the mean of `(y - p)²`;
- the *log loss*, `-mean(y * log(p) + (1 - y) * log(1 - p))`, with natural logarithms. It is hard on
  predictions that are confident and wrong.

Write `cv_logistic(data, formula, fold)`. `fold` holds each row's fold label. Predict each fold from a
plain, unpenalised logistic regression on the other folds. Return, by name, the cross-validated `brier`
and `log_loss`. Pool the rows, or average the folds' scores.

In Python, `data` is a DataFrame, and `fold` is a NumPy array whose labels need not start at 0.
`smf.logit(formula, train).fit(disp=0)` fits. Return a dict.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.authoring import Array, Attempt, Case, Exercise, Frame, Number, Record, require, until_sound
from exercises.kit import fits, misconceptions, plots, probes
from exercises.kit.drawing import Draw, course_folds
from exercises.kit.fits import MEAN_RULES, Rule, matrices, observed
from simulations.datasets import studyhabits

HINTS = [
    "The loop is that of exercise 5, with `smf.logit` in place of `smf.ols`.",
    "A logit fit's `.predict(test)` gives probabilities. Keep them as they are, without rounding to 0 or 1.",
    "Fill `p[fold == j]` for each fold. After the loop, with `y = data[outcome]`, apply the two formulas in the task.",
]

# scikit-learn's solver stops a little short of the maximum, and is right all the same.
exercise = Exercise(returns=Record(brier=Number(3e-4), log_loss=Number(1e-3)), study="optimism")
exercise.clue(probes.fold_labels)


@exercise.starter
def cv_logistic(data: Frame, formula: str, fold: Array) -> Any:
    """Return a dict with the cross-validated `brier` and `log_loss`."""


@exercise.reference
def scores_probabilities(data: Frame, formula: str, fold: Array) -> Any:
    import statsmodels.formula.api as smf

    p = np.zeros(len(data))
    for j in np.unique(fold):
        fit = smf.logit(formula, data[fold != j]).fit(disp=0)
        p[fold == j] = fit.predict(data[fold == j])

    y = data[formula.split("~")[0].strip()]
    return {"brier": np.mean((y - p) ** 2), "log_loss": -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))}


def logistic(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


@fits.remembered
def probabilities(
    data: Frame, formula: str, fold: Array, holds_out: bool = True, ridge: str = "none"
) -> Array:
    """By Newton's method. `ridge` says what gets scikit-learn's default penalty."""
    X, y = matrices(formula, data)
    p = np.zeros(len(y))
    for label in np.unique(fold):
        train = (fold != label) | (not holds_out)
        slopes, known = np.zeros(X.shape[1]), X[train]
        spread = known.var(axis=0)
        penalty = np.diag(
            {"none": 0 * spread, "slopes": spread > 0, "all": spread >= 0, "scaled": spread}[ridge]
        )
        for _ in range(12):
            fit = logistic(known @ slopes)
            information = (known.T * fit * (1 - fit)) @ known + penalty
            slopes += np.linalg.lstsq(information, known.T @ (y[train] - fit) - penalty @ slopes, rcond=None)[
                0
            ]
        p[fold == label] = logistic(X[fold == label] @ slopes)
    return p


@exercise.key(rule=MEAN_RULES)
def scores(
    data: Frame,
    formula: str,
    fold: Array,
    rule: Rule,
    holds_out: bool = True,
    ridge: str = "none",
    edge: float | None = None,
    flips: bool = False,
    rounds: bool = False,
) -> Any:
    """With an `edge`, the model is a straight line, whose predictions are kept that far from 0 and 1."""
    X, y = matrices(formula, data)
    if edge is None:
        p = probabilities(data, formula, fold, holds_out, ridge)
    else:
        p = np.clip(fits.held_out(X, y, fold, "other folds" if holds_out else "all rows"), edge, 1 - edge)
    p = 1 - p if flips else p
    p = (p > 0.5).astype(float) if rounds else p
    surprise = -np.log(np.clip(np.where(y == 1, p, 1 - p), 1e-15, 1))
    return {"brier": rule.mean((y - p) ** 2, fold), "log_loss": rule.mean(surprise, fold)}


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    yield Case(
        "who passes", data=studyhabits(), formula="passed ~ study + prior_gpa", fold=course_folds(200, 5)
    )

    def made_up(name: str, fold: Array, text: bool) -> Case:
        n, (y, x, z, kind) = len(fold), draw.names(4)
        small, large = draw.rnorm(n, sd=0.4).round(3), draw.rnorm(n, 1).round(3)
        outcome = (draw.runif(n) < logistic(3.5 * small - 0.8 * large + 0.3)).astype(np.int64)
        data = draw.frame({y: outcome, x: small, z: large, kind: draw.levels(n)}, scrambled=text)
        formula = f"{y} ~ {x} + {kind} + {z}" if text else f"{y} ~ {z} + {x}"
        p, shares = probabilities(data, formula, fold), fits.fold_means(outcome, fold)
        require(p.min() > 0.002 and p.max() < 0.998, "no training part is nearly separable")
        require(
            shares.min() > 0 and shares.max() < 1 and abs(p - 0.5).min() > 0.002,
            "no fold or row is borderline",
        )
        return Case(name, data=data, formula=formula, fold=fold)

    yield until_sound(lambda: made_up("36 rows", draw.folds(36, 3), text=False))
    uneven = draw.folds(110, 4, first=2, uneven=True)
    yield until_sound(lambda: made_up("a text predictor, shuffled rows", uneven, text=True))


@exercise.mistake(misconceptions.NO_HOLDOUT, rule=MEAN_RULES)
def fits_all_rows(data: Frame, formula: str, fold: Array, rule: Rule) -> Any:
    return scores(data, formula, fold, rule, holds_out=False)


def scores_hard_labels(attempt: Attempt) -> bool:
    """The log loss is right, or else is that of labels, which is large but depends on how they are clipped."""
    briers = (rounds_first(**attempt.case.arguments, rule=rule)["brier"] for rule in MEAN_RULES)
    of_labels = not attempt.answer["log_loss"] < 4 * attempt.answer["brier"]
    return (of_labels or attempt.agrees("log_loss")) and any(attempt.agrees("brier", each) for each in briers)


@exercise.mistake("hard-labels", fits=scores_hard_labels, rule=MEAN_RULES)
def rounds_first(data: Frame, formula: str, fold: Array, rule: Rule) -> Any:
    """Probabilities are rounded to 0 or 1 before they are scored

    Your Brier score is then just the share of wrong calls. It treats 0.51 and 0.99 alike, and so cannot tell a
    model that knows when it is unsure from one that does not.

    Score the probabilities themselves. In scikit-learn, use `predict_proba(X)[:, 1]` and not `predict(X)`.
    """
    return scores(data, formula, fold, rule, rounds=True)


@exercise.mistake("flipped-class", rule=MEAN_RULES)
def predicts_zeros(data: Frame, formula: str, fold: Array, rule: Rule) -> Any:
    """These are the probabilities of a 0

    You score `1 - p` as if it were `p`, so the better the model, the worse it looks.

    In scikit-learn, take column 1 of `predict_proba`. In a formula, keep the outcome as the numbers 0 and 1:
    with True and False, `smf.glm` models the chance of False.
    """
    return scores(data, formula, fold, rule, flips=True)


@exercise.mistake("penalized", rule=MEAN_RULES, ridge=["slopes", "all", "scaled"])
def shrinks(data: Frame, formula: str, fold: Array, rule: Rule, ridge: str) -> Any:
    """The coefficients are shrunk by a penalty

    Your fits pull the coefficients towards zero. That may predict well, but it is another model than the one
    asked for.

    `LogisticRegression()` does that unless it is told not to. Use `LogisticRegression(C=1e10,
    max_iter=1000)`, or `smf.logit`.
    """
    return scores(data, formula, fold, rule, ridge=ridge)


def scores_a_straight_line(attempt: Attempt) -> bool:
    briers = [
        least_squares(**attempt.case.arguments, rule=rule, edge=edge)["brier"]
        for rule in MEAN_RULES
        for edge in (-np.inf, 0, 0.01, 0.02, 0.05, 0.1)
    ]
    return any(attempt.agrees("brier", brier) for brier in briers)


@exercise.mistake(
    "linear-probability", deep=True, fits=scores_a_straight_line, rule=MEAN_RULES, edge=[1e-6, 0.01]
)
def least_squares(data: Frame, formula: str, fold: Array, rule: Rule, edge: float) -> Any:
    """This is least squares, and not logistic regression

    A straight line through zeros and ones can predict below 0 and above 1. Clipping hides that, but the line
    still has the wrong shape near both ends.

    Use `smf.logit`. `smf.glm` is least squares too, unless it is given the binomial family.
    """
    return scores(data, formula, fold, rule, edge=edge)


def briers(attempt: Attempt) -> dict[str, float]:
    case = attempt.case
    return {
        "training": fits_all_rows(**case.arguments, rule=fits.POOLED)["brier"],
        "yours": attempt.answer["brier"],
        "no predictors": float(observed(case.formula, case.data).var()),
    }


@exercise.lesson
def the_same_discipline(attempt: Attempt) -> str:
    training, theirs, guessing = briers(attempt).values()
    require(training < theirs < guessing, "the model helps, though less than it seems to")
    return (
        f"Giving every student the overall pass rate has a Brier score of {guessing:.3f}. Study hours and GPA bring "
        f"that to your {theirs:.3f} on held-out students. The training score, {training:.3f}, flatters here too."
    )


@exercise.plot("Brier scores for predicting who passes. Lower is better.")
def three_scores(axes: plots.Axes, attempt: Attempt) -> None:
    plots.side_by_side(axes, "Brier score", {"": briers(attempt)})
