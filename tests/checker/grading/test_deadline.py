import time
from datetime import datetime

import pytest

from checker.grading.deadline import Deadline

RIGHT, WRONG = "def largest(values):\n    return max(values)\n", "def largest(values):\n    return 0\n"
OPTIONS = ["--exercises", 1, "--no-explanations", "--due", "2027-03-01 23:59"]


@pytest.fixture
def timed(quick):
    """s1 was wrong in time and right a day late, s2 the other way round, and s3 is ten minutes late."""
    for path in (quick.folder / "submissions").iterdir():
        path.unlink()
    attempts = [
        ("s1", "01-23-59-40", WRONG),
        ("s1", "03-01-59-00", RIGHT),
        ("s2", "01-09-00-00", RIGHT),
        ("s2", "02-05-59-00", WRONG),
        ("s3", "02-00-09-00", RIGHT),
    ]
    quick.write(
        {f"submissions/Week_{id}_attempt_2027-03-{at}_exercise_01.py": text for id, at, text in attempts}
    )
    return quick


@pytest.mark.parametrize(
    ("policy", "late", "totals"),
    [
        ("", ["26", "6", "0.17"], ["6", "0", "6"]),
        ("percent_per_day = 10", ["26", "6", "0.17"], ["4.8", "0", "5.4"]),
        ("percent_per_day = 60\ngrace_minutes = 10", ["26", "6", "0.17"], ["0", "0", "6"]),
        ('attempt = "last on time"', ["0", "0", "0.17"], ["0", "6", "6"]),
        ('attempt = "best"\npercent_per_day = 25', ["26", "0", "0.17"], ["3", "6", "4.5"]),
        ("percent_per_day = 10\n[late.extensions]\nS1 = 2027-03-02", ["2", "6", "0.17"], ["5.4", "0", "5.4"]),
    ],
)
def test_the_policy_sets_what_lateness_costs(timed, policy, late, totals):
    timed.write({"points.toml": f"[late]\n{policy}"})
    assert timed.grade(*OPTIONS, "--points", "points.toml") == 0
    assert timed.again() == 0
    assert (timed.column("late"), timed.column("total")) == (late, totals)


def test_an_earlier_attempt_in_a_later_download_does_not_count(timed):
    timed.grade(*OPTIONS)
    timed.write({"found/Week_s3_attempt_2027-02-28-10-00-00_exercise_01.py": WRONG})
    timed.again("found")
    assert timed.column("total")[2] == "6"


def test_late_by_an_unknown_time_awaits_the_hours(quick):
    (quick.folder / "roster.csv").unlink()
    quick.write(
        {"canvas/one_LATE_411_8101_exercise_01.py": RIGHT, "points.toml": "[late]\npercent_per_day = 10"}
    )
    quick.again("canvas", "--pack", quick.pack, "--points", "points.toml", *OPTIONS)
    [row] = quick.rows("grades.csv")
    assert (row["late"], row["total"], row["pending"]) == ("yes", "", "1")
    quick.save("grades.csv", [row | {"late": "30"}])
    quick.again("canvas")
    assert quick.column("total") == ["4.8"]


def test_a_files_date_makes_nobody_late(quick, capsys):
    quick.grade("--exercises", 1, "--due", "2001-01-01")
    assert quick.column("late") == ["", "", ""]
    assert "the LMS gave no time: s1, s2" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("policy", "options", "message"),
    [
        ("percent_per_day = 10", [], "--due"),
        ("percent_per_day = 101", OPTIONS, "0 to 100"),
        ("penalty = 10", OPTIONS, "`penalty`"),
        ('attempt = "first"', OPTIONS, "last on time"),
        ('extensions = {s9 = "2027-03-04"}', OPTIONS, "'s9', who is not on the roster"),
        ('extensions = {s1 = "Friday"}', OPTIONS, "'Friday' is not a date"),
    ],
)
def test_a_bad_policy_is_explained(quick, capsys, policy, options, message):
    quick.write({"points.toml": f"[late]\n{policy}"})
    assert quick.grade("--points", "points.toml", *options) == 2
    assert message in capsys.readouterr().err
    assert not (quick.folder / "results").exists()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
def test_an_hour_that_the_clocks_skip_is_not_counted(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        hours = Deadline(datetime(2027, 3, 13, 23, 59)).hours_late("s1", datetime(2027, 3, 14, 9, 59), False)
    time.tzset()
    assert hours == 9
