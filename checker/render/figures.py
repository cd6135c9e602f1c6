"""Matplotlib plots as inline SVG that takes its colours from the page's light or dark theme."""

import io
import re
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

INK = "#010101"
SERIES = ["#1f5fa8", "#b4460f", "#2c7a4b", "#7a7f87"]
THEME = {INK: "currentColor"} | {colour: f"var(--series-{i})" for i, colour in enumerate(SERIES)}
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,  # A $ in a column's name is only a $.
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.prop_cycle": f"cycler(color={SERIES})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "none",
    "figure.facecolor": "none",
    "legend.frameon": False,
    "legend.fontsize": 9,
    **dict.fromkeys(["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
}


def plot_svg(draw: Callable[[Axes], object]) -> Markup:
    """Draw one phone-sized plot. Use the colours C0 to C3 (grey), and vary markers as well as colour."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(4.4, 3.4))
        # Fixed margins, because an automatic layout draws everything twice.
        axes = figure.add_axes((0.18, 0.15, 0.79, 0.74))
        axes.locator_params(nbins=5)
        draw(axes)
        labels = axes.get_legend_handles_labels()[1]
        if labels:
            figure.legend(loc="upper center", ncols=min(len(labels), 3), columnspacing=1, handletextpad=0.4)
        text = io.StringIO()
        FigureCanvasSVG(figure).print_svg(  # type: ignore[no-untyped-call]
            text, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    svg = text.getvalue()
    svg = re.sub(r"<style.*?</style>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    return Markup(re.sub(r"(?<=: )#[0-9a-f]{6}", lambda found: THEME.get(found[0], found[0]), svg))
