"""One saved copy of a sheet, as CSV or xlsx: which cells has a person changed since we last saw them?"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from checker.errors import InputError
from checker.grading.marks import LATE, PENDING, TOTAL
from checker.grading.sheets import (
    COLUMNS,
    COMMENT,
    GRADES,
    IDENTIFYING,
    MARK,
    REFERENCE,
    Written,
    identity_of,
)
from checker.tables import read_table
from checker.tables.numbers import to_number

TYPED_IN = ("name", TOTAL, LATE, "flags", "note", MARK, COMMENT)  # Among our own columns.
UNDO_SORT = "Undo the sort, and sort again with every column selected. Or delete the file, and lose what is new in it."


@dataclass(frozen=True)
class Cell:
    reference: str
    row: Written
    column: str
    text: str
    place: str  # As a message names it.

    @property
    def is_as_written(self) -> bool:
        return same(self.text, self.row.cell(self.column))


class SavedSheet:
    def __init__(self, path: Path, sheet: str, written: Callable[[str], Written | None]) -> None:
        self.name, self.sheet = path.name, sheet
        self.table = read_table(path, ("student", TOTAL if sheet == GRADES else MARK, "out_of", REFERENCE))
        self.columns = self._columns()
        self.rows: list[tuple[int, Written, dict[str, str]]] = []
        for row, (line, found) in zip(self.table.rows, self.table.records(REFERENCE), strict=True):
            cells = dict(zip_longest(self.columns, row.cells, fillvalue=""))
            if self.table.sheet.is_workbook and not found[REFERENCE] and not cells.get("student"):
                continue  # Such as a row of averages, which is safe there: we never write to a workbook.
            if not (known := written(found[REFERENCE])) or bool(known.explanation) == (sheet == GRADES):
                raise self.table.sheet.error(
                    f"the row's '{REFERENCE}' is missing, changed or from another folder. Undo that, or "
                    "delete the row. To add a student, put them on the roster.",
                    line,
                )
            self.rows.append((line, known, cells))
        self._require_whole_rows()

    @property
    def added_columns(self) -> list[str]:
        ours = {*COLUMNS[self.sheet], REFERENCE, *(name for _, row, _ in self.rows for name in row.points)}
        return [column for column in self.columns if column and column not in ours and self.rows]

    def changes(self, last_seen: Callable[[Cell], str | None]) -> list[Cell]:
        """The cells that hold neither what was last seen there nor, before that, what we wrote."""
        by_column: dict[str, list[tuple[Cell, str]]] = defaultdict(list)
        for cell in self.cells():
            seen = last_seen(cell)
            by_column[cell.column].append((cell, cell.row.cell(cell.column) if seen is None else seen))
        for column, cells in by_column.items():
            if _is_sorted_alone([cell.text for cell, _ in cells], [before for _, before in cells]):
                raise InputError(
                    f"{self.name}: the column {column!r} seems to have been sorted without the students. "
                    f"{UNDO_SORT} If you did mean to exchange these cells, change one at a time."
                )
        return [cell for cells in by_column.values() for cell, before in cells if not same(cell.text, before)]

    def cells(self) -> list[Cell]:
        """Where copies were pasted together, a row comes twice, and the cell that was typed in counts."""
        cells: dict[tuple[str, str], Cell] = {}
        for cell in self._each_cell():
            other = cells.setdefault((cell.reference, cell.column), cell)
            if other.is_as_written:
                cells[cell.reference, cell.column] = cell
            elif not cell.is_as_written and not same(cell.text, other.text):
                raise conflict(other, cell)
        return list(cells.values())

    def _each_cell(self) -> Iterator[Cell]:
        open_columns = {*TYPED_IN, *self.added_columns}
        for line, row, cells in self.rows:
            place = f"{self.name}, {'row' if self.table.sheet.is_workbook else 'line'} {line}"
            for column, text in cells.items():
                if column in open_columns or column in row.points:
                    yield Cell(cells[REFERENCE], row, column, text, place)

    def _columns(self) -> list[str]:
        """Ours under their own names, however they are spelt. One with no heading is named by its place."""
        table = self.table
        columns = table.header.cells + [""] * max((len(row.cells) for row in table.rows), default=0)
        for position, name in enumerate(columns):
            if number := re.fullmatch(r"exercise[ _-]?(\d{2,6})", name, re.IGNORECASE):
                columns[position] = f"exercise_{int(number[1]):02}"
            elif not name and any(row.cell(position) for row in table.rows):
                columns[position] = f"column {position + 1}"
            if name:
                table.position(name)  # Refuses a name that is used twice.
        for name in (*COLUMNS[self.sheet], REFERENCE):
            if (found := table.position(name)) is not None:
                columns[found] = name
        return columns

    def _require_whole_rows(self) -> None:
        """A spreadsheet may mangle an id or a name. But it does not turn one into another row's."""
        known = {(column, value) for _, row, _ in self.rows for column, value in row.identity.items()}
        for line, row, cells in self.rows:
            for column in filter(cells.get, IDENTIFYING):
                value = identity_of(cells[column])
                if column in row.identity and value != row.identity[column] and (column, value) in known:
                    problem = f"{column!r} and '{REFERENCE}' are of different rows, as after a partial sort."
                    raise self.table.sheet.error(f"{problem} {UNDO_SORT}", line)
            if not same(cells.get("out_of") or row.out_of, row.out_of):
                problem = (
                    f"'out_of' was {row.out_of}. Undo the change or the sort. Points are set with --points."
                )
                raise self.table.sheet.error(problem, line)
            if self.sheet == GRADES and (text := cells.get(PENDING)) and number(text) is None:
                problem = f"{text[:40]!r} would be lost, as '{PENDING}' is a count. Move it to 'note'."
                raise self.table.sheet.error(problem, line)


def conflict(one: Cell, other: Cell) -> InputError:
    return InputError(
        f"The {one.column!r} of {one.row.student} is {one.text[:40]!r} in {one.place}, and {other.text[:40]!r} "
        f"in {other.place}. Make the two agree, and run this again."
    )


def same(cell: str, other: str) -> bool:
    """Excel's plain CSV saves each character that it lacks as a question mark."""
    return _value(cell) in (_value(other), _value(other.encode("cp1252", "replace").decode("cp1252")))


def number(cell: str) -> float | None:
    """Marks are small, so a comma is never between thousands."""
    return None if cell.endswith("%") or len(cell) > 40 else to_number(cell.replace(",", "."), ".")


def _value(cell: str) -> float | str:
    return " ".join(cell.split()) if (value := number(cell)) is None else value


def _is_sorted_alone(cells: list[str], earlier: list[str]) -> bool:
    """Whether a column holds what it held before, in other rows, and now in order."""
    now, before = list(map(_value, cells)), list(map(_value, earlier))
    if now == before or Counter(now) != Counter(before):
        return False
    filled = [
        (0, value, "") if isinstance(value, float) else (1, 0, value.casefold())
        for value in now
        if value != ""
    ]
    blanks = [value == "" for value in now]
    return all(keys in (sorted(keys), sorted(keys, reverse=True)) for keys in (filled, blanks))
