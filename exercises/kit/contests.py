"""Cases for choosing among models. A name says little, so they are picked to make wrong ways choose wrongly."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.authoring import Array, Case, Frame, Redraw, require
from exercises.kit import choosing, fits
from exercises.kit.choosing import Score, Trial
from exercises.kit.drawing import Draw
from exercises.kit.probes import BANDS

TREES = ["alder", "birch", "cedar", "elm", "fir", "sycamore"]
NAMED: list[list[Score]] = [
    choosing.CROSS_VALIDATED,
    choosing.TRAINING_FIT,
    [choosing.adjusted_r_squared],
    [choosing.aic],
]


def trials(data: Frame, formulas: dict[str, str], fold: Array) -> dict[str, Trial]:
    return {name: Trial(*fits.matrices(formula, data), fold) for name, formula in formulas.items()}


def clear_winner(models: dict[str, Trial], margin: float = 0.01) -> str:
    """The best and the worst must each be the same however the folds are combined, and in no near tie."""
    ranked = [{name: score(trial) for name, trial in models.items()} for score in choosing.CROSS_VALIDATED]
    ends = {(fits.clear_winner(scores, margin), max(scores, key=scores.__getitem__)) for scores in ranked}
    require(len(ends) == 1, "every way of combining the folds agrees")
    return ends.pop()[0]


def close_models(draw: Draw, name: str, fold: Array, count: int, *, scrambled: bool = False) -> Case:
    """Two or three models with little between them."""
    X = draw.predictors(len(fold), 3)
    y = 20 + X @ [0.8, 0.8, 0.4] + draw.rnorm(len(fold), sd=2)
    return _case(draw, name, X, y, fold, _shuffled(draw, [[0], [2, 1, 0], [1, 2]][:count]), scrambled)


def misleading_curve(draw: Draw, *, banded: bool) -> Case:
    """A curve that every training score prefers, but that goes astray outside the range it was fitted on."""
    n, (y, x) = 45, draw.names(2)
    values = np.sort(draw.runif(n, 0, 6))
    if not banded:
        values[-1] = 16  # One far row upsets any folds; bands upset only the folds that are given.
    outcome = 20 + 6 * np.tanh(values - (2.2 if banded else 1)) + draw.rnorm(n, sd=0.7)
    order = draw.sample(n) - 1
    data = draw.frame({y: outcome.round(3)[order], x: values.round(3)[order]})
    fold = order // 15 if banded else draw.folds(n, 3, first=1)
    formulas = {"bent": f"{y} ~ {x} + I({x}**2)", "straight": f"{y} ~ {x}"}
    models = trials(data, formulas, fold)
    require(clear_winner(models) == "straight", "the curve goes astray")
    require(choosing.aic(models["bent"]) < choosing.aic(models["straight"]), "training scores mislead")
    if banded:
        require(clear_winner(trials(data, formulas, draw.folds(n, 5))) == "bent", "random folds mislead")
    return Case(BANDS if banded else "one row far from the rest", data=data, formulas=formulas, fold=fold)


def line_curve_and_clutter(draw: Draw) -> Case:
    """The given folds prefer the line, any other folds the curve, and the training fit the clutter."""
    y, x, *noise = draw.names(8)
    values = draw.runif(54, 0, 6).round(3)
    columns = {y: (20 + 6 * np.tanh(values - 2.2) + draw.rnorm(54, sd=0.7)).round(3), x: values}
    data = draw.frame(columns | dict(zip(noise, draw.predictors(54, 6).T, strict=True)))
    curve = f"{y} ~ {x} + I({x}**2)"
    formulas = {"curve": curve, "clutter": " + ".join([curve, *noise]), "straight": f"{y} ~ {x}"}
    return Case(BANDS, data=data, formulas=formulas, fold=values.argsort().argsort() // 18)


def telling_contests(draw: Draw) -> Iterator[Case]:
    """A few contests on which each named way of choosing differs, at least once, from every other way."""
    ways = [(kind, pick) for kind, scores in enumerate(NAMED) for _ in scores for pick in ("least", "most")]
    pool = _contests(draw, 15)
    pairs = itertools.combinations(range(len(pool[0][0])), 2)
    alike = {(i, j) for i, j in pairs if i < len(ways) and ways[j : j + 1] != [ways[i]]}
    for number in range(1, 13):
        pool += _contests(draw, 10)
        parted = [{(i, j) for i, j in alike if choices[i] != choices[j]} for choices, _ in pool]
        best = int(np.argmax(list(map(len, parted))))
        X, y, fold, models = pool.pop(best)[1]
        yield _case(draw, f"close contest {number}", X, y, fold + number % 3, models, number % 2 == 0)
        alike -= parted[best]
        if not alike and number >= 3:
            return
    raise Redraw("the contests tell all the ways of choosing apart")


def _contests(draw: Draw, count: int) -> list[tuple[list[int], tuple[Any, ...]]]:
    """Each with the choice that every way makes in it."""
    found: list[tuple[list[int], tuple[Any, ...]]] = []
    while len(found) < count:
        n = draw.one_of([27, 32, 38])
        X = draw.predictors(n, 5)
        y = (20 + X @ [0.9, 0.7, 0.5, 0.3, 0.3] + draw.rnorm(n, sd=2)).round(3)
        fold = draw.folds(n, draw.one_of([3, 3, 4]), uneven=True)
        models = _shuffled(draw, [(draw.sample(5, size) - 1).tolist() for size in (1, 2, 4)])
        entries = [Trial(fits.with_intercept(X[:, columns]), y, fold) for columns in models]
        with contextlib.suppress(Redraw):
            clear_winner(dict(zip(TREES, entries, strict=False)))
            found.append((_choices(entries), (X, y, fold, models)))
    return found


def _choices(models: list[Trial]) -> list[int]:
    named = [[score(trial) for trial in models] for scores in NAMED for score in scores]
    careless = [[score(trial) for trial in models] for score in choosing.CARELESS]
    errors, sizes = np.square(named[0]), [trial.X.shape[1] for trial in models]
    running_mean = np.cumsum(errors) / np.arange(1, len(models) + 1)
    by_place = [0, len(models) - 1, np.argsort(np.argsort(errors))[0]]  # The last takes an order for a rank.
    chosen = [pick(scores) for scores in [*named, sizes] for pick in (np.argmin, np.argmax)]
    return list(map(int, [*chosen, *map(np.argmin, [*careless, running_mean]), *by_place]))


def _shuffled(draw: Draw, models: list[list[int]]) -> list[list[int]]:
    return [models[place - 1] for place in draw.sample(len(models))]


def _case(
    draw: Draw, name: str, X: Array, y: Array, fold: Array, models: list[list[int]], scrambled: bool
) -> Case:
    """`models` lists the columns of `X` that each one uses."""
    outcome, *names = draw.names(1 + X.shape[1])
    data = draw.frame({outcome: y.round(3), **dict(zip(names, X.T, strict=True))}, scrambled=scrambled)
    formulas = [f"{outcome} ~ {' + '.join(names[column] for column in model)}" for model in models]
    trees = draw.sample(TREES, len(models)).tolist()
    return Case(name, data=data, formulas=dict(zip(trees, formulas, strict=True)), fold=fold)
