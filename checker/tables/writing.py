"""Writing tables: new ones for a spreadsheet, and a user's own with some cells filled in."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path

from checker.storage import draft_of
from checker.tables.sheet import Sheet

# A spreadsheet would run this as a formula. Leading apostrophes count, so that the guard can be undone.
FORMULA = re.compile(r"['\s]*[-=+@\uff0d\uff1d\uff0b\uff20]")
FORMULA_AFTER_SEPARATOR = re.compile(r"""(?<=[;\t\r\n])(?=[' "]*[-=+@])""")
GUARD_AFTER_SEPARATOR = re.compile(r"""(?<=[;\t\r\n])'(?=[' "]*[-=+@])""")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    """Save a CSV file that Excel opens as UTF-8, and in which no text can run as a formula."""
    # Rows go out as they come: an answer key has very many.
    with draft_of(path) as draft, draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(
            [_guarded(cell) if isinstance(cell, str) else cell for cell in row]
            for row in chain([header], rows)
        )


def _guarded(text: str) -> str:
    # A spreadsheet set to another separator starts a new cell in the middle of ours.
    text = FORMULA_AFTER_SEPARATOR.sub("'", text.replace("\0", "").strip())
    return f"'{text}" if FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    if "'" not in cell:
        return cell
    return GUARD_AFTER_SEPARATOR.sub("", cell.removeprefix("'") if FORMULA.match(cell) else cell)


def with_cells(sheet: Sheet, position: int, values: Mapping[int, float | str], decimal: str = ".") -> bytes:
    """The file again, with one column set to `values` on the lines that they are keyed by."""
    if sheet.is_workbook:
        worksheet = sheet.workbook(rich_text=True)[sheet.worksheet().title]
        for line, value in values.items():
            worksheet.cell(line, position + 1).value = _guarded(value) if isinstance(value, str) else value
        worksheet.parent.save(saved := io.BytesIO())
        return saved.getvalue()

    # Naming the byte order keeps the mark at the start as a character, so that it is written back.
    marks = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
    encoding = marks.get(sheet.content[:2], sheet.encoding)
    text = sheet.content.decode(encoding)
    starts = [0, *accumulate(map(len, io.StringIO(text, newline="")))]
    field = re.compile(rf' *(?:"[^"]*(?:""[^"]*)*")?[^{re.escape(sheet.separator)}\r\n]*')
    pieces, done = [], 0
    for line, value in sorted(values.items()):
        start, end, lacking = _field_span(text, starts[line - 1], position, field, sheet.separator)
        cell = _guarded(value) if isinstance(value, str) else f"{value:.10g}".replace(".", decimal)
        if text.startswith('"', start) or sheet.separator in cell or isinstance(value, str):
            cell = '"{}"'.format(cell.replace('"', '""'))
        pieces += [text[done:start], sheet.separator * lacking, cell]
        done = end
    return "".join([*pieces, text[done:]]).encode(encoding, errors="xmlcharrefreplace")


def _field_span(
    text: str, start: int, position: int, field: re.Pattern[str], separator: str
) -> tuple[int, int, int]:
    """Where a row's field starts and ends, and how many separators a short row lacks before it."""
    while True:
        match = field.match(text, start)
        end = match.end() if match else start
        if position == 0:
            return start, end, 0
        if not text.startswith(separator, end):
            return end, end, position
        start, position = end + 1, position - 1
