"""Deciding whether a column holds numbers or text, and refusing to guess when it is unclear."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from checker.tables.numbers import decimal_mark, is_number, to_number
from checker.tables.sheet import SAMPLE_ROWS, tidy

MISSING = ("", "NA", "N/A", "n/a", "#N/A", "?")
MISSING_NUMBER = {"na", "n/a", "nan", "null", "."}
TRUTH = {"true": 1.0, "false": 0.0}
MEANT_AS_NUMBER = re.compile(r"\(?[-+]?\d[\d,]*\.?\d*[-)]?")
MOST_LEVELS = 30


class BadValueError(Exception):
    def __init__(self, value: str | float, problem: str) -> None:
        self.value, self.problem = value, problem


class StrayTextError(BadValueError):
    """Text among numbers, which is no fault in a column of labels."""


def typed_column(column: "pd.Series", decimal: str | None) -> "pd.Series":
    """Finish what the CSV parser began. Each distinct value is looked at once."""
    if column.dtype.kind not in "biuf":
        codes, distinct = pd.factorize(column.to_numpy(dtype=object))
        values = [tidy(value) if isinstance(value, str) else float(value) for value in distinct]
        counts: Counter[str] = Counter()
        parsed = 0
        for value, count in zip(values, np.bincount(codes + 1)[1:].tolist(), strict=True):
            if not isinstance(value, str):
                parsed += count
            elif value not in MISSING:
                counts[value] += count
        numbers = _numbers(counts, parsed, decimal)
        if numbers is None:
            _check_spelling(counts)
            levels = [math.nan if value in MISSING else str(value) for value in values]
            return pd.Series(np.array([*levels, math.nan], dtype=object)[codes]).infer_objects()
        floats = [numbers.get(value, math.nan) if isinstance(value, str) else value for value in values]
        column = pd.Series(np.array([*floats, math.nan])[codes])
    if np.isinf(column).any():
        raise BadValueError(math.inf, "is not a finite number. Correct it, or leave the cell empty.")
    is_whole = column.dtype.kind == "b" or ((column == column.round()) & (column.abs() < 2**53)).all()
    return column.astype("int64") if is_whole else column


def _numbers(counts: Counter[str], parsed: int, decimal: str | None) -> dict[str, float] | None:
    """The number that each text stands for, or None for a column of text."""
    texts = [text for text in counts if text.lower() not in MISSING_NUMBER]
    if all(text.lower() in TRUTH for text in texts):
        return {text: TRUTH[text.lower()] for text in texts}
    if not parsed and not any(map(_is_numeric, texts[:SAMPLE_ROWS])):
        return None
    decimal = decimal_mark(texts[:SAMPLE_ROWS]) or decimal or decimal_mark(texts)
    numbers = {text: number for text in texts if (number := to_number(text, decimal or ".")) is not None}
    if strays := [text for text in texts if text not in numbers]:
        words = sum(counts[text] for text in strays if not _is_numeric(text))
        # Levels such as 1, 2 and 3+ are a factor.
        are_levels = not parsed and len(texts) <= MOST_LEVELS and all(text.endswith("+") for text in strays)
        if are_levels or 2 * words > parsed + sum(counts[text] for text in texts):
            return None
        raise StrayTextError(
            strays[0],
            f"is not a number like the rest of the column. Write it in the form -12{decimal or '.'}5, "
            "or leave the cell empty if the value is missing. If the column holds labels, put it inside factor().",
        )
    if decimal is None:
        check_unambiguous(numbers)
    return numbers


def check_unambiguous(texts: Iterable[str]) -> None:
    for text in texts:
        if to_number(text, ".") != to_number(text, ","):
            raise BadValueError(
                text,
                "could have a decimal mark or a thousands separator. Save the file as .xlsx, "
                "or as comma-separated CSV with decimal points and no thousands separators.",
            )


def _is_numeric(text: str) -> bool:
    return is_number(text) or bool(MEANT_AS_NUMBER.fullmatch(text))


def _check_spelling(counts: Counter[str]) -> None:
    """One "Online" among many "online" is a slip, whereas "AA", "Aa" and "aa" are each common."""
    if len(counts) > MOST_LEVELS:
        return
    usual_spelling: dict[str, str] = {}
    for level, count in counts.most_common():
        usual = usual_spelling.setdefault(unicodedata.normalize("NFKC", level).casefold().rstrip("."), level)
        if usual != level and count <= max(1, counts[usual] / 5):
            raise BadValueError(level, f"is written {usual!r} elsewhere. Spell each level in one way.")
