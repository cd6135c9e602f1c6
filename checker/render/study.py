"""The record of a Monte Carlo study, in the terminal and as a page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from rich.progress import Progress

from checker.render.comparison import Grid, Record, aligned, print_grid
from checker.render.terminal import make_console

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@contextmanager
def progress_bar(name: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number done so far."""
    console = make_console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(name, total=total)
        yield lambda done: bar.update(task, completed=done)


def print_study(record: Record) -> None:
    console = make_console()
    console.print(record["question"], style="bold")
    console.print(record["method"].replace("`", ""))
    console.print(f"\n{caption(record)}")
    print_grid(summary(record))
    console.print(effect(record), style="bold")


def study_page(record: Record) -> str:
    from checker.render.figures import plot_svg
    from checker.render.html import render_page

    return render_page(
        "study.html",
        record=record,
        effect=effect(record),
        caption=caption(record),
        summary=summary(record),
        has_ranges=not is_share(record),
        plot=plot_svg(partial(draw_means, record=record)),
    )


def effect(record: Record) -> str:
    found = record["effect"]
    error = f" ± {found['mc_error']:.1%}" if found["mc_error"] else ""
    return (
        f"{found['description']}. That happened in {found['count']:,} of {record['replications']:,} "
        f"replications ({found['share']:.1%}{error})."
    )


def caption(record: Record) -> str:
    return (
        f"{record['unit'].capitalize()}, averaged over {record['replications']:,} replications "
        f"(seed {record['seed']}) ± its Monte Carlo error, and the SD between them."
    )


def summary(record: Record) -> Grid:
    rows, names = record["summary"], ("mean", "mc_error", "sd")
    decimals = len(aligned([row["mean"] for row in rows])[0].partition(".")[2][:3])
    cells = [[f"{row[name]:,.{decimals}f}" for name in names] for row in rows]
    table: dict[float, list[str]] = {}
    for row, (mean, error, sd) in zip(rows, cells, strict=True):
        table.setdefault(row["setting"], [f"{row['setting']:g}"]).extend([f"{mean} ± {error}", sd])
    headings = [heading for measure in measures(record) for heading in (measure, "SD")]
    return Grid([record["setting"], *headings], list(table.values()))


def measures(record: Record) -> list[str]:
    return list(dict.fromkeys(row["measure"] for row in record["summary"]))


def is_share(record: Record) -> bool:
    """Percentiles say nothing about a measure that is always 0 or 1."""
    return all(row[end] in (0, 1) for row in record["summary"] for end in ("low", "high"))


def draw_means(axes: "Axes", record: Record) -> None:
    names = measures(record)
    for number, (measure, marker) in enumerate(zip(names, "os^", strict=False)):
        rows = [row for row in record["summary"] if row["measure"] == measure]
        places = [place + 0.12 * (number - (len(names) - 1) / 2) for place in range(len(rows))]
        colour = f"C{number}"
        axes.plot(places, [row["mean"] for row in rows], marker=marker, color=colour, label=measure)
        if not is_share(record):
            axes.vlines(
                places, [row["low"] for row in rows], [row["high"] for row in rows], colour, alpha=0.45
            )
        axes.set_xticks(range(len(rows)), [f"{row['setting']:g}" for row in rows])
    axes.set(xlabel=record["setting"], ylabel=record["unit"])
    axes.set_ylim(bottom=0)
