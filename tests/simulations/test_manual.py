"""The examples and tables in the two pages about `simulations`."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from checker.cli import run
from simulations.datasets import DATASETS
from simulations.formulas.functions import ROW_BY_ROW
from simulations.formulas.learning import LEARNERS
from simulations.studies import STUDIES

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {name: (DOCS / name).read_text(encoding="utf-8") for name in ("simulations.md", "datasets.md")}


@pytest.mark.parametrize("name", PAGES)
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^check (.*)", PAGES[name], flags=re.MULTILINE)
    assert {run(shlex.split(command)) for command in commands} == {0}
    failed, attempted = doctest.testfile(str(DOCS / name), module_relative=False, encoding="utf-8")
    assert failed == 0 < attempted


@pytest.mark.parametrize("dataset", DATASETS.values(), ids=DATASETS)
def test_every_column_and_default_is_documented(dataset):
    section = PAGES["datasets.md"].split(f"## {dataset.name}\n")[1].split("\n## ")[0]
    defaults = [
        f"`{name}` {p.default:g}" for name, p in dataset.parameters.items() if name not in ("n", "missing")
    ]
    assert [text for text in [*map("`{}`".format, dataset.columns), *defaults] if text not in section] == []


def test_every_study_and_formula_function_is_documented():
    names = [*STUDIES, *LEARNERS, *ROW_BY_ROW]
    assert [name for name in names if not re.search(f"`{name}[`(]", PAGES["simulations.md"])] == []
