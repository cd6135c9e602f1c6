"""Variance inflation factors, in Fox and Monette's generalised form for terms of several columns."""

import numpy as np

from simulations.formulas import Design
from simulations.formulas.learning import Floats
from simulations.validation.fitting import OUTSIDE_SPAN, Fit


def variance_inflation(design: Design, fit: Fit) -> dict[str, float]:
    """How much larger each term's confidence region is, squared, than if the other terms were unrelated.

    It is infinite for a term that the others repeat, and undefined without an intercept.
    """
    if () not in design.formula.terms:
        return {}
    # Below the intercept's row, the triangular factor is that of the centred columns.
    centred = (fit.triangle[1:] / fit.scale).T
    spread = fit.to_basis * fit.scale[:, None]
    repeated = np.abs(fit.redundant).max(axis=1, initial=0) > OUTSIDE_SPAN
    return {
        term: np.inf
        if repeated[own].any()
        else float(np.exp(log_volume(centred[own]) + log_volume(spread[own])))
        for term, own in design.terms.items()
        if term and own
    }


def log_volume(vectors: Floats) -> float:
    """log det(V V'), without the digits that forming V V' would lose."""
    if len(vectors) == 1:
        return float(np.log(vectors[0] @ vectors[0]))
    return float(2 * np.log(np.linalg.svd(vectors, compute_uv=False)).sum())
