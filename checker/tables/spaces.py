"""Tables whose columns are set apart by spaces or tabs, as R's `read.table` takes them."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from checker.tables.numbers import is_number
from checker.tables.sheet import SAMPLE_ROWS, Sheet

CELL = re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+')


def split_at_spaces(sheet: Sheet) -> Sheet:
    """The sheet read that way, if that makes a table of it and its own separator does not."""
    if sheet.is_workbook:
        return sheet
    lines = [line for line in islice(sheet.text(), SAMPLE_ROWS) if line.strip() and line[0] != "#"]
    rows = [CELL.findall(line) for line in lines]
    width = Counter(map(len, rows[1:])).most_common(1)[0][0] if rows[1:] else 0
    # One name may be lacking, above row names.
    top = next((place for place, row in enumerate(rows) if len(row) in (width, width - 1)), 0)
    body = rows[top + 1 :]
    if width < 2 or not body or sum(len(row) == width for row in body) < 0.9 * len(body):
        return sheet
    # Tabs are only more space if they leave several numbers in one cell, or rows of several widths.
    cells = [cell.strip() for line in lines[top + 1 :] for cell in line.split(sheet.separator)]
    crowded = [cell for cell in cells if sum(map(is_number, CELL.findall(cell))) > 1 and not is_number(cell)]
    names = lines[top].count(sheet.separator) + 1
    is_even = len({line.count(sheet.separator) for line in lines[top + 1 :]} - {names - 1, names}) == 0
    is_mixed = sheet.separator == "\t" and (len(crowded) >= len(body) or not is_even)
    has_separator = any(sheet.separator in line for line in lines[top + 1 :]) and sheet.separator in ";|"
    if (names > 1 and not (is_mixed and any(map(is_number, body[0])))) or has_separator:
        return sheet
    text = re.sub(r"(?m)^#.*|^[ \t]+|[ \t]+$", "", sheet.text().read()).replace("\t", " ")
    return replace(sheet, content=text.encode(), encoding="utf_8", separator=" ")
