import shutil
from pathlib import Path

import pytest

from checker.grading.assignment import Options, settle
from checker.grading.copies import find_likenesses
from checker.grading.marks import Marks
from checker.grading.records import Arrival, Attempt, Graded, Records, Run
from checker.grading.tally import tally
from checker.languages import LANGUAGES
from checker.lms.student import Student
from checker.packs.pack import find_pack
from checker.report import Explanation, Finding, Report

CORPUS = Path(__file__).parents[2] / "corpus"
OWN = "My aunt would say that the model peeked at the marking scheme, so naturally it looks cleverer than it is."
OTHER = (
    "Training error is too low because the same rows were used both for fitting and for scoring the model."
)
MODEL = "The training error is {} and the held-out error is {}, a gap of {} that comes from reusing the rows."
NOTES = "# first I go round the folds one by one\n# then I squash all of the misses into one figure\n"
SLIP = (CORPUS / "05/wrong--other--divides-by-five.py").read_text("utf-8")


@pytest.fixture
def likenesses(tmp_path):
    """Each student is the keywords of `student`. Returns the pairs, each with its evidence."""
    records = Records(tmp_path)
    assignment = settle(Options(exercises="5"), records)

    def student(name, code="", text="", model="Because.", status="passed", mistakes=(), owners=()):
        attempt = Attempt(name, files=("work.py",), owners=owners)
        shutil.rmtree(records.work(attempt), ignore_errors=True)
        records.work(attempt).mkdir(parents=True)
        (records.work(attempt) / "work.py").write_text(code, encoding="utf-8")
        report = Report(5, "", "work.py", status, Finding(""), mistakes=list(mistakes))
        report.explanation = Explanation("written", "", text, model)
        records.save_graded(name, attempt, 5, Graded(report.to_json()))
        return tally(
            Student(name), Run(assignment.exercises, {name: Arrival((attempt,))}, {}, ""), records, Marks()
        )

    def likenesses(*students):
        tallies = [student(f"s{at}", **own) for at, own in enumerate(students, start=1)]
        return [(*one.students, one.evidence) for one in find_likenesses(tallies, assignment, records)]

    return likenesses


def test_an_explanation_with_a_word_changed(likenesses):
    found = likenesses({"text": OWN}, {"text": OTHER}, {"text": OWN.upper().replace("AUNT", "uncle")})
    assert found == [("s1", "s3", "the same explanation")]


def test_comments_of_ones_own(likenesses):
    assert likenesses({"code": NOTES + "a = 1"}, {"code": NOTES + "b = 2"}, {}) == [
        ("s1", "s2", "the same comments")
    ]


def test_a_classmates_numbers(likenesses):
    first = {"model": MODEL.format(8.12, 9.47, 1.35), "text": "I got 8.12."}
    second = {"model": MODEL.format(7.66, 8.91, 1.25), "text": "It went from 8.12 up to 9.47."}
    assert likenesses(first, second) == [("s1", "s2", "the other's numbers")]
    assert not likenesses(first, second | {"text": "From 7.66 to 9.47, or 8.12."})


def test_a_classmates_workspace(likenesses):
    assert likenesses({"owners": ("s1",)}, {"owners": ("S1",)}) == [
        ("s2", "s1", "s2 sent the workspace of s1")
    ]


def test_the_same_rare_slip_under_other_names(likenesses):
    wrong = {"code": SLIP, "status": "failed"}
    [(*pair, evidence)] = likenesses(wrong, wrong | {"code": SLIP.replace("data", "table")})
    assert (pair, "slip" in evidence) == (["s1", "s2"], True)
    assert not likenesses(*[wrong | {"mistakes": ["no-holdout"]}] * 2)


def test_what_is_alike_by_nature_or_was_handed_out_is_no_evidence(likenesses):
    task, model = find_pack().task(5), MODEL.format(8.12, 9.47, 1.35)
    codes = [language.starter(task, task.load()) + language.solution(task) for language in LANGUAGES.values()]
    texts = [model, task.load().explanation_prompt.question, "It overfits, so the error is too low."]
    assert not likenesses(
        *[{"code": code, "text": text, "model": model} for code in codes for text in texts] * 2
    )
    assert not likenesses(*[{"code": path.read_text("utf-8")} for path in CORPUS.glob("*/right--*.py")])
