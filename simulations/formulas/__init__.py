"""From a formula, typed as in R or in statsmodels, to a response and a design matrix."""

from simulations.formulas.matrix import Design, design
from simulations.formulas.parsing import Formula, parse

__all__ = ["Design", "Formula", "design", "parse"]
