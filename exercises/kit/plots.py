"""Plots that several exercises draw. Marks differ in shape as well as in colour."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from checker.authoring import Array

Axes = Any  # matplotlib's; naming the class would import the library on every check.
MARKS: list[dict[str, Any]] = [
    {"marker": "o", "color": "C0", "markerfacecolor": "none"},
    {"marker": "s", "color": "C1"},
    {"marker": "^", "color": "C2"},
]


def points(axes: Axes, x: Any, y: Any, series: int = 0, label: str | None = None, **style: Any) -> None:
    axes.plot(x, y, **{"linestyle": "none", "markersize": 4, "label": label, **MARKS[series % 3], **style})


def against_observed(axes: Axes, observed: Array, predictions: Mapping[str, Array]) -> None:
    axes.axline((observed.mean(),) * 2, slope=1, color="C3", linestyle="--", linewidth=1)
    for series, (name, values) in enumerate(predictions.items()):
        points(axes, observed, values, series, name if len(predictions) > 1 else None)
    axes.set(xlabel="Observed", ylabel="Your prediction")


def side_by_side(axes: Axes, ylabel: str, series: Mapping[str, Mapping[str, float]]) -> None:
    """Bars with their values on them: one group for each name, one bar in it for each series."""
    width = 0.8 / len(series)
    for place, (label, values) in enumerate(series.items()):
        style = (
            {"facecolor": "none", "hatch": "//"}
            if place % 2 == 0 and len(series) > 1
            else {"color": f"C{place}"}
        )
        x = np.arange(len(values)) + (place + 0.5) * width - 0.4
        name = label if len(series) > 1 else None
        bars = axes.bar(x, list(values.values()), 0.9 * width, label=name, edgecolor=f"C{place}", **style)
        axes.bar_label(bars, fmt="%.3g" if max(map(abs, values.values())) < 100 else "%.0f", padding=2)
        axes.set_xticks(range(len(values)), list(values))
    axes.margins(y=0.12)
    axes.set(ylabel=ylabel)


def intervals(axes: Axes, xlabel: str, spans: Mapping[str, tuple[float, float]]) -> None:
    axes.axvline(0, color="C3", linestyle="--", linewidth=1)
    for row, (name, (low, high)) in enumerate(spans.items()):
        axes.plot([low, high], [-row, -row], color=f"C{row}", marker="|", markersize=12)
        points(axes, [(low + high) / 2], [-row], row, markersize=7)
        axes.annotate(name, ((low + high) / 2, -row), (0, 12), textcoords="offset points", ha="center")
    axes.set(xlabel=xlabel, yticks=[], ylim=(0.4 - len(spans), 0.8))
    axes.spines["left"].set_visible(False)


def among_others(axes: Axes, xlabel: str, theirs: float, others: Array, what: str) -> None:
    axes.hist(others, bins=15, histtype="step", color="C0", label=f"other {what}s")
    axes.axvline(theirs, color="C1", linestyle="--", label=f"your {what}")
    axes.set(xlabel=xlabel, ylabel="Count")
