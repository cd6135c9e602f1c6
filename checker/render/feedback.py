"""A Report as a page."""

import contextlib
from typing import Any

from markupsafe import Markup

from checker.render.figures import plot_svg
from checker.render.html import render_page
from checker.report import Report


def feedback_page(report: Report, prompt: str, template: str = "feedback.html", **context: Any) -> str:
    """`template` may be one that extends feedback.html, with its own `context`."""
    return render_page(template, report=report, prompt=prompt, plots=drawn_plots(report), **context)


def drawn_plots(report: Report) -> list[tuple[str, Markup]]:
    drawn = []
    for plot in report.plots:
        # A wrong answer may hold values that cannot be drawn. The audit tests the plots themselves.
        with contextlib.suppress(Exception):
            drawn.append((plot.caption, plot_svg(plot.draw)))
    return drawn
