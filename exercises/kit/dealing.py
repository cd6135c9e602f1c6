"""Properties of random folds and splits, which hold whatever generator a student uses.

A fair shuffle breaks one of these less than once in a hundred million checks.
"""

import itertools
import math
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from checker.authoring import Array, Attempt
from exercises.kit.drawing import LARGEST_SEED, Draw

Labels = Callable[[Attempt], "pd.Series[Any]"]  # Each unit's fold, in the order that the units came.
_calls = itertools.count()


def fresh_seed() -> int:
    """For the mistake of not using the seed: it is different every time."""
    return next(_calls)


def wrong_count(labels: Array, k: int) -> str | None:
    count = len(np.unique(labels))
    # Among a few units, a fold left empty by chance is a matter of balance.
    if count > k or (count < k and len(labels) >= 12 * k):
        return f"`k` is {k} and you made {count} fold{'s' * (count != 1)}."
    return None


def imbalance(labels: Array, k: int, units: str) -> str | None:
    sizes = sorted(np.unique(labels, return_counts=True)[1].tolist(), reverse=True)
    sizes = sizes[:k]  # A further fold of leftovers is a matter of their number.
    sizes += [0] * (k - len(sizes)) * (wrong_count(labels, k) is None)
    if not sizes or sizes[0] - sizes[-1] <= 1:
        return None
    return f"your largest fold has {sizes[0]} {units} and your smallest has {sizes[-1]}."


def irreproducible(attempt: Attempt, labels_of: Labels, units: str) -> str | None:
    first, second = labels_of(attempt).to_numpy(), labels_of(attempt.again()).to_numpy()
    if np.array_equal(pd.factorize(first)[0], pd.factorize(second)[0]):
        return None
    return f"two calls with the seed {attempt.case.seed} grouped the {units} differently."


def _can_show_a_shuffle(labels: "pd.Series[Any]") -> bool:
    """Units that are all together, or nearly all alone, are grouped alike however well they are shuffled."""
    sizes = labels.value_counts()
    return bool(len(sizes) <= len(labels) / 4 and sizes.iloc[1:].sum() >= 20)


def other_seeds(seed: int, deal: "pd.Series[Any]") -> list[int]:
    """Seeds drawn afresh for each deal. Code that boils its seed down to a few values must repeat a deal.

    Among five seeds, that is certain for up to four values. So that more are caught too, two are neighbours,
    which a quotient confuses, and two leave the same remainders.
    """
    draw, step = Draw(zlib.crc32(pd.factorize(deal)[0].astype("<i4").tobytes())), math.lcm(*range(1, 17))
    one, other = draw.seed(), draw.seed()
    drawn = [one, one + 1, other, seed % step + step * (draw.seed() % (LARGEST_SEED // step - 1) + 1)]
    return [each for each in drawn if each != seed]


def ignores_seed(attempt: Attempt, labels_of: Labels) -> bool:
    """Is there really no shuffle? Folds of the wrong size, or a shuffle with a slight lean, are other faults."""
    return _can_show_a_shuffle(labels_of(attempt)) and bool(unshuffled(attempt, labels_of, "", lean=0.3))


def unshuffled(attempt: Attempt, labels_of: Labels, units: str, lean: float = 0) -> str | None:
    """Units may stay together by position this share of the way from chance to always."""
    own = labels_of(attempt)
    if not _can_show_a_shuffle(own):
        return f"the {units} are nearly all together, or nearly all apart, so no shuffle can be seen."
    deals = {attempt.case.seed: own}
    deals |= {seed: labels_of(attempt.again(seed=seed)) for seed in other_seeds(attempt.case.seed, own)}
    for (one, first), (other, second) in itertools.combinations(deals.items(), 2):
        if len(first) == len(second) and (likeness := _likeness(first.to_numpy(), second.to_numpy())) > 0.35:
            how = "the same" if likeness == 1 else "much the same"
            return f"the seeds {one} and {other} put {how} {units} together."
    for ordered in (list(deals.values()), [deal.sort_index() for deal in deals.values()]):
        for lag in range(1, 13):
            if found := _kept_together([deal.to_numpy() for deal in ordered], lag, lean):
                which = "next to each other" if lag == 1 else f"{lag} places apart"
                return f"{found[0]:.0%} of {units} {which} stay together, where chance gives {found[1]:.0%}."
    return None


def _together(labels: Array) -> Array:
    """For each pair of units, whether they share a fold."""
    codes = pd.factorize(labels)[0]
    return np.asarray((codes[:, None] == codes)[np.triu_indices(len(codes), 1)])


def _likeness(first: Array, second: Array) -> float:
    """1 for the same grouping, and near 0 for unrelated ones."""
    a, b = _together(first[:400]), _together(second[:400])
    if np.array_equal(a, b):
        return 1
    return float(np.corrcoef(a, b)[0, 1]) if a.std() and b.std() else 0


def _kept_together(deals: list[Array], lag: int, lean: float) -> tuple[float, float] | None:
    """How often units `lag` apart share a fold, and how often they should, if the gap is beyond chance."""
    if min(map(len, deals)) <= lag:
        return None
    together = np.concatenate([deal[lag:] == deal[:-lag] for deal in deals])
    chance = float(np.mean([np.sum((np.bincount(pd.factorize(deal)[0]) / len(deal)) ** 2) for deal in deals]))
    beyond = together.mean() > chance + max(
        7 * np.sqrt(chance * (1 - chance) / len(together)), lean * (1 - chance)
    )
    return (float(together.mean()), chance) if beyond else None
