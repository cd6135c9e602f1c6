"""What an earlier attempt held is not lost to a later one."""

import pytest

LARGEST, SMALLEST = "def largest(values): return max(values)", "def smallest(values): return min(values)"


@pytest.mark.parametrize("later", ["submissions", "late"])
def test_a_file_sent_again_for_another_exercise_leaves_the_first(quick, later):
    quick.write({"submissions/Week_s3_attempt_2027-03-01-09-00-00_work.py": LARGEST})
    quick.write({f"{later}/Week_s3_attempt_2027-03-02-09-00-00_work.py": SMALLEST})
    quick.grade("--no-explanations")
    quick.again(later)
    assert quick.grades("s3") == ["6", "6", "12"]


def test_a_comment_outlives_a_download_that_lacks_it(quick):
    for folder, day, comment in [("submissions", 1, "I was ill."), ("late", 2, "Here it is again.")]:
        name = f"{folder}/Week_s3_attempt_2027-03-0{day}-09-00-00"
        quick.write({f"{name}.txt": f"Submission Field:\nComments:\n{comment}", f"{name}_a.py": LARGEST})
    quick.grade()
    quick.again("late")
    quick.again("late")
    page = quick.text("sent/s3.html")
    assert (page.count("I was ill."), page.count("Here it is again.")) == (1, 1)
    assert "I was ill." in quick.text("class.html")


def test_the_marker_is_not_shown_what_a_workspace_runs_on(quick):
    quick.write({"submissions/s3/exercise_01.py": LARGEST, "submissions/s3/heldout.R": "console <- 1"})
    quick.grade()
    assert "def largest" in quick.text("sent/s3.html")
    assert "heldout.R" not in quick.text("sent/s3.html")
