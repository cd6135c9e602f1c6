"""Formula functions that learn from data. Each learns from the `train` rows and transforms all rows."""

import math
from collections.abc import Callable
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.intp] | slice

ALL = slice(None)
HIGHEST_DEGREE = 50
MOST_PRODUCTS = 100_000


def scale(train: Rows, x: Floats, center: bool | float = True, scale: bool | float = True) -> Floats:
    """As in R, each of the two is TRUE, FALSE or the number to use."""
    x = x - (x[train].mean(axis=0) if center is True else center)
    if scale is True:
        own = x[train]
        spread = np.sqrt((own * own).sum(axis=0) / (len(own) - 1))
        return np.asarray(x / np.where(spread, spread, 1))
    return x / (scale or 1)


def poly(train: Rows, x: Floats, *more: Any, degree: int = 1, raw: bool = False) -> Floats:
    """`more` is the degree, or further variables, whose products are taken up to that total degree."""
    if len(more) == 1 and np.ndim(more[0]) == 0:
        degree, more = more[0], ()
    degree = size("the degree", degree, 1)
    bases = [powers(train, np.asarray(each, dtype=np.float64), degree, raw) for each in (x, *more)]
    if not more:
        return bases[0][:, 1:]
    if (degree + 1) ** len(bases) > MOST_PRODUCTS:
        raise ValueError("it has too many variables for that degree")
    orders = [own[::-1] for own in product(range(degree + 1), repeat=len(bases)) if 0 < sum(own) <= degree]
    return np.column_stack(
        [
            math.prod(basis[:, power] for basis, power in zip(bases, own, strict=True) if power)
            for own in orders
        ]
    )


def powers(train: Rows, x: Floats, degree: int, raw: bool) -> Floats:
    """From the constant up. R's orthogonal ones are each x times the last, less its part along the earlier."""
    if raw:
        return np.vander(x, degree + 1, increasing=True)
    # The first few rows nearly always settle this, and spare a sort of them all.
    if all(len(np.unique(x[train][:rows])) <= degree for rows in (4 * HIGHEST_DEGREE, None)):
        raise ValueError(f"degree {degree} needs more than {degree} distinct values in the training rows")
    x = x - x[train].mean()
    basis = np.empty((len(x), degree + 1), order="F")
    basis[:, 0] = len(x[train]) ** -0.5
    for power in range(1, degree + 1):
        raised, earlier = x * basis[:, power - 1], basis[:, :power]
        raised -= earlier @ (raised[train] @ earlier[train])
        basis[:, power] = raised / np.linalg.norm(raised[train])
    return basis


def bs(
    train: Rows,
    x: Floats,
    df: int | None = None,
    knots: Any = None,
    degree: int = 3,
    intercept: bool = False,
    boundary_knots: Any = None,
) -> Floats:
    """B-splines. As in R, the end pieces carry on outside the boundary knots."""
    from scipy.interpolate import BSpline

    degree = size("the degree", degree, 1)
    least = degree + bool(intercept)
    pieces = 1 if df is None else size("df", df, least) - least + 1
    ends = piece_ends(x[train], pieces, knots, boundary_knots)
    padded = np.concatenate([[ends[0]] * degree, ends, [ends[-1]] * degree])
    spline = BSpline.construct_fast(padded, np.eye(len(padded) - degree - 1), degree)
    starts = np.unique(ends[:-1])
    taylor = [spline(starts, power) / math.factorial(power) for power in range(degree + 1)]
    return piecewise(x, starts, np.stack(taylor, axis=-1)[:, 0 if intercept else 1 :])


def ns(
    train: Rows,
    x: Floats,
    df: int | None = None,
    knots: Any = None,
    intercept: bool = False,
    boundary_knots: Any = None,
) -> Floats:
    """Natural cubic splines, which are straight outside the boundary knots."""
    from scipy.interpolate import CubicSpline

    pieces = 1 if df is None else size("df", df, 1 + bool(intercept)) - bool(intercept)
    ends = piece_ends(x[train], pieces, knots, boundary_knots)
    if not np.diff(ends).all():
        raise ValueError("the training rows have too many equal values for that many knots")
    spline = CubicSpline(ends, np.eye(len(ends))[:, 0 if intercept else 1 :], bc_type="natural")
    # Each straight end is one more piece, which starts from its boundary knot.
    starts = np.concatenate([ends[:1], ends])
    taylor = np.stack([spline(starts, power) / math.factorial(power) for power in range(4)], axis=-1)
    taylor[[0, -1], :, 2:] = 0
    return piecewise(x, starts, taylor)


