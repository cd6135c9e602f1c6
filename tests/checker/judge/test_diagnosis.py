"""What the feedback says of a wrong answer, and when it keeps silent."""

import re
from pathlib import Path

import pytest

from checker import load_case
from checker.languages.python import listings
from checker.packs.pack import find_pack

CORPUS = Path(__file__).parents[2] / "corpus"


def reference(number, *changes):
    text = listings.solution(find_pack().task(number))
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def test_the_finding_has_the_students_own_numbers(judge):
    report = judge((CORPUS / "03/wrong--row-wise-folds--a.py").read_bytes())
    assert report.finding.headline == "A subject sits in two folds"
    assert re.search(r"subject `s\d+` has rows in fold `\d` and in fold `\d`", report.finding.text)
    assert re.search(r"the error looks [23]\d% too small", report.finding.text)
    assert [check.name for check in report.checks if not check.passed] == ["Each subject stays in one fold"]
    assert 0 < report.score < 0.7


def test_the_failing_case_is_small_and_its_line_loads_it(judge, tmp_path, monkeypatch):
    report = judge((CORPUS / "03/wrong--no-holdout--a.py").read_bytes())
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(report.case.load, names)
    assert len(names["data"]) < 30
    assert names["data"][names["group"]].nunique() == 11
    assert names["data"].equals(load_case(3, 2)[0])


def test_two_mistakes_at_once_get_no_name(judge):
    report = judge(reference(5, ("data[fold != j]", "data"), ("np.sqrt(np.mean(held", "(np.mean(held")), 5)
    assert (report.status, report.mistakes, report.score) == ("failed", [], 0.5)


def test_a_mistake_in_only_some_cases_gets_no_name(judge):
    report = judge(reference(5, ("data[fold != j]", "data if len(data) > 50 else data[fold != j]")), 5)
    assert (report.status, report.mistakes) == ("failed", [])


def test_one_convention_must_be_kept_in_every_case(judge):
    averaged = "np.sqrt((held_out_errors**2).groupby(fold).mean()).mean()"
    pooled = "np.sqrt(np.mean(held_out_errors**2))"
    assert "average the folds' RMSEs" in " ".join(judge(reference(5, (pooled, averaged)), 5).notes)
    assert (
        judge(reference(5, (pooled, f"({averaged} if len(data) > 50 else {pooled})")), 5).status == "failed"
    )


@pytest.mark.parametrize(
    ("change", "clue"),
    [
        (("np.unique(fold)", "range(len(set(fold)))"), "once the same folds are labelled from 0"),
        (("fit.predict(test)", "fit.predict(test) + 0.1 * test[outcome]"), "moves their own predictions"),
    ],
)
def test_an_unnamed_fault_gets_a_clue(judge, change, clue):
    report = judge(
        reference(
            14, change, ("        train, test =", "        if j not in fold: continue\n        train, test =")
        ),
        14,
    )
    assert report.mistakes == []
    assert clue in report.finding.text


def test_an_index_bug_costs_one_check_even_when_it_crashes(judge):
    report = judge(reference(5, ("data[fold != j]", "data.loc[np.flatnonzero(fold != j)]")), 5)
    assert (report.status, report.mistakes) == ("error", ["index-labels"])
    assert [check.passed for check in report.checks] == [True, True, False]


def test_changing_an_argument_earns_a_note_and_no_more(judge):
    report = judge(
        reference(5, ("    prediction = np.zeros", "    data['mine'] = fold\n    prediction = np.zeros")), 5
    )
    assert report.status == "passed"
    assert any("changes an argument" in note for note in report.notes)
