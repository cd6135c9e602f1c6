"""Mistakes that several exercises share, explained once."""

import numpy as np

from checker.authoring import Attempt, Misconception

NO_HOLDOUT = Misconception(
    "no-holdout",
    """The model has seen the rows that it predicts

    Your result comes from a fit to all the rows. Each held-out row then helped to choose the coefficients
    that predict it, so its error is a training error under another name.

    Look at the table that you pass to the fit. It should hold the training rows only, and inside a loop over
    folds it should be a different table each time round.
    """,
    deep=True,
)
TRAINS_ON_FOLD = Misconception(
    "trains-on-fold",
    """Each fold is predicted from a fit to itself

    Your result comes from fitting to the held-out fold alone, and scoring it there. A small fit can hug its
    own few rows, so the error looks even smaller than the training error.

    Fit to the rows outside the fold (`fold != j`), and predict the rows inside it (`fold == j`).
    """,
    deep=True,
)
REFIT_ON_TEST = Misconception(
    "refit-on-test",
    """The model was fitted again to the test rows

    Your test error is that of a new fit to `test`. That model has seen the rows it is scored on, so this is
    one more training error, and says nothing of how the first fit predicts.

    Fit once, to `train`. Then call that same fit's `predict` on `test`.
    """,
    deep=True,
)
ROW_ORDER = Misconception(
    "row-order",
    """The values are on the wrong rows

    Your values are in another order than the rows of `data`. That happens when each fold's results are joined
    end to end: the first value is then the first fold's, whichever row came first.

    Make an array with a place for each row, and fill in each fold's places, as in `values[fold == j] = ...`.
    """,
)
NO_SQUARE_ROOT = Misconception(
    "no-square-root",
    """This is the MSE, and the RMSE was asked for

    Your number is the mean of the squared errors, which is in squared units. Its square root is the size of a
    typical miss, in the outcome's own units.

    Take `np.sqrt` of the mean, for the training error and the held-out error alike.
    """,
)
RESIDUAL_DF = Misconception(
    "residual-df",
    """The training RMSE divides by n - p

    You divide as the residual standard error of a regression summary does, to correct for the p coefficients.
    A held-out RMSE has no such correction, so the two can be compared only if both divide by the rows scored.

    Use `np.sqrt(np.mean(fit.resid**2))` in place of `fit.scale` or `fit.mse_resid`.
    """,
)
OWN_FOLDS = Misconception(
    "own-folds",
    """These are not the folds that you were given

    Your function splits the rows in a way of its own. Errors move from one set of folds to the next, so
    models can be compared fairly, and a result repeated, only on the same ones.

    Deal no folds yourself. For each `j` in `np.unique(fold)`, hold out the rows where `fold == j`.
    """,
)
IGNORES_SEED = Misconception(
    "ignores-seed",
    """The rows are not shuffled by the seed

    Tables are often sorted by time, site or size, so rows that lie together are alike. Only a real shuffle makes
    the held-out rows a fair sample, and only a new seed shows how much a result owes to the luck of one shuffle.

    Start from `rng = np.random.default_rng(seed)`, with the seed you are given, and use `rng.permutation`.
    """,
)
NOT_REPRODUCIBLE = Misconception(
    "not-reproducible",
    """The same seed gives two results

    Some of your randomness does not come from `seed`, so nobody could repeat your result, and two models
    would be scored on different rows.

    Inside the function, make `rng = np.random.default_rng(seed)`, and draw everything from that `rng`.
    `np.random.seed` does not reach `default_rng()` or the `random` module.
    """,
)
UNBALANCED_FOLDS = Misconception(
    "unbalanced-folds",
    """The folds are not as equal as they could be

    That comes from drawing each label by itself, or from giving all the leftovers to one fold. Some fits then
    learn from much less than others, and some scores rest on very little.

    Deal like cards. With `n` things to deal, `np.arange(n) % k` has sizes within one of each other. Shuffle that.
    """,
)
WRONG_FOLD_COUNT = Misconception(
    "wrong-fold-count",
    """There are not k folds

    `k` decides how much of the data each fit learns from, so another number of folds answers another question.

    Look for a fixed number in place of `k`, for `range(1, k)`, which stops at k - 1, or for leftovers that make
    a fold of their own. With `n` things to deal, `np.arange(n) % k` always has `k` labels.
    """,
)
SIGNED_CORRELATION = Misconception(
    "signed-correlation",
    """Strong negative correlations are passed over

    You rank the columns by r, where -0.8 comes last. A column that falls as the outcome rises predicts it just
    as well as one that rises with it.

    Rank by the absolute value: `correlations.abs()`.
    """,
)
PICKS_LARGEST_ERROR = Misconception(
    "picks-largest-error",
    """You pick the model with the largest error

    Your choice is the model with the worst score each time. More is better for R², but an error should be
    small.

    Use `min`, `argmin` or `idxmin`. If the scores come from scikit-learn, mind that its `neg_` scores have had
    their sign turned round.
    """,
)
VIF_NO_INTERCEPT = Misconception(
    "vif-no-intercept",
    """The regression behind the VIF has no intercept

    Forced through the origin, it mixes up two things: columns that move together, and columns that merely lie
    far from zero. Only the first makes a coefficient unstable.

    Use a formula, which adds the intercept for you, or pass the other columns through `sm.add_constant`.
    """,
)
NORMAL_QUANTILE = Misconception(
    "normal-quantile",
    """The interval uses 1.96, where it needs a t quantile

    1.96 would be right if the noise's standard deviation were known. It is estimated from the residuals, so
    the interval must be wider, and with few rows a good deal wider.

    `fit.conf_int()` gives the t interval, with a row for each coefficient.
    """,
)


def same_values_reordered(attempt: Attempt) -> bool:
    """Each judged column holds the right values, in whatever order."""
    judged = [name for name in attempt.expected if name != "fold"]
    return all(
        attempt.same(name, np.sort(attempt.answer[name]), np.sort(attempt.expected[name])) for name in judged
    )
