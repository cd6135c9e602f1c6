import nbformat
from nbclient import NotebookClient

import checker


def shown(cell):
    return "".join(output.get("text") or output.data["text/html"] for output in cell.outputs)


def test_a_real_kernel_is_judged_on_what_it_has_run(tmp_path, monkeypatch, check, pack, code):
    monkeypatch.chdir(tmp_path)
    check("init", "--notebook", "--pack", pack)
    (tmp_path / "helper.py").write_text("def low(data):\n    return data.x.min()")
    earlier = ["TWO = 2\nprint('scratch')", "def twice(x):\n    return TWO * x", "ANSWER = 'a", "1 / 0"]
    nbformat.write(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, earlier))), "earlier.ipynb"
    )
    right = "from helper import low\ndef spread(data):\n    return data.x.max() - low(data)"
    starter = nbformat.read("exercise_01.ipynb", 4)
    nbformat.validate(starter)
    cells = [
        "from checker import check; check(1)",
        starter.cells[2].source,
        starter.cells[-1].source,
        f"%env A=1\n{code.wrong}open('ran.txt', 'a').write('x')",
        "check(1)",
        "def spread(data):\n    return 1 / 0",
        "check(1)",
        "def spread(data):\n    while True: pass",
        "check(1, timeout=0.2)",
        right,
        code.words,
        "check(1)",
        "from earlier import twice\nprint(twice(21))",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, timeout=120).execute()

    assert "Run the cell that defines spread" in shown(notebook.cells[0])
    assert "Not started" in shown(notebook.cells[2])
    assert "This is the largest value" in shown(notebook.cells[4])
    assert "cell 6, line 2" in shown(notebook.cells[6])
    assert "timeout=60" in shown(notebook.cells[8])
    assert "✓ Passed" in shown(notebook.cells[11])
    assert "Both &lt;b&gt;ends" in shown(notebook.cells[11])
    assert shown(notebook.cells[12]) == "42\n"
    assert (tmp_path / "ran.txt").read_text("utf-8") == "x"
    assert not list(tmp_path.glob(".heldout-*"))

    assert "0 of 2" in check("list").out  # The notebook on disk is still the starter.
    starter.cells[2].source, starter.cells[4].source = right, code.words
    nbformat.write(starter, "exercise_01.ipynb")
    assert "1 of 2" in check("list").out
    assert check("1").status == 0


def test_outside_a_notebook_the_call_checks_the_saved_script(root, capsys, code):
    (root / "exercise_01.py").write_text(code.wrong + "from checker import check; check(1)")
    checker.check(1)
    assert "This is the largest value" in capsys.readouterr().out
