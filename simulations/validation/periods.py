"""Putting periods in order of time, however they are written, or saying why that cannot be done."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from simulations.errors import StatisticsError
from simulations.validation.dates import MONTH, YEAR, Key, dates_among_numbers, only_order
from simulations.validation.folds import Positions

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
# Winter is not here, since it may begin its year or end it.
SEASONS = {"spring": 1, "summer": 2, "autumn": 3, "fall": 3}
RECURRING = re.compile(r"(?:month|mon|mnth|quarter|qtr|week|wk|semester|term|season|day)s?", re.IGNORECASE)
CLOCK = re.compile(r"[ t,]*(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?$")


def as_times(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers, dates, or labels whose categories are in order of time."""
    column = column.infer_objects()
    if column.dtype.kind in "Mm" or isinstance(column.dtype, pd.PeriodDtype):
        return column
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        return column
    codes, distinct = pd.factorize(column)
    texts = [
        f"{value:.15g}" if isinstance(value, float) else str(value).strip() for value in distinct.tolist()
    ]
    try:
        times = read_times(texts, str(column.name)) if texts else None
    except ValueError as error:
        raise StatisticsError(
            f"Cannot put {column.name} in order of time: {error}. "
            "Number the periods in one column, or write them as 2025-03-31 or 2025-03."
        ) from None
    if times is None:
        return pd.to_numeric(column)
    if isinstance(times, list):
        first = dict(zip(reversed(times), reversed(texts), strict=True))  # Two spellings are one period.
        in_order = [first[time] for time in sorted(first)]
        values: Any = pd.Categorical([first[time] for time in times], in_order, ordered=True)
    else:
        values = times.array
    return pd.Series(values.take(codes, allow_fill=True), column.index, name=column.name)


def read_times(texts: list[str], name: str) -> "pd.DatetimeIndex | list[Key] | None":
    """Dates, or a key by which to sort each text. None if they are plain numbers."""
    if all(re.fullmatch(r"-?\d+(\.\d*)?(e[-+]?\d+)?", text) for text in texts):
        if RECURRING.fullmatch(name) and all(len(text) <= 2 for text in texts):
            refuse_wrapping(texts, [(float(text),) for text in texts])
        return dates_among_numbers(texts)
    if all(re.match(rf"{YEAR}-{MONTH}(-|$)", text) for text in texts):
        with suppress(ValueError):
            return pd.DatetimeIndex(pd.to_datetime(texts, format="ISO8601", utc=True)).tz_localize(None)

    forms, numbers, clocks = zip(*map(taken_apart, texts), strict=True)
    for text, form, own, clock in zip(texts, forms, numbers, clocks, strict=True):
        if not own and not clock:
            raise ValueError(f"{text!r} is neither a number nor a date")
        if form != forms[0]:
            raise ValueError(f"{texts[0]!r} and {text!r} are not written alike")
    keys = (
        only_order(texts, forms[0], numbers) if len(numbers[0]) > 1 else [(*map(float, n),) for n in numbers]
    )
    keys = [key + clock for key, clock in zip(keys, clocks, strict=True)]
    if len(numbers[0]) <= 1:
        if len({"-" in text for text in texts}) == 1:
            refuse_wrapping(texts, keys)
            if forms[0] == "M":
                refuse_winter(texts, [key[0] for key in keys])
        else:  # Day -2 comes before day -1, where other days have no such sign.
            keys = [
                (-key[0] if "-" in text else key[0], *key[1:]) for text, key in zip(texts, keys, strict=True)
            ]
    return keys


def taken_apart(text: str) -> tuple[str, list[str], Key]:
    """A text's form, its numbers and its time of day. "3 Mar 2025" has the form "# M #"."""
    text = text.casefold()
    clock: Key = ()
    if found := CLOCK.search(text):
        hour = int(found[1]) % 12 + 12 * (found[4] == "pm") if found[4] else int(found[1])
        text, clock = text[: found.start()], (hour, int(found[2]), int(found[3] or 0))
    tokens = re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    if len(tokens) > 3 and place_among(WEEKDAYS, tokens[0]):
        del tokens[0]
    form, numbers = [], []
    for token in tokens:
        month = place_among(MONTHS, token)
        other = SEASONS.get(token) or (len(tokens) == 1 and place_among(WEEKDAYS, token))
        form.append("#" if token.isdecimal() else "M" if month else "S" if other else token)
        if form[-1] != token:
            numbers.append(str(month or other or token))
    return " ".join(form), numbers, clock


def place_among(names: str, word: str) -> int:
    starts = (place for place, name in enumerate(names.split(), 1) if len(word) > 2 and name.startswith(word))
    return next(starts, 0)


def refuse_wrapping(texts: list[str], keys: Sequence[Key]) -> None:
    """Rows that run Nov, Dec, Jan, Feb cross a new year, of which their labels say nothing."""
    falls = [place for place in range(1, len(keys)) if keys[place] < keys[place - 1]]
    if len(falls) == 1 and len(keys) > 3 and keys[-1] < keys[0]:
        raise ValueError(
            f"{texts[falls[0]]!r} follows {texts[falls[0] - 1]!r} in the table, so it is ambiguous: "
            "it may be the first period, or one after the count began again"
        )


def refuse_winter(texts: list[str], months: list[float]) -> None:
    """October to March is more likely one winter than the two ends of a year, in any order of rows."""
    if {1, 12} <= set(months) and np.diff(np.unique(months)).max() > 2:
        raise ValueError(f"{texts[months.index(1)]!r} is ambiguous: it may come before December or after it")


def refuse_recurring(column: "pd.Series[Any]", period: Positions, data: pd.DataFrame) -> None:
    """A month or a quarter is no time by itself, if the table has several years."""
    for name in data.columns:
        if name != column.name and str(name).casefold() in ("year", "yr"):
            years = pd.to_numeric(data[name], errors="coerce").groupby(period).agg(["min", "max"])
            late, early = years["max"].to_numpy()[:-1], years["min"].to_numpy()[1:]
            example = str(column.iloc[np.argmax(period == np.argmax(late > early))])
            has_year = re.search(YEAR, example) or len(re.findall(r"\w+", example)) > 1
            recurs = RECURRING.fullmatch(str(column.name)) or not example[0].isdigit()
            if (late > early).any() and recurs and not has_year:
                raise StatisticsError(
                    f"Cannot put {column.name} in order of time: {example!r} is ambiguous without the {name}. "
                    "Make one column of both, written as 2025-03 or 2025 Q1."
                )
