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


def test_two_mistakes_are_both_explained_and_the_more_basic_leads(judge):
    report = judge(reference(5, ("data[fold != j]", "data"), ("np.sqrt(np.mean(held", "(np.mean(held")), 5)
    assert (report.status, report.mistakes) == ("failed", ["no-holdout", "no-square-root"])
    assert report.finding.headline == "The model has seen the rows that it predicts"
    assert "np.sqrt" in report.second.advice


def test_a_mix_up_of_labels_does_not_hide_another_mistake(judge):
    changes = ("data[fold != j]", "data.loc[np.flatnonzero(fold != j)]"), ("np.sqrt(np.mean(", "(np.mean(")
    assert judge(reference(5, *changes), 5).mistakes == ["index-labels", "no-square-root"]


@pytest.mark.parametrize("key", ["fold", "data[group].to_numpy()"])
def test_whole_subjects_in_another_order_are_not_called_split(judge, key):
    sorting = f'.iloc[np.argsort({key}, kind="stable")].reset_index(drop=True)'
    assert judge(reference(3, (", index=data.index)", f"){sorting}"))).mistakes == ["row-order"]


def test_what_a_name_leaves_unexplained_is_said_and_no_stakes_are_claimed(judge):
    changes = (
        ("data[group].map(fold_of).to_numpy()", "rng.permutation(len(data)) % k"),
        ('": prediction', '": prediction + 1'),
    )
    report = judge(reference(3, *changes))
    assert report.mistakes == ["row-wise-folds"]
    assert "Something else is wrong too" in report.finding.text
    assert "too small" not in report.finding.text


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (12, ("            prediction[fold == j] =", "        prediction[fold == j] =")),
        (12, ("data[fold != j]", "data[1:]")),
        (6, ("data[fold != j]", "data[1:]")),
        (6, ("cv - train", "cv - cv")),
        (5, ("data[fold != j]", "data.drop(data.index[j])")),
        (10, ("round(len(data) * test_fraction)", "int(test_fraction)")),
        (10, ("round(len(data) * test_fraction)", "int(len(data) / test_fraction)")),
        (2, ("adjusted.params[exposure]", "crude.params[exposure]")),
    ],
)
def test_a_slip_that_only_resembles_a_mistake_gets_no_name(judge, number, change):
    report = judge(reference(number, change), number)
    assert (report.status, report.mistakes) == ("failed", [])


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
        (("np.unique(fold)", "range(len(set(fold)))"), "once the same folds have other labels"),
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
    assert report.score == 0.5


def test_changing_an_argument_earns_a_note_and_no_more(judge):
    report = judge(
        reference(5, ("    prediction = np.zeros", "    data['mine'] = fold\n    prediction = np.zeros")), 5
    )
    assert report.status == "passed"
    assert any("changes an argument" in note for note in report.notes)
