"""Tables of numbers, for the terminal and for `grid.html`."""

import math
import statistics
from dataclasses import dataclass
from textwrap import fill

from rich import box
from rich.table import Column, Table

from checker.render.plain import printable
from checker.render.terminal import make_console


@dataclass(frozen=True)
class Grid:
    """A table whose first column names the row and whose others hold numbers."""

    headings: list[str]
    rows: list[list[str]]


def aligned(values: list[float]) -> list[str]:
    """One number of decimals for all, which gives a typical value four significant digits."""
    sizes = [abs(value) for value in values if math.isfinite(value)] or [0]
    typical = statistics.median_low(sizes) or 1
    if not 1e-4 <= typical < 1e12:
        return [f"{value:.3e}" for value in values]
    decimals = max(0, 3 - math.floor(math.log10(typical)))
    return [f"{value:,.{decimals}f}" if abs(value) < 1e12 else f"{value:.3e}" for value in values]


def figure(value: float) -> str:
    return "infinite" if value == math.inf else aligned([value])[0]


def print_grid(grid: Grid) -> None:
    first, *others = grid.headings

    numbers = [Column(fill(name, 9), justify="right") for name in others]
    table = Table(
        Column(fill(first, 11), overflow="fold", max_width=30),
        *numbers,
        box=box.SIMPLE_HEAD,
        padding=(0, 0, 0, 1),
    )
    for row in grid.rows:
        table.add_row(*map(printable, row))
    console = make_console()
    console.width = 1_000  # To fit a narrow window, rich would cut numbers short.
    console.print(table)
