"""What centering does and does not do

A positive predictor and its square rise together, so a quadratic fit has a large variance inflation
factor (VIF, exercise 2). Subtract the predictor's mean *before* squaring and most of that goes away,
and the intercept becomes the prediction at an average value. Yet it is the same curve: centering adds
no information.

That holds only if you respect *hierarchy*, and keep the linear term beside the square. Without it, the
curve is forced to turn at whatever you happen to call zero.

Write `centering_report(data, outcome, predictor)`. Regress the outcome on x and x², twice: once with x
the predictor as it is, and once with x the predictor minus its mean. Return a table with the rows `raw`
and `centered`, and the columns:

- `intercept`: the fitted intercept.
- `vif`: the VIF of the linear column, `1 / (1 - R²)` from regressing x on x² with an intercept.
- `r2`: the R² of the quadratic fit.

In Python, `data` is a DataFrame, and the quadratic's formula is `y ~ x + I(x**2)`. Return a DataFrame
that is indexed by the two names.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import Attempt, Case, Exercise, Frame, Number, Table, require, until_sound
from exercises.kit import fits, misconceptions, plots
from exercises.kit.drawing import Draw
from exercises.kit.fits import coefficients, r_squared, with_intercept
from simulations.datasets import studyhabits

HINTS = [
    "The two rows are the same work on two versions of `x`. Loop over a dict that holds both.",
    'Make a small table for each: `pd.DataFrame({"x": x, "y": data[outcome]})`. The formula\'s `I(x**2)` then '
    "squares whichever `x` is in it.",
    'The intercept is `fit.params["Intercept"]`. For the VIF, fit `"x ~ I(x**2)"` and take `1 / (1 - rsquared)`.',
]

exercise = Exercise(
    returns=Table(["raw", "centered"], intercept=Number(2e-3), vif=Number(relative=3e-3), r2=Number(1e-4)),
    study="collinearity",
)


@exercise.starter
def centering_report(data: Frame, outcome: str, predictor: str) -> Any:
    """Return a DataFrame with the rows `raw` and `centered`, and `intercept`, `vif` and `r2`."""


@exercise.reference
def centers_then_squares(data: Frame, outcome: str, predictor: str) -> Frame:
    import statsmodels.formula.api as smf

    versions = {"raw": data[predictor], "centered": data[predictor] - data[predictor].mean()}
    rows = {}
    for name, x in versions.items():
        table = pd.DataFrame({"x": x, "y": data[outcome]})
        fit = smf.ols("y ~ x + I(x**2)", table).fit()
        vif = 1 / (1 - smf.ols("x ~ I(x**2)", table).fit().rsquared)
        rows[name] = {"intercept": fit.params["Intercept"], "vif": vif, "r2": fit.rsquared}
    return pd.DataFrame.from_dict(rows, orient="index")


@exercise.key()
def report(
    data: Frame,
    outcome: str,
    predictor: str,
    through_origin: str | None = None,
    squares_first: bool = False,
    has_linear_term: bool = True,
) -> Any:
    x, y = data[predictor].to_numpy(), data[outcome].to_numpy()
    centered = x - x.mean()
    square = x**2 - np.mean(x**2) if squares_first else centered**2
    table = {}
    for name, (linear, squared) in {"raw": (x, x**2), "centered": (centered, square)}.items():
        X = with_intercept(linear, squared) if has_linear_term else with_intercept(squared)
        vif = fits.vif(linear, squared[:, None], through_origin)
        table[name] = {"intercept": coefficients(X, y)[0], "vif": vif, "r2": r_squared(X, y)}
    return table


@exercise.cases
def cases(seed: int) -> Iterator[Case]:
    draw = Draw(seed)
    yield Case("study habits", data=studyhabits().drop(columns="format"), outcome="final", predictor="study")

    def lopsided(name: str, n: int, scrambled: bool) -> Case:
        data, (y, x) = draw.table(n, 1, scrambled=scrambled)
        data[x] = (0.5 + 6 * draw.runif(n) ** 2).round(3)
        data[y] = (10 + draw.slopes(2) @ [3 * data[x], 0.3 * data[x] ** 2] + draw.rnorm(n, sd=3)).round(3)
        require(report(data, y, x)["raw"]["vif"] < 40, "a rounded R² still gives the VIF")
        return Case(name, data=data, outcome=y, predictor=x)

    yield until_sound(lambda: lopsided("14 rows", 14, scrambled=False))
    yield until_sound(lambda: lopsided("shuffled rows", 45, scrambled=True))


@exercise.mistake("centers-after-squaring", deep=True)
def squares_too_soon(data: Frame, outcome: str, predictor: str) -> Any:
    """The square is taken before the centering

    Shifting two columns does not change their correlation, so it cannot lower the VIF. What helps is that the
    squared distance from the mean falls and then rises again, while x only rises.

    Subtract the mean first, and square the result.
    """
    return report(data, outcome, predictor, squares_first=True)


@exercise.mistake(misconceptions.VIF_NO_INTERCEPT, r2=["uncentred", "centred"])
def vif_through_origin(data: Frame, outcome: str, predictor: str, r2: str) -> Any:
    return report(data, outcome, predictor, r2)


@exercise.mistake("drops-linear-term")
def square_alone(data: Frame, outcome: str, predictor: str) -> Any:
    """The linear term is missing from the fit

    With the square alone, the curve has to turn exactly at zero. Centering moves that zero, so the two fits
    become different models, with different R². That is why terms are kept in hierarchy.

    Fit `y ~ x + I(x**2)`. Without the `I()`, a formula reads `x**2` as plain `x`.
    """
    return report(data, outcome, predictor, has_linear_term=False)


@exercise.lesson
def same_curve_other_words(attempt: Attempt) -> str:
    vif, intercept, r2 = (attempt.answer[column] for column in ("vif", "intercept", "r2"))
    require(
        vif["centered"] < vif["raw"] / 5 and abs(r2["raw"] - r2["centered"]) < 1e-3, "only the VIF changes"
    )
    return (
        f"Centering study hours takes the VIF from {vif['raw']:.1f} to {vif['centered']:.1f}. The intercept moves "
        f"from {intercept['raw']:.1f}, the prediction for no study, to {intercept['centered']:.1f}, that for "
        f"average study. R² is {r2['raw']:.3f} both times: the same curve, described from another starting point."
    )


@exercise.plot(
    "The fitted curve and your two intercepts, which should be its heights at zero hours and at the mean."
)
def one_curve(axes: plots.Axes, attempt: Attempt) -> None:
    x, y = (attempt.case.data[column].to_numpy() for column in ("study", "final"))
    plots.points(axes, x, y, marker=".", color="C3")
    axes.plot(np.sort(x), fits.fitted(with_intercept(x, x**2), y)[np.argsort(x)], color="C2")
    for series, (name, at) in enumerate({"raw": 0, "centered": x.mean()}.items()):
        plots.points(
            axes, [at], [attempt.answer["intercept"][name]], series, name, markersize=10, markeredgewidth=2
        )
    axes.set(xlabel="Study (hours a week)", ylabel="Final score")


@exercise.plot("Your VIFs for the linear column.")
def inflation(axes: plots.Axes, attempt: Attempt) -> None:
    plots.side_by_side(axes, "VIF", {"": attempt.answer["vif"]})
