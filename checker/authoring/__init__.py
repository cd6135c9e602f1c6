"""Everything that an exercise is written with. docs/writing-exercises.md walks through it."""

from checker.authoring.cases import Answer, Array, Attempt, Case, Frame, Redraw, ordinal, require, until_sound
from checker.authoring.data import read_data, sample_rows
from checker.authoring.exercise import Exercise, Misconception, Option
from checker.authoring.quantities import Flag, Label, Name, Number
from checker.authoring.quiz import Calculation
from checker.authoring.shapes import (
    ByName,
    Frames,
    PerRow,
    PerRowForEach,
    PerRowTable,
    Record,
    Single,
    Table,
    Values,
)
from checker.authoring.simulated import Simulated

__all__ = [
    "Answer",
    "Array",
    "Attempt",
    "ByName",
    "Calculation",
    "Case",
    "Exercise",
    "Flag",
    "Frame",
    "Frames",
    "Label",
    "Misconception",
    "Name",
    "Number",
    "Option",
    "PerRow",
    "PerRowForEach",
    "PerRowTable",
    "Record",
    "Redraw",
    "Simulated",
    "Single",
    "Table",
    "Values",
    "ordinal",
    "read_data",
    "require",
    "sample_rows",
    "until_sound",
]
