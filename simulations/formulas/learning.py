"""Formula functions that learn from data. Each learns from the `train` rows and transforms all rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.intp] | slice

HIGHEST_DEGREE = 50


def center(train: Rows, x: Floats) -> Floats:
    return x - float(x[train].mean())


def scale(train: Rows, x: Floats) -> Floats:
    return center(train, x) / (float(x[train].std(ddof=1)) or 1)


def poly(train: Rows, x: Floats, degree: int = 1, raw: bool = False) -> Floats:
    """R's orthogonal polynomials: each is x times the last, less its part along the earlier ones."""
    require_size("the degree", degree, 1)
    if raw:
        return x[:, None] ** np.arange(1.0, degree + 1)
    if len(np.unique(x[train])) <= degree:
        raise ValueError(f"degree {degree} needs more than {degree} distinct values in the training rows")
    x = center(train, x)
    basis = np.full((len(x), degree + 1), len(x[train]) ** -0.5)
    for power in range(1, degree + 1):
        raised, earlier = x * basis[:, power - 1], basis[:, :power]
        raised -= earlier @ (raised[train] @ earlier[train])
        basis[:, power] = raised / np.linalg.norm(raised[train])
    return basis[:, 1:]


def bs(train: Rows, x: Floats, df: int | None = None, *, degree: int = 3) -> Floats:
    """B-splines with knots at quantiles. As in R, the end pieces carry on outside the training range."""
    from scipy.interpolate import BSpline

    require_size("the degree", degree, 1)
    df = degree if df is None else df
    require_size("df", df, degree)
    padded = np.pad(knots(x[train], pieces=df - degree + 1), degree, mode="edge")
    basis: Floats = BSpline(padded, np.eye(df + 1)[:, 1:], degree)(x)
    return basis


def ns(train: Rows, x: Floats, df: int = 1) -> Floats:
    """Natural cubic splines with knots at quantiles, straight outside the training range."""
    from scipy.interpolate import CubicSpline

    require_size("df", df, 1)
    spline = CubicSpline(knots(x[train], pieces=df), np.eye(df + 1)[:, 1:], bc_type="natural")
    inside = np.clip(x, x[train].min(), x[train].max())
    basis: Floats = spline(inside) + (x - inside)[:, None] * spline(inside, 1)
    return basis


def knots(x: Floats, pieces: int) -> Floats:
    quantiles: Floats = np.quantile(x, np.linspace(0, 1, pieces + 1))
    if not np.diff(quantiles).all():
        raise ValueError("the training rows have too many equal values for that many knots")
    return quantiles


def require_size(name: str, size: object, least: int) -> None:
    if not isinstance(size, int) or not least <= size <= HIGHEST_DEGREE:
        raise ValueError(f"{name} must be a whole number from {least} to {HIGHEST_DEGREE}")


LEARNERS: dict[str, Callable[..., Any]] = {
    "poly": poly,
    "scale": scale,
    "standardize": scale,
    "center": center,
    "bs": bs,
    "ns": ns,
    "mean": lambda train, x: x[train].mean(),
    "median": lambda train, x: np.median(x[train]),
    "sd": lambda train, x: x[train].std(ddof=1),
    "min": lambda train, x: x[train].min(),
    "max": lambda train, x: x[train].max(),
}
