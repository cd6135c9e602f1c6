"""Tables as people save them. Every CSV, TSV and xlsx file that a user brings is read here."""

from pathlib import Path
from typing import TYPE_CHECKING

from checker.tables.cells import Table, read_table
from checker.tables.writing import with_cells, write_csv

if TYPE_CHECKING:
    import pandas as pd

    from checker.tables.frames import Needed

__all__ = ["Table", "read_frame", "read_table", "with_cells", "write_csv"]


def read_frame(path: Path, needed: "Needed | None" = None, time: str | None = None) -> "pd.DataFrame":
    """Typed data: numbers (TRUE and FALSE as 1 and 0), text, and NaN where a value is missing.

    An unnamed first column, R's row names, becomes the index. `attrs["notes"]` holds a sentence
    for each row below the data that was left out, for the caller to show. `needed` picks, from the
    names, the columns in which a bad value matters; in the others it only makes the column text.
    If the column `time` holds values such as 2024.10, they stay as they are written.
    """
    from checker.tables.frames import typed_frame  # pandas is slow to import, and rosters do without.

    return typed_frame(path, needed, time)
