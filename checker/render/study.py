"""The record of a Monte Carlo study, in the terminal and as a page."""

import json
import math
from functools import partial
from importlib.resources import files
from typing import TYPE_CHECKING

from checker.render.comparison import Record
from checker.render.grids import Grid, aligned, figure, print_grid
from checker.render.terminal import make_console

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ANSWERS = {"lower": "Lower", "same": "About the same (within a tenth)", "higher": "Higher"}


def print_study(record: Record) -> None:
    console = make_console()
    console.print(record["question"], style="bold")
    console.print(record["method"].replace("`", ""))
    if record["changes"]:
        console.print(changes(record))
    console.print(f"\n{caption(record)}")
    print_grid(summary(record))
    console.print(effect(record), style="bold")
    if record["why"]:
        console.print(f"\n{record['why']}")


def stored_study_page(name: str) -> str | None:
    """The page of a built-in study, from the results of `check study NAME --json` that ship beside this file."""
    for stored in (files("checker.render") / "studies").iterdir():
        if stored.name == f"{name}.json":
            return study_page(json.loads(stored.read_bytes()))
    return None


def study_page(record: Record) -> str:
    from checker.render.figures import plot_svg
    from checker.render.html import render_page

    asked, top = record["expectation"], end_of_scale(record)
    return render_page(
        "study.html",
        record=record,
        changes=changes(record),
        answers=ANSWERS,
        answer=asked and asked["answer"],
        outcome=asked
        and f"{ANSWERS[asked['answer']]}: {figure(asked['value'])} against {figure(asked['against'])}.",
        panels=[panel(record, value, top) for value in settings(record)],
        top=f"{top:,g}",
        command=command(record),
        world=as_assignments(record["world"]),
        effect=effect(record),
        caption=caption(record),
        summary=summary(record),
        has_ranges=not is_share(record),
        plot=plot_svg(partial(draw_means, record=record)),
    )


def changes(record: Record) -> str:
    return f"Changed from the usual world: {as_assignments(record['changes'])}." if record["changes"] else ""


def as_assignments(world: Record) -> str:
    return ", ".join(f"{name}={value:.15g}" for name, value in world.items())


def command(record: Record) -> str:
    changed = "".join(f" --set {name}={value:.15g}" for name, value in record["changes"].items())
    return f"check study {record['name']} --replications {record['replications']} --seed {record['seed']}{changed}"


def end_of_scale(record: Record) -> float:
    """A round number at or above all that is drawn. Every value of the setting shares it."""
    largest = max(row[end] for row in record["summary"] for end in ("mean", "high"))
    unit = 10.0 ** math.floor(math.log10(largest)) if largest > 0 else 1
    return float(max(1, math.ceil(largest / unit)) * unit)


def panel(record: Record, value: float, top: float) -> Record:
    """The measures at one value of the setting, placed as percentages of the scale."""
    bars = []
    for row in (row for row in record["summary"] if row["setting"] == value):
        low, high = (0, row["mean"]) if is_share(record) else (row["low"], row["high"])
        mean, *ends = aligned([row["mean"], low, high])
        places = {"mean": row["mean"], "low": low, "width": high - low}
        bars.append(
            {name: round(100 * place / top, 2) for name, place in places.items()}
            | {"measure": row["measure"]}
            | {"words": f"{row['mean']:.1%}" if is_share(record) else f"{mean} ({' to '.join(ends)})"}
        )
    first = record["expectation"]["setting"] if record["expectation"] else settings(record)[-1]
    return {"value": f"{value:g}", "bars": bars, "is_first": value == first}


def settings(record: Record) -> list[float]:
    return list(dict.fromkeys(row["setting"] for row in record["summary"]))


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
    names, values = measures(record), settings(record)
    for number, value in enumerate(values):  # The page shows the one that its control has chosen.
        axes.axvline(value, color="C3", linewidth=12, alpha=0.18, gid=f"marker-{number}")
    nudge = (max(values) - min(values)) / 150  # Just enough to keep the bars apart.
    for number, (measure, marker) in enumerate(zip(names, "os^", strict=False)):
        rows = [row for row in record["summary"] if row["measure"] == measure]
        places = [row["setting"] + nudge * (number - (len(names) - 1) / 2) for row in rows]
        colour = f"C{number}"
        axes.plot(places, [row["mean"] for row in rows], marker=marker, color=colour, label=measure)
        if not is_share(record):
            axes.vlines(
                places, [row["low"] for row in rows], [row["high"] for row in rows], colour, alpha=0.45
            )
    axes.set(xlabel=record["setting"], ylabel=record["unit"])
    axes.locator_params(axis="x", integer=all(value == round(value) for value in values), steps=[1, 2, 5, 10])
    axes.set_ylim(bottom=0)
