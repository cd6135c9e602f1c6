"""A Report as a page."""

import contextlib
from typing import Any

from markupsafe import Markup

from checker.render.fit_map import strips
from checker.render.html import render_page
from checker.render.listing import listings
from checker.render.remaining import done_or_not
from checker.report import Report


def feedback_page(
    report: Report, prompt: str, template: str = "feedback.html", *, returned: bool = False, **context: Any
) -> str:
    """`template` may extend feedback.html, with its own `context`. A `returned` page asks nothing of its reader."""
    return render_page(
        template,
        report=report,
        prompt=prompt,
        returned=returned,
        done_or_not="" if returned else done_or_not(report),
        listings=listings(report) if report.status in ("failed", "error", "timeout") else [],
        strips=strips(report.fits) if report.fits else [],
        plots=drawn_plots(report),
        **context,
    )


def drawn_plots(report: Report) -> list[tuple[str, Markup]]:
    drawn = []
    for plot in report.plots:
        from checker.render.figures import plot_svg

        # A wrong answer may hold values that cannot be drawn. The audit tests the plots themselves.
        with contextlib.suppress(Exception):
            drawn.append((plot.caption, plot_svg(plot.draw)))
    return drawn