def piecewise(x: Floats, starts: Floats, taylor: Floats) -> Floats:
    """`taylor[piece, column, power]` multiplies a power of x less the piece's start.

    The first piece carries on to the left. This is several times as fast as SciPy's evaluation, row by row.
    """
    columns = np.zeros((taylor.shape[1], len(x)))
    for piece, (low, high) in enumerate(pairwise([-np.inf, *starts[1:], np.inf])):
        rows = np.flatnonzero((low <= x) & (x < high))
        raised = np.ones((taylor.shape[2], len(rows)))
        np.subtract(x.take(rows), starts[piece], out=raised[1])
        for power in range(2, len(raised)):
            np.multiply(raised[power - 1], raised[1], out=raised[power])
        for column in np.flatnonzero(taylor[piece].any(axis=1)).tolist():
            columns[column][rows] = taylor[piece, column] @ raised
    columns[:, ~np.isfinite(x)] = np.nan
    return columns.T


def piece_ends(x: Floats, pieces: int, knots: Any, boundary: Any) -> Floats:
    """The boundary knots, by default the range, around the inner ones, by default quantiles."""
    low, high = (x.min(), x.max()) if boundary is None else sorted(boundary)
    if knots is None:
        ordered = np.sort(x if boundary is None else x[(low <= x) & (x <= high)])
        inner = quantiles(ordered, np.arange(1, pieces) / pieces)
    else:
        inner = np.sort([knot for knot in np.atleast_1d(knots) if low < knot < high])
    if low == high or low in inner or high in inner:
        raise ValueError("the training rows have too many equal values for that many knots")
    return np.concatenate([[low], inner, [high]])


def quantiles(ordered: Floats, shares: Any) -> Floats:
    """R's default rule, on sorted values."""
    if not np.all((np.asarray(shares) >= 0) & (np.asarray(shares) <= 1)):
        raise ValueError("the shares of a quantile must be from 0 to 1")
    place = (len(ordered) - 1) * np.asarray(shares, dtype=np.float64)
    below, above = ordered[np.floor(place).astype(np.intp)], ordered[np.ceil(place).astype(np.intp)]
    return np.asarray(below + (place % 1) * (above - below))


def size(name: str, value: Any, least: int) -> int:
    if np.ndim(value) or value not in range(least, HIGHEST_DEGREE + 1):
        raise ValueError(f"{name} must be a whole number from {least} to {HIGHEST_DEGREE}")
    return int(value)


def summary(function: Callable[[Floats], Any]) -> Callable[..., Any]:
    """Values are missing only where the formula itself asks `is.na`, so `na.rm` is always meant."""
    return lambda train, x, na_rm=True: function(present(x[train]))


def quantile(train: Rows, x: Floats, probs: Any = (0, 0.25, 0.5, 0.75, 1), na_rm: bool = True) -> Floats:
    return quantiles(np.sort(present(x[train])), probs)


def present(x: Floats) -> Floats:
    if np.isnan(x).all():
        raise ValueError("the training rows have no values")
    return x[~np.isnan(x)]


LEARNERS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(["poly", "polym"], poly),
    **dict.fromkeys(["scale", "standardize"], scale),
    "center": lambda train, x: scale(train, x, scale=False),
    "bs": bs,
    "ns": ns,
    **{name: summary(getattr(np, name)) for name in ("mean", "median", "min", "max")},
    "sd": summary(lambda x: x.std(ddof=1)),
    "var": summary(lambda x: x.var(ddof=1)),
    "range": summary(lambda x: np.array([x.min(), x.max()])),
    "quantile": quantile,
}
