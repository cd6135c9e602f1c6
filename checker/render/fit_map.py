"""The map of a student's fits: a strip for each, along which lie the rows of the data."""

import re
from dataclasses import dataclass

from checker.report import FitMap

# What a row was used for shows in where its mark lies, so that colour is never needed: name, top, height.
USES = {"t": ("trained", 7, 3), "p": ("predicted", 0, 5), "b": ("both", 0, 10)}


@dataclass(frozen=True)
class Strip:
    label: str
    counts: str
    width: int
    paths: dict[str, str]  # In SVG, for each use.


def strips(fit_map: FitMap) -> list[Strip]:
    several_files = len({fit.place.file for fit in fit_map.fits}) > 1
    found = [
        _strip(f"Fit {at}, {fit.place if several_files else f'line {fit.place.line}'}", fit.rows)
        for at, fit in enumerate(fit_map.fits, 1)
    ]
    uses = zip(*(fit.rows for fit in fit_map.fits), strict=False)
    ever = "".join("p" if {"p", "b"} & set(row) else "." for row in uses)
    if len(found) > 1 and "p" in ever and not fit_map.left_out:
        counts = f"{ever.count('p')} predicted, {ever.count('.')} never predicted"
        found.append(Strip("All the fits", counts, len(ever), _paths(ever)))
    return found


def _strip(label: str, rows: str) -> Strip:
    trained, predicted, both = (rows.count(use) for use in "tpb")
    counts = f"{trained + both} trained on, {predicted + both} predicted"
    return Strip(label, f"{counts}, {both} both" if both else counts, len(rows), _paths(rows))


def _paths(rows: str) -> dict[str, str]:
    return {
        name: "".join(
            f"M{run.start()} {top}h{len(run[0])}v{height}H{run.start()}z"
            for run in re.finditer(f"{use}+", rows)
        )
        for use, (name, top, height) in USES.items()
        if use in rows
    }
