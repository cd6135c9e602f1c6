"""Take in what a person has typed in the sheets. In either copy of a sheet, the cell that was changed counts."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from checker.errors import InputError
from checker.grading.marks import LATE, PENDING, TOTAL, Mark, Marks, load_marks, save_marks
from checker.grading.points import shown
from checker.grading.records import Records, Run
from checker.grading.saved_sheet import Cell, SavedSheet, conflict, number, same
from checker.grading.sheets import COMMENT, GRADES, MARK, MARKING, Written, load_rows, save_rows
from checker.grading.version_1_sheets import Version1Rows
from checker.storage import checksum, write_atomically

MOST_HOURS = 24 * 366


def collect_marks(records: Records, run: Run) -> Marks:
    """Add what has been typed to the marks on record. After a slip or a conflict, nothing is taken in."""
    marks, rows, old_rows = load_marks(records), cache(lambda: load_rows(records)), Version1Rows(records, run)

    def written(reference: str) -> Written | None:
        if reference not in rows().written and (row := old_rows.row(reference)):
            rows().written[reference] = row
        return rows().written.get(reference)

    saved: dict[Path, bytes] = {}
    for sheet in (MARKING, GRADES):
        copies = [path for path in _copies(records, sheet) if path.is_file()]
        contents = {path: path.read_bytes() for path in copies}
        contents = {
            path: data for path, data in contents.items() if checksum(data) != marks.checksums.get(path.name)
        }
        _take_in(sheet, contents, marks, written)
        saved |= contents
    for path, content in saved.items():
        marks.checksums[path.name] = checksum(content)
        if path.suffix == ".csv":  # It is about to be replaced, with any title or sum that was added to it.
            write_atomically(records.folder / "saved" / f"{path.stem}-{checksum(content)[:8]}.csv", content)
    _make_way(run, marks)
    if saved:
        save_rows(records, rows())
        save_marks(records, marks)
    return marks


def unread_copies(records: Records) -> list[str]:
    """Files that look like a sheet saved under another name."""
    read = {path for sheet in (GRADES, MARKING) for path in _copies(records, sheet) if path.exists()}
    alike = re.compile(r"(grades|marking).*\.(csv|tsv|xls[xm]?|ods|numbers)", re.IGNORECASE)
    others = (path for path in records.results.iterdir() if alike.fullmatch(path.name))
    return sorted(path.name for path in others if not any(map(path.samefile, read)))


def read_mark(text: str, out_of: float) -> float | None:
    """Raises ValueError with what the text should be. Hours have no `out_of`."""
    if text.strip().casefold() in ("", PENDING):
        return None
    points, most = number(text), out_of or MOST_HOURS
    if points is None or not 0 <= points <= most:
        raise ValueError(f"should be a number from 0 to {shown(most)}")
    return points


def _copies(records: Records, sheet: str) -> tuple[Path, Path]:
    return records.results / sheet, (records.results / sheet).with_suffix(".xlsx")


def _take_in(
    sheet: str, contents: dict[Path, bytes], marks: Marks, written: Callable[[str], Written | None]
) -> None:
    changed: dict[tuple[str, str], Cell] = {}
    for path, content in contents.items():
        copy = SavedSheet(path, sheet, written)
        changes = _changes(copy, marks)
        if old_checksum := marks.workbooks.pop(path.name, None):
            changes = [] if old_checksum == checksum(content) else _beyond_doubt(changes, changed, sheet)
        for cell in changes:
            other = changed.setdefault((cell.row.explanation or cell.row.owner, cell.column), cell)
            if not same(_typed(other), _typed(cell)):
                raise conflict(other, cell)
        _keep_columns(copy, marks)
    for cell in changed.values():
        if cell.column in cell.row.points:
            _set_points(cell, marks, is_sum=cell.column == TOTAL and _is_sum(cell, changed))
        elif cell.column == COMMENT and cell.row.explanation:
            mark = marks.of_explanation(cell.row.explanation)[0] or Mark(None, cell.row.points[MARK].out_of)
            marks.mark_explanation(cell.row.explanation, replace(mark, comment=cell.text))
        else:
            marks.texts.setdefault(sheet, {}).setdefault(cell.row.owner, {})[cell.column] = _typed(cell)


def _changes(copy: SavedSheet, marks: Marks) -> list[Cell]:
    """A window that stays open keeps its old refs, so we note each cell as we take it in."""
    seen, is_workbook = marks.seen.setdefault(copy.name, {}), copy.table.sheet.is_workbook

    def last_seen(cell: Cell) -> str | None:
        own, in_csv = (
            cells.get(cell.reference, {}).get(cell.column) for cells in (seen, marks.seen.get(copy.sheet, {}))
        )
        if own is None and in_csv is not None and same(in_csv, cell.text):
            # That window was saved as a workbook.
            return seen.setdefault(cell.reference, {}).setdefault(cell.column, in_csv)
        return own

    def counts(cell: Cell) -> bool:
        """Markers may hand in their copies in turn, so a cell that one left empty withdraws nothing."""
        if cell.text or cell.column in (MARK, "name"):
            return bool(cell.text)
        return cell.column in cell.row.points or is_workbook or not cell.is_as_written

    changes = list(filter(counts, copy.changes(last_seen)))
    for cell in changes:
        seen.setdefault(cell.reference, {})[cell.column] = cell.text
    return changes


def _beyond_doubt(changes: list[Cell], in_csv: dict[tuple[str, str], Cell], sheet: str) -> list[Cell]:
    """Version 1 read this workbook, which has changed since. Only a person knows in which cells."""
    for cell in changes:
        is_agreed = (cell.row.explanation or cell.row.owner, cell.column) in in_csv
        if cell.column in (MARK, COMMENT) and (current := cell.row.cell(cell.column)) and not is_agreed:
            raise conflict(cell, Cell(cell.reference, cell.row, cell.column, current, sheet))
    return changes


def _keep_columns(copy: SavedSheet, marks: Marks) -> None:
    """Deleting a column from the CSV file deletes it for the rows that had it."""
    texts, added = marks.texts.setdefault(copy.sheet, {}), copy.added_columns
    earlier = marks.columns.get(copy.sheet, [])
    for column in [] if copy.table.sheet.is_workbook else set(earlier) - set(added):
        for _, row, _ in copy.rows:
            if column in row.texts:
                texts.get(row.owner, {}).pop(column, None)
    in_use = {column for cells in texts.values() for column, text in cells.items() if text}
    kept = [column for column in earlier if column in in_use or copy.table.sheet.is_workbook]
    marks.columns[copy.sheet] = list(dict.fromkeys([*kept, *added]))


def _make_way(run: Run, marks: Marks) -> None:
    """A column that a person added may have the name of an exercise that has since joined."""
    columns = marks.columns.get(GRADES, [])
    for name in {exercise.column for exercise in run.exercises} & set(columns):
        columns[columns.index(name)] = own = f"your {name}"
        for cells in marks.texts.get(GRADES, {}).values():
            cells[own] = cells.pop(name, "")


def _typed(cell: Cell) -> str:
    """Without our own sentences, which share the cell."""
    text = cell.text
    for sentence in cell.row.ours if cell.column in ("note", "flags") else ():
        text = text.replace(sentence, "")
    return text.strip()


def _is_sum(total: Cell, changed: dict[tuple[str, str], Cell]) -> bool:
    """Whether a total was only brought into line with an exercise that was typed over."""
    row = total.row
    typed = {column: changed.get((row.owner, column)) for column in row.points if column not in (TOTAL, LATE)}
    points = [number(cell.text if cell else row.cell(column)) for column, cell in typed.items()]
    if None in points or not any(typed.values()) or row.cell(LATE) not in ("", "0"):
        return False
    return same(total.text, shown(sum(filter(None, points))))


def _set_points(cell: Cell, marks: Marks, *, is_sum: bool) -> None:
    row, written = cell.row, cell.row.points[cell.column]
    try:
        points = None if is_sum or same(cell.text, written.own) else read_mark(cell.text, written.out_of)
    except ValueError as error:
        raise InputError(f"{cell.place}: {cell.text[:40]!r} in column {cell.column!r} {error}.") from None
    if row.explanation:
        earlier = marks.of_explanation(row.explanation)[0]
        marks.mark_explanation(
            row.explanation, Mark(points, written.out_of, earlier.comment if earlier else "")
        )
    else:
        earlier = marks.of_student(row.student).get(cell.column)
        mark = Mark(points, written.out_of, earlier.comment if earlier else "", basis=written.basis)
        marks.type_over(row.student, cell.column, mark if points is not None or mark.comment else None)
