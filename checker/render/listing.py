"""The student's code as numbered lines, with those that a finding points at marked."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from checker.report import Place, Report

MOST_LINES = 300
MOST_CHARACTERS = 300
DEEPEST = 16
NEARBY = 40  # Lines on either side of a place, in a very long block.


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    is_marked: bool
    follows_gap: bool

    @property
    def indent(self) -> int:
        text = self.text.expandtabs(4)
        return min(len(text) - len(text.lstrip()), DEEPEST)


@dataclass(frozen=True)
class Listing:
    name: str
    lines: list[Line]
    left_out: int


def listings(report: Report) -> list[Listing]:
    """The function and whatever else the findings point at. If there is no such place, all of the code."""
    marked = [place for finding in (report.finding, report.second) if finding for place in finding.places]
    wanted = [*marked, *filter(None, [report.definition])]
    wanted = [place for place in wanted if place.file in report.cells]
    found, room = [], MOST_LINES
    for name, text in report.cells.items():
        lines = text.split("\n")
        shown = _around(_lines_in(name, wanted), lines) if wanted else list(range(1, len(lines) + 1))
        # A document's prose is blank here.
        shown = [at for at in shown if lines[at - 1].strip() or _between_code(at, lines, shown)]
        if kept := shown[:room]:
            marks = _lines_in(name, marked)
            numbered = [
                Line(at, _shortened(lines[at - 1]), at in marks, at > before + 1)
                for before, at in itertools.pairwise([kept[0], *kept])
            ]
            found.append(Listing(name, numbered, len(shown) - len(kept)))
            room -= len(kept)
    return found


def _lines_in(name: str, places: list[Place]) -> set[int]:
    return {place.line for place in places if place.file == name}


def _around(places: set[int], lines: list[str]) -> list[int]:
    near = {
        at
        for block in _blocks(lines)
        for place in places
        if place in block
        for at in range(max(block.start, place - NEARBY), min(block.stop, place + 2 * NEARBY))
    }
    return sorted(near)


def _blocks(lines: list[str]) -> Iterator[range]:
    """In any language, a new thing starts at the margin after a blank line."""
    starts = [
        at
        for at, (above, line) in enumerate(itertools.pairwise(lines), 2)
        if not above.strip() and line[:1].strip(" \t})")
    ]
    return itertools.starmap(range, itertools.pairwise([1, *starts, len(lines) + 1]))


def _between_code(at: int, lines: list[str], shown: list[int]) -> bool:
    return shown[0] < at < shown[-1] and bool(lines[at - 2].strip() and lines[at].strip())


def _shortened(line: str) -> str:
    return line if len(line) <= MOST_CHARACTERS else f"{line[:MOST_CHARACTERS]} ..."
