"""A table of plain text, such as a roster, a mark sheet or a gradebook."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from checker.tables.numbers import is_number
from checker.tables.sheet import SAMPLE_ROWS, Row, Sheet, is_footer, open_sheet
from checker.tables.writing import unguarded

MAX_ROWS = 200_000


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header: Row
    rows: list[Row]

    def position(self, name: str) -> int | None:
        """Where a column is, whatever the letter case, spaces and underscores of its name."""
        found = [i for i, cell in enumerate(self.header.cells) if _plain(cell) == _plain(name)]
        if len(found) > 1:
            raise self.sheet.error(f"two columns are named {name!r}. Rename one.", self.header.line)
        return found[0] if found else None

    def records(self, *names: str) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line number, and its cells in the named columns, all of which must exist."""
        positions = {}
        for name in names:
            if (position := self.position(name)) is None:
                raise self.sheet.error(f"there is no column named {name!r}.", self.header.line)
            positions[name] = position
        for row in self.rows:
            yield row.line, {name: row.cell(position) for name, position in positions.items()}


def read_table(path: Path, names: Collection[str], *, bare_list: str | None = None) -> Table:
    """Read a table whose header holds some of `names`, without titles, empty rows or footers.

    With `bare_list`, a single column that has no such header is read as a column of that name.
    """
    sheet = open_sheet(path)
    rows = [Row(line, list(map(unguarded, cells))) for line, cells in islice(sheet.rows(), MAX_ROWS + 1)]
    if not rows:
        raise sheet.error("the file is empty.")
    if len(rows) > MAX_ROWS:
        raise sheet.error(f"there are more than {MAX_ROWS:,} rows. Split the file.")
    wanted = set(map(_plain, names))
    known = [len(wanted.intersection(map(_plain, row.cells))) for row in rows[:SAMPLE_ROWS]]
    if any(known):
        top = known.index(max(known))
        header, rows = rows[top], rows[top + 1 :]
    elif bare_list and not any(any(row.cells[1:]) for row in rows):
        header = Row(0, [bare_list])
    else:
        expected = ", ".join(map(repr, islice(names, 4)))
        raise sheet.error(f"no row has the column names that were expected, such as {expected}.")
    # "Sum" is also a surname, but a student's row has other words in it.
    while (
        rows and is_footer(last := rows[-1].cells) and sum(not is_number(cell) for cell in last if cell) == 1
    ):
        rows.pop()
    # Lists that were pasted together repeat their header.
    return Table(sheet, header, [row for row in rows if row.cells != header.cells])


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()
