"""Follow docs/instructors.md on the sample class."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from checker.cli import run
from checker.worker.linux.confinement import unavailable_reason

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/instructors.md").read_text(encoding="utf-8")
TRUST = ["--trust-submissions"] if unavailable_reason() else []


def rows(file):
    with Path(file).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def column(file, name):
    return [next(cell for key, cell in row.items() if key.startswith(name)) for row in rows(file)]


def block(language, page):
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


def follow(command):
    arguments = shlex.split(command)[1:]
    extras = {"grade": ["--jobs", "1", *TRUST], "export": TRUST if "gradescope" in arguments else []}
    assert run(arguments + extras.get(arguments[0], [])) == 0


def run_on_gradescope(submission, email):
    """Lay out the container as Gradescope does, with this environment in place of what setup.sh installs."""
    root = Path("autograder").absolute()
    with zipfile.ZipFile("autograder.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o100
    subprocess.run(["bash", "-n", root / "source/setup.sh"], check=True)
    (root / "source/environment").symlink_to(sys.prefix)
    shutil.copytree(submission, root / "submission")
    (root / "submission_metadata.json").write_text(json.dumps({"users": [{"email": email}]}))
    subprocess.run(["bash", shutil.copy(root / "source/run_autograder", root)], cwd=root, check=True)
    return json.loads((root / "results/results.json").read_text("utf-8"))["tests"]


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_the_whole_job(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/class", tmp_path / "copy"))
    commands = re.findall(r"(?m)^check .*", PAGE)
    variants, handout, grade, _, gradebook, feedback, without_variants, with_points, gradescope = commands

    monkeypatch.setattr("secrets.token_hex", lambda size: "5e" * size)
    follow(variants)
    follow(handout)
    assert len(list(Path("handout").glob("**/s00?.zip"))) == 6
    # The sample's letters are for the standard order, so give s001 the right ones of their own.
    key = [row for row in rows("class/instructor/answer_key.csv") if row["student"] == "s001"]
    letters = [row["value"] for row in key if "ANSWER" in row.values()]
    for file, letter in zip(sorted(Path("submissions/s001").glob("*.py")), letters, strict=True):
        file.write_text(re.sub('ANSWER = "."', f'ANSWER = "{letter}"', file.read_text("utf-8")), "utf-8")
    # A student's own copies are never the ones that are graded on.
    shutil.copytree("class/students/s002/data", "submissions/s001/data")
    shutil.copytree("class/students/s002/.heldout", "submissions/s001/.heldout")
    follow(grade)
    assert block("text", PAGE) in capsys.readouterr().out
    model_answers = column("results/marking.csv", "model_answer")
    assert model_answers[0] != model_answers[1]
    assert model_answers[2] in [row["value"] for row in key]

    follow(gradebook)
    assert column("upload.csv", "Week 10")[:2] == ["", ""]
    sheet = Path("results/marking.csv")
    sheet.write_bytes(re.sub(rb"(Student 00\d,\d,),", rb"\g<1>1,", sheet.read_bytes()))
    follow(gradebook)
    assert column("upload.csv", "Week 10")[0] == "90"
    follow(feedback)
    assert "s001.html" in Path("merge.csv").read_text(encoding="utf-8-sig")

    follow(without_variants)
    assert column("practice/grades.csv", "total")[3] == "8"

    assert block("toml", (ROOT / "docs/grading.md").read_text(encoding="utf-8")) == Path(
        "points.toml"
    ).read_text("utf-8")
    follow(with_points)
    assert "0 new results" in capsys.readouterr().out
    assert column("results/grades.csv", "total")[0] == "18.5"

    follow(gradescope)
    if sys.platform == "linux":
        tests = run_on_gradescope("submissions/s003", "S003@example.edu")
        results = map(json.loads, Path("results/results.jsonl").read_text("utf-8").splitlines())
        own = [result for result in results if result["student"] == "s003"]
        earned = [(round(6 * one["score"], 2), 2 * (one["choice"]["status"] == "right")) for one in own]
        assert [test["score"] for test in tests] == [*earned[0], *earned[1]]
        assert [test.get("visibility") for test in tests] == [None, "after_published"] * 2
        assert re.search(r"RMSE of ([\d.]+)", own[0]["finding"]["text"])[1] in tests[0]["output"]
