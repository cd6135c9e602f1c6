"""A text file or a workbook, seen as rows of text cells."""

import csv
import io
import math
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from checker.errors import InputError

MAX_MEGABYTES = 500
SAMPLE_ROWS = 200
# What spreadsheets and learning management systems write, in order of preference.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
# A cell in quotes, whichever the separator is. The end of a sample may cut one short.
QUOTED = re.compile(r'(?<![^,\t;|\n])"(?:[^"]++|"")*+(?:"(?![^,\t;|\n])|\Z)')
INVISIBLE = str.maketrans("\xa0\u202f\u3000", "   ", "\0\ufeff\u200b\u200e\u200f")
SUMMARY = re.compile(r"((grand |class )?(totals?|averages?)|sum|mean):?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    content: bytes
    encoding: str = ""
    separator: str = ""

    @property
    def is_workbook(self) -> bool:
        return not self.encoding

    def error(self, problem: str, line: int | None = None) -> InputError:
        place = f", {'row' if self.is_workbook else 'line'} {line}" if line else ""
        return InputError(f"{self.path.name}{place}: {problem}")

    def text(self) -> io.TextIOWrapper:
        encoding = "utf_8_sig" if self.encoding == "utf_8" else self.encoding
        return io.TextIOWrapper(io.BytesIO(self.content), encoding=encoding)

    def rows(self) -> Iterator[Row]:
        """The rows that hold something, with their cells trimmed."""
        for line, cells in self._workbook_rows() if self.is_workbook else self._text_rows():
            tidied = [tidy(cell) for cell in cells]
            if any(tidied):
                yield Row(line, tidied)

    def workbook(self, **options: bool) -> Any:
        from openpyxl import load_workbook

        with warnings.catch_warnings(action="ignore"):  # They are about styles and add-ins.
            return load_workbook(io.BytesIO(self.content), **options)

    def worksheet(self) -> Any:
        """The fullest visible worksheet, as the others tend to be covers and codebooks."""
        starts = {}
        for sheet in self.workbook(read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # Some programs record the wrong size.
                rows = ([cell for cell in row if cell is not None] for row in sheet.values)
                starts[sheet] = list(filter(None, islice(rows, SAMPLE_ROWS)))
        fullest = max(starts, key=lambda sheet: sum(map(len, starts[sheet])))
        alike = [
            repr(sheet.title) for sheet, rows in starts.items() if rows[1:] and rows[0] == starts[fullest][0]
        ]
        if len(alike) > 1:
            raise self.error(f"the sheets {' and '.join(alike)} hold the same kind of table. Keep one.")
        return fullest

    def _text_rows(self) -> Iterator[Row]:
        # The two added lines come back as an empty row, unless an open quotation swallows them.
        reader = csv.reader(chain(self.text(), "\n\n"), delimiter=self.separator, skipinitialspace=True)
        row, line = Row(0, []), 1
        try:
            for cells in reader:
                if row.cells and not SEPARATOR_LINE.fullmatch(self.separator.join(row.cells)):
                    yield row
                row, line = Row(line, cells), reader.line_num + 1
        except csv.Error:
            row = Row(line, ["a cell without an end"])
        if row.cells:
            raise self.error('a quotation mark (") opens here and never closes. Remove it.', row.line)

    def _workbook_rows(self) -> Iterator[Row]:
        try:
            for line, cells in enumerate(self.worksheet().iter_rows(), start=1):
                yield Row(line, [_shown(cell.value, cell.number_format) for cell in cells])
        except InputError:
            raise
        except Exception as error:  # A damaged workbook raises errors of many kinds.
            raise self.error("this is not a readable .xlsx workbook. Save it as .xlsx or CSV.") from error


def open_sheet(path: Path) -> Sheet:
    """Tell the kind of file from its content: Blackboard's ".xls" is tab-separated text."""
    from charset_normalizer import from_bytes

    if not path.exists() or path.is_dir():
        raise InputError(f"{path} is a folder, not a table." if path.is_dir() else f"{path} does not exist.")
    too_large = InputError(f"{path.name} holds more than {MAX_MEGABYTES} MB. Keep fewer rows or columns.")
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise too_large
    content = path.read_bytes()
    if content.startswith(b"PK\3\4"):
        if _unpacked_size(content) > MAX_MEGABYTES * 10**6:
            raise too_large
        return Sheet(path, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path.name} is an old or password-protected workbook. Save it as .xlsx or CSV.")
    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    decoded = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if decoded is None:
        raise InputError(f'{path.name} is not readable as text. Save it as "CSV UTF-8" or .xlsx.')
    start = list(islice(Sheet(path, content, decoded.encoding).text(), SAMPLE_ROWS))
    return Sheet(path, content, decoded.encoding, _separator(start))


def tidy(cell: str) -> str:
    if cell.isascii():
        return cell.replace("\0", "").strip()
    return unicodedata.normalize("NFC", cell.translate(INVISIBLE)).strip()


def is_footer(cells: list[str]) -> bool:
    """Whether a row at the bottom is a total or a remark, rather than data."""
    first, *others = [cell for cell in cells if cell]
    is_remark = first.startswith(("#", "```")) or ": " in first or len(first.split()) > 3
    return bool(SUMMARY.fullmatch(first)) or (is_remark and not others)


def _separator(lines: list[str]) -> str:
    if lines and (declared := SEPARATOR_LINE.fullmatch(lines[0])):
        return declared[1]
    # A cell of several lines may hold a table of its own.
    text = QUOTED.sub(lambda cell: "text" if "\n" in cell[0] else cell[0], "".join(lines))
    # A line too long for the csv module is reported when the rows are read.
    lines = [line[:10_000] for line in io.StringIO(text) if line.strip()]
    return max(",\t;|", key=lambda separator: _tabularity(lines, separator))


def _tabularity(lines: Iterable[str], separator: str) -> tuple[bool, int, int]:
    """How much the lines look like a table: words on top, many rows of one width, many columns."""
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        rows = []
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or 3 * widths.total() < len(rows):
        return False, 0, 0
    width, count = widths.most_common(1)[0]
    top = next(row for row in rows if len(row) in (width, max(width - 1, 2)))
    return not any(cell.lstrip("-").isdigit() for cell in top[:2]), count, width


def _unpacked_size(content: bytes) -> int:
    try:
        return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist())
    except zipfile.BadZipFile:
        return 0


def _shown(value: object, number_format: str | None) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and number_format and not number_format.strip("0"):
        return str(value).zfill(len(number_format))  # The format 00000 shows an id's leading zeros.
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
