import math

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import InputError
from checker.tables import read_frame, sheet

CLEAN = "y,x,format\n1.5,1200,None\n-2.25,3,café\n4,5,None\n"
EXPECTED = {"y": [1.5, -2.25, 4], "x": [1200, 3, 5], "format": ["None", "café", "None"]}


def read(folder, content):
    path = folder / "data.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_frame(path)


SAVED = {
    "clean": CLEAN,
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "Windows code page": CLEAN.encode("cp1252"),
    "UTF-16 tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "title": "Marks, spring term\nExported,today\n\n" + CLEAN,
    "padded": CLEAN.replace(",", " , "),
    "empty rows and columns": ",,,,\n" + "".join(f",{line},\n,,,,\n" for line in CLEAN.splitlines()),
    "footer": CLEAN + "Total,1208,\n\nSource: a survey\n",
    "R's write.csv": '"","y","x","format"\n"1",1.5,1200,"None"\n"2",-2.25,3,"café"\n"3",4,5,"None"\n',
    "spaces": 'y x format\n1.5 1200 None\n-2.25 3 "café"\n4 5 None\n',
    "aligned, with comments": "# Two words\n    y     x format\n  1.5  1200 None \n-2.25     3 café\n 4 5 None\n",
    "tabs among spaces": 'y\tx  format\n1.5   1200.\t"None"\n-2.25   3.\t"café"\n4.   5.\t"None"\n',
    "spaces and decimal commas": "y x format\n1,5 1200 None\n-2,25 3 café\n4 5 None\n",
    "spaces and row names": '"y" "x" "format"\n"a a" 1.5 1200 "None"\n"b" -2.25 3 "café"\n"c" 4 5 "None"\n',
    "R's write.table": "y\tx\tformat\na\t1.5\t1200\tNone\nb\t-2.25\t3\tcafé\nc\t4\t5\tNone\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_data(tmp_path, way):
    frame = read(tmp_path, SAVED[way])
    assert frame.to_dict("list") == EXPECTED
    assert [frame[name].dtype.kind for name in "yx"] == ["f", "i"]


def test_a_workbook_is_read_from_its_fullest_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover"])
    data = book.create_sheet()
    for row in [["A title"], [], list(EXPECTED), *zip(*EXPECTED.values(), strict=True)]:
        data.append([None, *row])
    book.save(tmp_path / "data.xlsx")
    assert read_frame(tmp_path / "data.xlsx").to_dict("list") == EXPECTED


def test_missing_values_and_truth(tmp_path):
    frame = read(tmp_path, "y,works,level\nNA,TRUE,null\n2,false,\n,TRUE,NA\nNaN,,None\n")
    assert frame.isna().sum().to_dict() == {"y": 3, "works": 1, "level": 2}
    assert frame.works.tolist()[:3] == [1, 0, 1]


@pytest.mark.parametrize("separator", ",\t;")
def test_a_space_inside_a_cell_separates_nothing(tmp_path, separator):
    text = "the week,net sales\nweek 1,1 200\nweek 2,1 300\n".replace(",", separator)
    assert read(tmp_path, text).to_dict("list") == {
        "the week": ["week 1", "week 2"],
        "net sales": [1200, 1300],
    }


def test_a_question_mark_is_missing(tmp_path):
    assert read(tmp_path, "y,x,f\n1,?,a\n2,3,?\n3,4,b\n").isna().sum().tolist() == [0, 1, 1]


def test_faults_matter_only_in_the_columns_that_are_needed(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("y,x,f,z,z\n1,2,online,1,1\n2,absent,online,1,1\n3,4,Online,inf,1\n")
    assert read_frame(path, lambda names: {"y": False, "x": True})["x"].tolist() == ["2", "absent", "4"]
    with pytest.raises(InputError, match="line 3: 'absent'"):
        read_frame(path, lambda names: {"x": False})


def test_row_names_become_the_index_and_a_footer_is_reported(tmp_path):
    frame = read(tmp_path, ",y,x\nFiat,1,2\nVolvo,3,4\nTotal,4,6\n")
    assert frame.index.tolist() == ["Fiat", "Volvo"]
    assert frame.attrs["notes"] == ["Left out the row 'Total' below the data."]


def test_levels_that_resemble_slips_are_kept(tmp_path):
    frame = read(tmp_path, "kind,children,gene\n" + "sum,1,AA\nmean,2,Aa\ntotal,3+,aa\n" * 3)
    assert frame.nunique().tolist() == [3, 3, 3]
    assert len(frame) == 9


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "y,x\n1,2\n\n3,absent\n5,6\n",
            "line 4: 'absent' in column 'x' is not a number.*leave the cell empty",
        ),
        ("y,x\n" + "1,2\n" * 300 + "3,oops\n", "line 302: 'oops'"),
        ("y,x\n" + "1,2\n" * 300 + "3,-inf\n", "line 302: '-inf'"),
        ("y,x\n" + "1,2\n" * 300 + "3,4,5\n", "line 302: '5' in column 3 has no column name"),
        ('y,x\n1,"1,234"\n2,7\n', "line 2: '1,234' in column 'x' could have a decimal mark"),
        ("y;x\n1;980\n2;1.250\n", "line 3: '1.250' in column 'x' could have a decimal mark"),
        ("y;x\n1,5;2.5\n2,5;3,5\n", "line 2: '2.5' in column 'x'"),
        ("y,f\n1,online\n2,online\n3,Online\n", "line 4: 'Online' in column 'f' is written 'online'"),
        ("y,,x\n1,2,3\n4,5,6\n", "column 2 has no column name"),
        ("y,y\n1,2\n", "two columns are named 'y'"),
        ('y,f\n1,"a\n2,b\n', "line 2: a quotation mark"),
        ("1,2\n3,4\n", "column names"),
        ("a,1,2\nb,3,4\n", "column names"),
        ("y,x\n", "no rows"),
        ("", "empty"),
        (b"PK\3\4broken", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_what_is_unclear_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet, "MAX_MEGABYTES", 0)
    with pytest.raises(InputError, match="more than 0 MB"):
        read(tmp_path, CLEAN)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.floats(-1e9, 1e9) | st.just(math.nan), max_size=8),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", "."), (";", ".")]),
)
def test_what_pandas_writes_is_read_back(tmp_path_factory, values, style):
    saved = pd.DataFrame({"y": [0.5, *values], "x": range(len(values) + 1)})
    text = saved.to_csv(index=False, sep=style[0], decimal=style[1])
    pd.testing.assert_frame_equal(read(tmp_path_factory.mktemp("table"), text), saved)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*'ab1.,,;"\n\n\t\r ', "NA", "Total", "TRUE", "1,5", "\0"]), max_size=25))
def test_any_text_gives_data_or_a_clear_error(tmp_path_factory, pieces):
    try:
        outcome = read(tmp_path_factory.mktemp("table"), "".join(pieces))
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith("data.csv") if isinstance(outcome, str) else not outcome.empty


def test_a_point_is_a_decimal_mark_in_a_comma_separated_file(tmp_path):
    assert read(tmp_path, "y,x\n1.234,1\nNaN,2\n").y[0] == 1.234
