"""Which of a period's numbers is the year, which the month and which the day."""

import re
from collections.abc import Sequence
from datetime import date

import numpy as np

YEAR = r"(?:1[6-9]|20|21)\d\d"
MONTH = r"(?:0?[1-9]|1[0-2])"
# The orders in which people write year, month and day. A p is another part of a year, such as a quarter.
LAYOUTS = ["ymd", "dmy", "mdy", "ym", "my", "dm", "md", "yp", "py"]
PARTS_OF_A_YEAR = {"q", "qtr", "quarter", "h", "w", "wk", "week", "s", "semester", "term", "p", "period"}
WORDS = {"y": "year", "m": "month", "d": "day", "p": "period"}
# Periods whose gaps differ by less than this factor are evenly spaced, as months are.
EVEN = 1.15

Key = tuple[float, ...]


def dates_among_numbers(texts: list[str]) -> list[Key] | None:
    """10.2024, 2024.10 and 102024 are months. None if the numbers are in order as they are."""
    if all(re.fullmatch(rf"{YEAR}(0[1-9]|1[0-2])(\d\d)?", text) for text in texts):
        return None
    for pattern in (
        rf"(\d\d?)\.({YEAR})",
        rf"({MONTH})({YEAR})",
        rf"({YEAR})([1-9]|1[0-2])",
        rf"(\d\d?)(\d\d)({YEAR})",
    ):
        # A number drops the zero that ends the year 2020.
        found = [re.fullmatch(pattern, re.sub(r"^(\d\d?\.(19|20)\d)$", r"\g<1>0", text)) for text in texts]
        if all(found):
            numbers = [list(match.groups()) for match in found if match]
            if readings(" ".join("#" * len(numbers[0])), numbers):
                keys = only_order(texts, " ".join("#" * len(numbers[0])), numbers)
                return None if order(keys) == order([(float(text),) for text in texts]) else keys
    return dotted(texts) if all(re.fullmatch(r"\d+\.\d\d?", text) for text in texts) else None


def dotted(texts: list[str]) -> list[Key] | None:
    pairs = [text.split(".") for text in texts]
    after = {second for _, second in pairs}
    if all(re.fullmatch(YEAR, first) for first, _ in pairs):
        is_months = all(re.fullmatch("[1-9]|1[0-2]", second) for second in after) and max(map(int, after)) > 9
        if is_months and "1" in after and "10" not in after and "11" in after:
            raise ValueError(f"{texts[[p[1] for p in pairs].index('1')]!r} is ambiguous: January or October")
        if is_months or len(set(map(float, texts))) < len(texts):
            return [(int(first), int(second)) for first, second in pairs]
    elif all(1 <= int(first) <= 31 for first, _ in pairs) and any(len(second) == 2 for second in after):
        # Few endings, one after another, are the years of 12.24 and 01.25, or the months of 28.01 and 04.02.
        ends = sorted({int(second.ljust(2, "0")) for second in after})
        in_a_run = ends[-1] - ends[0] == len(ends) - 1 or 0 < ends[0] <= ends[-1] <= 12
        if in_a_run and 1 < len(ends) <= len({first for first, _ in pairs}):
            raise ValueError(f"{texts[0]!r} is ambiguous: a decimal number, month.year or day.month")
    return None


def only_order(texts: list[str], form: str, numbers: Sequence[list[str]]) -> list[Key]:
    """The order on which all readings agree or, failing that, of the only one that is evenly spaced."""
    possible = readings(form, numbers)
    if not possible:
        raise ValueError(f"it is not clear what the numbers in {texts[0]!r} and the other periods stand for")
    even = {layout: times for layout, times in possible.items() if is_even(times)}
    for candidates in (possible, even):
        keyed = [[(time,) for time in times] for times in candidates.values()]
        if len({order(keys) for keys in keyed}) == 1:
            if "y" not in next(iter(candidates)) and np.diff(sorted(keyed[0]), axis=0).max(initial=0) > 92:
                raise ValueError(f"{texts[0]!r} is ambiguous, since it has no year")
            return list(keyed[0])
    ways = " or ".join("-".join(WORDS[letter] for letter in layout) for layout in possible)
    raise ValueError(f"{texts[0]!r} is ambiguous: it may be {ways}, which put the periods in other orders")


def readings(form: str, numbers: Sequence[list[str]]) -> dict[str, list[float]]:
    """For each layout that fits every period, their times in days."""
    words = form.split()
    places = [place for place, word in enumerate(words) if word in ("#", "M", "S")]
    # What the form itself says of each number: in "Q1 24" and "1Q24" the first is a quarter.
    told = [{"M": "m", "S": "p"}.get(words[place], "") for place in places]
    for number, place in enumerate(places):
        if place and words[place - 1] in PARTS_OF_A_YEAR:
            follows = number and len(numbers[0][number - 1]) == 1 < len(numbers[0][number])
            told[number - 1 if follows else number] = "p"
    found = {}
    for layout in LAYOUTS:
        if len(layout) != len(places) or any(
            own and own != role for own, role in zip(told, layout, strict=True)
        ):
            continue
        try:
            parts = [dict(zip(layout, own, strict=True)) for own in numbers]
            found[layout] = in_days(parts, is_told="p" in told)
        except (ValueError, OverflowError):
            continue
    return found


def in_days(parts: list[dict[str, str]], is_told: bool) -> list[float]:
    """Raises ValueError if these cannot be such periods."""
    written = [part.get("y", "2000") for part in parts]
    short = all(len(year) == 2 for year in written) and (is_told or "p" not in parts[0])
    if not short and not all(re.fullmatch(YEAR, year) for year in written):
        raise ValueError
    years = [int(year) for year in written]
    if short:
        # The century turns in the widest gap between the years: 98, 99, 00, 01.
        distinct = sorted(set(years))
        first = distinct[int(np.argmax(np.diff(distinct, prepend=distinct[-1] - 100)))]
        years = [year + (1900 if year >= first > distinct[0] else 2000) for year in years]
    if "p" in parts[0]:
        most = max(int(part["p"]) for part in parts) or 1
        return [
            365 * (year + (int(part["p"]) - 1) / (most + 0.01))
            for year, part in zip(years, parts, strict=True)
        ]
    return [
        date(year, int(part["m"]), int(part.get("d", 1))).toordinal()
        for year, part in zip(years, parts, strict=True)
    ]


def is_even(times: list[float]) -> bool:
    gaps = np.diff(np.unique(times))
    return len(gaps) > 2 and bool(gaps.max() <= EVEN * gaps.min())


def order(keys: Sequence[Key]) -> tuple[int, ...]:
    return tuple(sorted(range(len(keys)), key=keys.__getitem__))
