import csv
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import InputError
from checker.tables import read_table, write_csv


def test_cells_stay_text_and_know_their_line(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_text('Marks\n\nSTUDENT ;Out of\n007;NA\n;\n"008";"two\nlines"\n009\nTotal;3\n')
    table = read_table(path, ["student", "out_of"])
    assert [(line, *cells.values()) for line, cells in table.records("student", "out_of")] == [
        (4, "007", "NA"),
        (6, "008", "two\nlines"),
        (8, "009", ""),
    ]
    with pytest.raises(InputError, match="line 3: there is no column named 'mark'"):
        list(table.records("mark"))


@pytest.mark.parametrize("rows", [5, 500])
@pytest.mark.parametrize(("outer", "inner"), [(",", "|"), (",", "\t"), (";", ","), ("\t", ";")])
def test_a_table_inside_a_cell_does_not_set_the_separator(tmp_path, outer, inner, rows):
    table = "\n".join([inner.join(["model", "train", "test", "gap"])] * rows)
    (path := tmp_path / "marks.csv").write_text(
        f'student{outer}text{outer}mark\ns001{outer}"{table}"{outer}2\n'
    )
    assert [row.cells for row in read_table(path, ["student"]).rows] == [["s001", table, "2"]]


def test_rosters_and_gradebooks_do_without_pandas():
    code = "import sys, checker.lms.gradebook; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text("=+-@'\",;\t\n aé", max_size=6), min_size=1, max_size=4))
def test_text_never_becomes_a_formula_and_is_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("sheet") / "marks.csv"
    write_csv(path, ["student", "answer", "mark"], [["s001", text, -1.5] for text in texts])
    for separator in ",;\t":
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@")) and cell != "-1.5"]
    records = read_table(path, ["student"]).records("answer", "mark")
    assert [cells for _, cells in records] == [{"answer": text.strip(), "mark": "-1.5"} for text in texts]
