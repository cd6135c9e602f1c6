"""Putting a model of a transformed response, such as log(y), back on the scale of y."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simulations.errors import StatisticsError, listing
from simulations.formulas import Design
from simulations.formulas.learning import Floats


@dataclass(frozen=True)
class Transform:
    undo: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]

    def log_jacobian(self, y: Floats) -> float:
        """What a log-likelihood of the transformed response gains as a log-likelihood of `y`."""
        with np.errstate(divide="ignore"):
            return float(np.log(self.slope(y)).sum())


TRANSFORMS = {
    "log": Transform(np.exp, lambda y: 1 / y),
    "log2": Transform(np.exp2, lambda y: 1 / (y * np.log(2))),
    "log10": Transform(lambda z: 10**z, lambda y: 1 / (y * np.log(10))),
    "log1p": Transform(np.expm1, lambda y: 1 / (1 + y)),
    "sqrt": Transform(lambda z: np.maximum(z, 0) ** 2, lambda y: 1 / (2 * np.sqrt(y))),
}


def transform_of(design: Design) -> Transform | None:
    response = design.formula.response
    return TRANSFORMS.get(response.function) if response.column else None


def common_response(designs: list[Design]) -> tuple[str, Floats]:
    """The response that all the models share or, failing that, the column that they all transform."""
    responses = [design.formula.response for design in designs]
    names = dict.fromkeys(response.name for response in responses)
    if len(names) == 1:
        return responses[0].name, designs[0].y
    column = responses[0].column
    if column and all(r.column == column and r.function in ("", *TRANSFORMS) for r in responses):
        return column, np.asarray(designs[0].table[column], dtype=np.float64)
    raise StatisticsError(
        f"The models predict different things ({listing(names)}), so their errors cannot be compared. "
        f"Use one response, as it is or inside {listing(TRANSFORMS)}."
    )
