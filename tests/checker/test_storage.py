import sys
import threading

import pytest

from checker.storage import write_atomically


def test_a_file_that_is_being_read_is_replaced_once_it_is_let_go(tmp_path):
    write_atomically(page := tmp_path / "page.html", "old")
    reader = page.open("rb")
    (letting_go := threading.Timer(0.1, reader.close)).start()
    write_atomically(page, "new")
    letting_go.join()
    assert page.read_bytes() == b"new"


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_a_file_that_stays_open_is_named_and_kept(tmp_path):
    write_atomically(sheet := tmp_path / "grades.csv", "old")
    with sheet.open("rb"), pytest.raises(PermissionError, match="open in another program") as refusal:
        write_atomically(sheet, "new")
    assert refusal.value.filename == str(sheet)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
