"""A table of data, as a DataFrame."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import Path

import pandas as pd

from checker.errors import InputError
from checker.tables.columns import MISSING, BadValueError, StrayTextError, check_unambiguous, typed_column
from checker.tables.numbers import decimal_mark, is_number
from checker.tables.sheet import SAMPLE_ROWS, Row, Sheet, is_footer, open_sheet, tidy
from checker.tables.spaces import split_at_spaces

MOST_FOOTER_ROWS = 20
DOTTED = re.compile(r"\d+\.\d+")

# From the names, the columns that are used, each with whether it is used only as labels.
Needed = Callable[[list[str]], Mapping[str, bool]]


def typed_frame(path: Path, needed: Needed | None, time: str | None) -> pd.DataFrame:
    sheet = split_at_spaces(open_sheet(path))
    header, sample = _split_at_header(sheet, list(islice(sheet.rows(), SAMPLE_ROWS)))
    names = header.cells
    if sheet.separator != "," and all(len(row.cells) == len(names) + 1 and row.cells[-1] for row in sample):
        names = ["", *names]  # R's write.table leaves no gap above the row names.
    # As a number, the month 2024.10 would be 2024.1.
    as_written = [
        position
        for position, name in enumerate(names)
        if time
        and name.casefold() == time.casefold()
        and any(DOTTED.fullmatch(row.cell(position)) for row in sample)
    ]
    decimal = decimal_mark(c for row in sample for at, c in enumerate(row.cells) if at not in as_written)
    body, notes = _without_footer(_read_body(sheet, sample, len(names), decimal or ".", as_written))
    if body.empty:
        raise sheet.error("there are no rows of data below the column names.", header.line)

    columns: dict[str, pd.Series] = {}
    row_names = None
    used = needed(list(filter(None, names))) if needed else dict.fromkeys(names, False)
    for position in list(body.columns):
        values = body.pop(position)
        name = names[int(position)] if int(position) < len(names) else ""
        try:
            if name in columns and name in used:
                raise sheet.error(f"two columns are named {name!r}. Rename one.", header.line)
            if int(position) in as_written:
                columns[name] = _as_text(values)
            elif name:
                columns[name] = _typed(sheet, values, decimal, [row.cell(int(position)) for row in sample])
            elif not any(map(_text, values.dropna().unique())):
                continue
            elif not columns and row_names is None and values.is_unique:
                row_names = values
            else:
                raise BadValueError(
                    "",
                    "has no column name above it. Name the column, or put quotes around "
                    "a value that holds the separator.",
                )
        except BadValueError as bad:
            if not name or (name in used and not (used[name] and isinstance(bad, StrayTextError))):
                raise _located(sheet, header, int(position), name, bad) from None
            columns[name] = _as_text(values)
    frame = pd.DataFrame(columns, copy=False)
    if row_names is not None:
        frame.index = pd.Index(row_names.to_numpy())
    frame.attrs["notes"] = notes
    return frame


def _typed(sheet: Sheet, values: "pd.Series", decimal: str | None, sample: list[str]) -> "pd.Series":
    if decimal is None and sheet.separator == ";" and values.dtype.kind == "f":
        # Where semicolons are usual, 980 and 1.250 are likely both to be whole numbers.
        if any(cell.isdigit() and int(cell) > 99 for cell in sample):
            check_unambiguous(sample)
    elif decimal is None and sheet.separator != ";" and not any("," in cell for cell in sample):
        decimal = "."
    return typed_column(values, decimal)


def _split_at_header(sheet: Sheet, rows: list[Row]) -> tuple[Row, list[Row]]:
    """The header is the first row that reaches across the columns in common use."""
    if not rows:
        raise sheet.error("the file is empty.")
    filled = [{position for position, cell in enumerate(row.cells) if cell} for row in rows]
    use = Counter(position for positions in filled for position in positions)
    used = sorted(position for position, count in use.items() if 3 * count > len(rows))
    # One name may be lacking, above row names. A row that lacks more is a title.
    wide = [i for i, row in enumerate(filled) if len(row) >= max(len(used) - 1, min(len(used), 2))] or [0]
    first = wide[0]
    for below in wide:
        if any(map(is_number, rows[below].cells)):
            break
        is_set_apart = rows[below].line > rows[below - 1].line + 1 and below < len(rows) - 1
        if len(filled[below]) > len(filled[first]) and (is_set_apart or rows[first].cells[0]):
            first = below
    if first and any(map(is_number, rows[first].cells)) and len(filled[first - 1]) == len(used) - 1:
        first -= 1
    header = rows[first]
    if all(is_number(cell) for cell in header.cells[1:] or header.cells if cell):
        raise sheet.error("the table starts with numbers. Put a row of column names on top.", header.line)
    if first == len(rows) - 1:
        raise sheet.error("there are no rows of data below the column names.", header.line)
    return header, rows[first + 1 :]


def _read_body(
    sheet: Sheet, sample: list[Row], named: int, decimal: str, as_written: list[int]
) -> pd.DataFrame:
    width = max(named, *(len(row.cells) for row in sample))
    if not sheet.is_workbook:
        stream = sheet.text()
        for _ in range(sample[0].line - 1):
            stream.readline()
        has_words = {
            position: object
            for position in range(width)
            if position in as_written
            or any(row.cell(position) not in MISSING and not is_number(row.cell(position)) for row in sample)
        }
        # Rows that this parser refuses are read again below, which says what is wrong with them.
        with suppress(pd.errors.ParserError), warnings.catch_warnings(action="ignore"):
            return pd.read_csv(
                stream,
                sep=sheet.separator,
                names=range(width),
                dtype=has_words,
                decimal=decimal,
                na_values=MISSING,
                keep_default_na=False,
                skipinitialspace=True,
            )
    rows = (row.cells for row in sheet.rows() if row.line >= sample[0].line)
    # The empty row on top gives the table its full width, and goes out with the other empty rows.
    return pd.DataFrame(dict(enumerate(zip_longest([""] * width, *rows, fillvalue=""))), dtype=object)


def _without_footer(body: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Leave out empty rows, and the totals and remarks at the bottom."""
    blank = body.select_dtypes("number").isna().all(axis=1)
    for _, values in body.select_dtypes(exclude="number").items():
        blank[blank] = values[blank].map(_text).to_numpy() == ""
    if blank.any():
        body = body[~blank].reset_index(drop=True)
    notes: list[str] = []
    for row in reversed(list(body.tail(MOST_FOOTER_ROWS).itertuples(index=False))):
        cells = [_text(value) for value in row]
        position, label = next((position, cell) for position, cell in enumerate(cells) if cell)
        is_level = (body[position] == row[position]).sum() > 1
        if is_level or not is_footer(cells):
            break
        notes.insert(0, f"Left out the row {label[:60]!r} below the data.")
    return body.iloc[: len(body) - len(notes)], notes


def _located(sheet: Sheet, header: Row, position: int, name: str, bad: BadValueError) -> InputError:
    """Find the line of a bad value. Lines are counted only now, to keep a clean file quick."""
    for row in sheet.rows():
        cell = row.cell(position)
        if row.line > header.line and cell and (bad.value in ("", cell) or _size(cell) == bad.value):
            return sheet.error(f"{cell[:60]!r} in column {name or position + 1!r} {bad.problem}", row.line)
    return sheet.error(f"a value in column {name or position + 1!r} {bad.problem}")


def _size(cell: str) -> float | None:
    with suppress(ValueError):
        return abs(float(cell))
    return None


def _as_text(values: "pd.Series") -> "pd.Series":
    texts = values.map(_text)
    return texts.where(~texts.isin(MISSING))


def _text(value: object) -> str:
    return "" if value is None or value != value else tidy(str(value))
