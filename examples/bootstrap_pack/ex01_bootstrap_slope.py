"""How far would the slope move?

The usual standard error of a slope assumes that the noise is equally large everywhere. Long journeys vary
more than short ones, so here it is too small. The *bootstrap* assumes less: it treats the rows as the
population, draws new samples from them, and watches how much the slope moves.

Write `bootstrap_slope(data, outcome, predictor, resamples, seed)`. `outcome` and `predictor` name columns.
Return, by name:

- `slope`: the least squares slope, with an intercept, from all the rows.
- `se`: its bootstrap standard error. Draw as many rows as `data` has, *with* replacement, and fit the line to
  them. Do that `resamples` times, and take the standard deviation of the slopes.

The same `seed` must give the same result, and another seed another one. Any random generator will do.

In Python, `data` is a DataFrame. `np.polyfit(x, y, 1)[0]` is a quick way to a slope. Return a dict.
"""

import itertools

import numpy as np

from checker.authoring import (
    Case,
    Exercise,
    Number,
    Record,
    Simulated,
    read_data,
    require,
    sample_rows,
    until_sound,
)

HINTS = [
    "Draw the positions of rows, and use the same ones for both columns.",
    "With `rng = np.random.default_rng(seed)` above the loop, `rng.integers(n, size=n)` is one resample.",
]
JOURNEYS = read_data(__file__, "journeys.csv")  # Made up: 600 journeys to work.
ANOTHER_SEED = itertools.count()

exercise = Exercise(returns=Record(slope=Number(), se=Simulated()))


@exercise.starter
def bootstrap_slope(data, outcome, predictor, resamples, seed):
    """Return a dict with the `slope` and its bootstrap `se`."""


@exercise.reference
def resamples_rows(data, outcome, predictor, resamples, seed):
    x, y = data[predictor].to_numpy(), data[outcome].to_numpy()
    rng = np.random.default_rng(seed)
    slopes = []
    for _ in range(resamples):
        rows = rng.integers(len(data), size=len(data))
        slopes.append(np.polyfit(x[rows], y[rows], 1)[0])
    return {"slope": np.polyfit(x, y, 1)[0], "se": np.std(slopes, ddof=1)}


def slopes_of(x, y):
    """One for each row of the two matrices."""
    x = x - x.mean(axis=-1, keepdims=True)
    return (x * y).sum(axis=-1) / (x**2).sum(axis=-1)


@exercise.key()
def all_at_once(data, outcome, predictor, resamples, seed, replaces=True):
    """The checker runs this with many seeds, so it had better be quick."""
    x, y = data[predictor].to_numpy(), data[outcome].to_numpy()
    rows = np.random.RandomState(seed).randint(len(x), size=(resamples, len(x)))
    rows = rows if replaces else rows.argsort()
    return {"slope": slopes_of(x, y), "se": slopes_of(x[rows], y[rows]).std(ddof=1)}


@exercise.cases
def cases(seed):
    seeds = iter(np.random.RandomState(seed).randint(2**30, size=1000).tolist())

    def journeys(name, count, outcome, shuffled_index):
        data = sample_rows(JOURNEYS, count, next(seeds), shuffled_index=shuffled_index)
        case = Case(name, data=data, outcome=outcome, predictor="km", resamples=800, seed=next(seeds))
        usual, right = uses_the_formula(**case.arguments)["se"], all_at_once(**case.arguments)["se"]
        require(usual < 0.65 * right, "the usual standard error is far too small")
        return case

    yield until_sound(lambda: journeys("80 journeys", 80, "minutes", shuffled_index=False))
    yield until_sound(lambda: journeys("fares, shuffled rows", 120, "fare", shuffled_index=True))


@exercise.check("The same seed gives the same result", on="80 journeys")
def repeats_itself(attempt):
    same = attempt.answer["se"] == attempt.again().answer["se"]
    return None if same else "two calls with one seed gave two values of `se`."


@exercise.check("Another seed gives another result", on="80 journeys")
def follows_the_seed(attempt):
    same = all(attempt.answer["se"] == attempt.again(seed=seed).answer["se"] for seed in range(4))
    return "five seeds all gave the same `se`." if same else None


@exercise.mistake("usual-formula", deep=True)
def uses_the_formula(data, outcome, predictor, resamples, seed):
    """This standard error assumes equal noise everywhere

    It is what a regression summary prints. The rows that matter most to the slope are the longest journeys, and
    they are also the noisiest, which that formula cannot see.

    Resample whole rows, fit each resample, and take the standard deviation of the slopes.
    """
    _, covariance = np.polyfit(data[predictor], data[outcome], 1, cov=True)
    return {"se": np.sqrt(covariance[0, 0])}


@exercise.mistake("no-replacement", deep=True)
def only_shuffles(data, outcome, predictor, resamples, seed):
    """Every resample holds the same rows

    Drawing all the rows without replacement only changes their order, so the slope never moves.

    Draw with replacement, so that some rows come twice and others not at all.
    """
    return all_at_once(data, outcome, predictor, resamples, seed, replaces=False)


@exercise.mistake("variance-for-sd")
def forgets_the_root(data, outcome, predictor, resamples, seed):
    """This is the variance of the slopes

    A standard error is in the slope's own units.

    Take the standard deviation, which is the root of the variance.
    """
    return {"se": all_at_once(data, outcome, predictor, resamples, seed)["se"] ** 2}


@exercise.mistake("divides-by-resamples")
def shrinks_with_effort(data, outcome, predictor, resamples, seed):
    """The spread is divided by the root of the number of resamples

    That measures the mean of your slopes, and would go to zero if you only ran the computer for longer.

    The standard deviation of the slopes is the standard error as it stands.
    """
    return {"se": all_at_once(data, outcome, predictor, resamples, seed)["se"] / np.sqrt(resamples)}


@exercise.mistake("not-reproducible", shown_by=repeats_itself)
def unseeded(data, outcome, predictor, resamples, seed):
    """The same seed gives two results

    Some of your randomness does not come from `seed`, so nobody could repeat your result.

    Make the random generator from `seed`, inside the function.
    """
    return all_at_once(data, outcome, predictor, resamples, next(ANOTHER_SEED))


@exercise.also_wrong()
def turns_the_line_round(data, outcome, predictor, resamples, seed):
    return {"slope": slopes_of(data[outcome].to_numpy(), data[predictor].to_numpy())}


@exercise.lesson
def the_formula_is_too_sure(attempt):
    usual = uses_the_formula(**attempt.case.arguments)["se"]
    return (
        f"A further kilometre goes with {attempt.answer['slope']:.2f} more minutes. Your standard error is "
        f"{attempt.answer['se']:.2f}, where the usual formula claims {usual:.2f}."
    )
