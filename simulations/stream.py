"""R's default random stream (3.6 and later), so that a seed gives the same data in both languages."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulations.errors import StatisticsError

# `set.seed` steps s -> 69069 s + 1 and keeps steps 52 to 675. Step j is POWERS[j] s + OFFSETS[j].
POWERS = np.cumprod(np.array([1] + [69069] * 675, dtype=np.uint32), dtype=np.uint32)
OFFSETS = np.cumsum(POWERS, dtype=np.uint32) - POWERS

SMALLEST_UNIFORM = 0.5 / (2**32 - 1)
HUGE_POPULATION = 10_000_000  # Above this, R redraws repeats and does not shuffle.


class RStream:
    """The draws that follow `set.seed(seed)`. A seed of 2**31 or more is R's `seed - 2**32`."""

    def __init__(self, seed: int) -> None:
        if not isinstance(seed, Integral) or not -(2**31) < seed < 2**32:
            raise StatisticsError(
                f"A seed is a whole number from {1 - 2**31} to {2**32 - 1}, and {seed!r} is not."
            )
        key = POWERS[52:] * np.uint32(int(seed) % 2**32) + OFFSETS[52:]
        self._twister: Any = np.random.MT19937(0)
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": key.tolist(), "pos": 624}}

    def runif(self, n: int, min: float = 0, max: float = 1) -> NDArray[np.float64]:
        if not min <= max:
            raise StatisticsError(f"runif needs min <= max, but they are {min} and {max}.")
        if min == max:  # R spends no draws on a constant.
            return np.full(n, float(min))
        return min + (max - min) * self._uniforms(n)

    def rnorm(self, n: int, mean: ArrayLike = 0, sd: float = 1) -> NDArray[np.float64]:
        from scipy.special import ndtri  # Slow to import, and dealing folds does without it.

        if not sd >= 0:
            raise StatisticsError(f"rnorm needs sd >= 0, but it is {sd}.")
        if sd == 0:
            return np.zeros(n) + np.asarray(mean, dtype=np.float64)
        # One uniform has too few digits for the tails, so R joins two.
        coarse, fine = self._uniforms(2 * n).reshape(n, 2).T
        normal: NDArray[np.float64] = ndtri((np.floor(2**27 * coarse) + fine) / 2**27)
        return np.asarray(mean, dtype=np.float64) + sd * normal

    def sample(self, x: ArrayLike, size: int | None = None, replace: bool = False) -> NDArray[Any]:
        """Draw from the values of `x`, or from 1..x if it is a whole number. By default, shuffle."""
        values = np.asarray(x)
        population = len(values) if values.ndim else int(values)
        size = population if size is None else int(size)
        if size < 0 or (size > population and not (replace and population > 0)):
            manner = "with" if replace else "without"
            raise StatisticsError(f"Cannot draw {size} of {population} values {manner} replacement.")
        if replace:
            positions = self._with_replacement(population, size)
        elif population > HUGE_POPULATION and size <= population / 2:
            positions = self._redrawing_repeats(population, size)
        else:
            positions = self._shuffled(population, size)
        return values[positions] if values.ndim else positions + 1

    def _uniforms(self, n: int) -> NDArray[np.float64]:
        words: NDArray[np.uint64] = self._twister.random_raw(n)
        return np.maximum(words / 2**32, SMALLEST_UNIFORM)

    def _candidates(self, bits: int, n: int) -> NDArray[np.int64]:
        """Numbers below 2**bits, each made from the top 16 bits of as many words as it takes."""
        words = bits // 16 + 1
        pieces = self._twister.random_raw(n * words).view(np.int64) >> 16
        joined: NDArray[np.int64] = pieces[::words]
        for later in range(1, words):
            joined = joined << 16 | pieces[later::words]
        return joined & ((1 << bits) - 1)

    # Each loop below asks only for as many candidates as it is sure to use, to stay in step with R.

    def _with_replacement(self, population: int, size: int) -> NDArray[np.int64]:
        batches = [np.empty(0, dtype=np.int64)]
        while size:
            candidates = self._candidates((population - 1).bit_length(), size)
            batches.append(candidates[candidates < population])
            size -= len(batches[-1])
        return np.concatenate(batches)

    def _redrawing_repeats(self, population: int, size: int) -> NDArray[np.int64]:
        drawn: dict[int, None] = {}
        while len(drawn) < size:
            drawn |= dict.fromkeys(self._with_replacement(population, size - len(drawn)).tolist())
        return np.array(list(drawn), dtype=np.int64)

    def _shuffled(self, population: int, size: int) -> NDArray[np.int64]:
        positions = np.arange(population, dtype=np.int64)
        pool = positions.data  # Reads and writes one item much faster than the array does.
        left, unwanted = population, population - size
        while left > unwanted:
            bits = (left - 1).bit_length()
            for pick in self._candidates(bits, left - max(unwanted, 2**bits // 2)).data:
                if pick < left:
                    left -= 1
                    pool[pick], pool[left] = pool[left], pool[pick]
        return positions[unwanted:][::-1]
