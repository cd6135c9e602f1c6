import io
import math
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from checker.authoring import until_sound
from checker.cli import run
from checker.packs.pack import find_pack
from checker.variants.quiz import quiz_pools
from exercises.quiz import CALCULATIONS

COUNT = 3


@pytest.fixture(scope="module")
def pools():
    return quiz_pools(find_pack().select(None), COUNT, seed=1)


def exported(lms, folder):
    arguments = ["--lms", lms, "--count", str(COUNT), "--seed", "1", "--out", str(folder / "quiz")]
    assert run(["export", "quiz", *arguments]) == 0
    return (folder / "quiz").read_bytes()


def reference(number, *arguments):
    return find_pack().task(number).load().solution.function(*arguments)


def numbers_in(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


def parts(table):
    return [table[table["part"] == part].drop(columns="part").astype(float) for part in ("training", "test")]


def from_scratch(number, one):
    """From what the student is shown, by the exercise's own solution wherever the table is its input."""
    table = one.table.reset_index(drop=True)
    row = int(max(numbers_in(one.question), default=1)) - 1
    match number:
        case 1:
            return pd.DataFrame(reference(1, *parts(table), {"mean": "y ~ 1"})).stack()["mean", "test_rmse"]
        case 2:
            return 1 / (1 - table.set_index("regression")["R²"]["dose on age"])
        case 4:
            n, freedom, _, t, _ = numbers_in(one.situation)
            assert (freedom, t) == (
                n - 3,
                {4: 2.776, 5: 2.571, 6: 2.447, 7: 2.365, 8: 2.306, 9: 2.262}[freedom],
            )
            return table["estimate"][0] + t * table["standard error"][0]
        case 5:
            return reference(5, table, "y ~ 1", table["fold"].to_numpy())["cv_rmse"]
        case 6:
            return math.sqrt(table.iloc[1, 2]) - math.sqrt(table.iloc[1, 1])
        case 8:
            return pd.DataFrame(reference(8, *parts(table), "y", ["x"])).stack()["memorizer", "test_rmse"]
        case 9:
            return table["with the term"][1:].mean() - table["without the term"][1:].mean()
        case 12:
            return reference(12, table, {"mean": "y ~ 1"}, table["fold"].to_numpy())["mean"][row]
        case 13:
            return table.query(f"fold != {table['fold'][row]}")["hours"].mean()
        case 16:
            return np.asarray(reference(16, table, "y ~ 1", "week", 1))[table["week"] == 3][0]
        case 17:
            return numbers_in(one.situation)[0] + 2 * math.log(math.prod(map(int, table["y"])))
        case 20:
            return ((table["y"] - table["from a fit to the other folds"]) ** 2).mean()


@pytest.mark.parametrize("number", CALCULATIONS)
def test_each_answer_follows_from_what_is_shown(number):
    rng = np.random.default_rng(number)
    for _ in range(4):
        one = until_sound(lambda: CALCULATIONS[number](rng))
        assert one.answer == pytest.approx(from_scratch(number, one))


def test_tolerances_shut_out_every_mistake_and_variants_differ():
    tasks = list(map(find_pack().task, CALCULATIONS))
    for pool in (pool for pool in quiz_pools(tasks, 10, seed=2) if pool.questions[0].tolerance):
        assert len({question.text for question in pool.questions}) > 8
        for question in pool.questions:
            numbers = np.sort([float(response.text) for response in question.responses])
            assert np.diff(numbers).min() > 4 * float(question.tolerance)
            assert all(response.reply for response in question.responses[1:])


def test_blackboard(pools, tmp_path):
    lines = [line.split("\t") for line in exported("blackboard", tmp_path).decode("ascii").splitlines()]
    questions = [question for pool in pools for question in pool.questions]
    for (kind, text, *fields), question in zip(lines, questions, strict=True):
        assert (kind, "<table" in text) == (("NUM", True) if question.tolerance else ("MC", False))
        if kind == "NUM":
            assert list(map(float, fields)) == [float(question.responses[0].text), float(question.tolerance)]
        else:
            assert fields[1::2] == ["correct" if one.right else "incorrect" for one in question.responses]
            assert fields.count("correct") == 1


def test_moodle(pools, tmp_path):
    elements = iter(ElementTree.fromstring(exported("moodle", tmp_path)))
    for pool in pools:
        assert next(elements).findtext("category/text") == f"$course$/top/Heldout/{pool.title}"
        for question, element in zip(pool.questions, elements, strict=False):
            assert element.get("type") == ("numerical" if question.tolerance else "multichoice")
            assert element.findtext("questiontext/text") == question.text
            assert [
                (answer.findtext("text"), answer.findtext("feedback/text"), answer.get("fraction") == "100")
                for answer in element.iter("answer")
            ] == question.responses
            assert {answer.findtext("tolerance") for answer in element.iter("answer")} == {
                question.tolerance and str(question.tolerance)
            }


def test_canvas(pools, tmp_path):
    archive = zipfile.ZipFile(io.BytesIO(exported("canvas", tmp_path)))
    [file] = ElementTree.fromstring(archive.read("imsmanifest.xml")).iterfind(".//{*}file")
    groups = ElementTree.fromstring(archive.read(file.get("href"))).findall(".//{*}section/{*}section")
    for pool, group in zip(pools, groups, strict=True):
        assert group.findtext(".//{*}selection_number") == "1"
        for question, item in zip(pool.questions, group.findall("{*}item"), strict=True):
            [scoring] = item.findall(".//{*}respcondition[{*}setvar]")
            [right] = [response.text for response in question.responses if response.right]
            if question.tolerance:
                ends = [
                    float(scoring.findtext(f".//{{*}}{end}")) - float(right) for end in ("vargte", "varlte")
                ]
                assert ends == pytest.approx([-float(question.tolerance), float(question.tolerance)])
                assert len(item.findall(".//{*}respcondition")) == 1
            else:
                ident = scoring.findtext(".//{*}varequal")
                assert item.findtext(f".//{{*}}response_label[@ident='{ident}']//{{*}}mattext") == right


@pytest.mark.parametrize(
    ("mistakes", "message"), [('{"CANARY-mistake": 1.01}', "well apart"), ('{"no": 9}', "no mistake 'no'")]
)
def test_a_packs_unsound_calculation_is_refused(write_pack, tmp_path, capsys, mistakes, message):
    source = "from checker.authoring import *\nTABLE = Frame({'y': [1]})\n"
    source += f"CALCULATIONS = {{1: lambda rng: Calculation('', TABLE, '', 1, {mistakes})}}"
    (write_pack(tmp_path / "pack") / "quiz.py").write_text(source)
    assert (
        run(
            [
                "export",
                "quiz",
                "--lms",
                "moodle",
                "--pack",
                str(tmp_path / "pack"),
                "--out",
                str(tmp_path / "q"),
            ]
        )
        == 2
    )
    assert message in capsys.readouterr().err
