from checker.lms.naming import Labeller
from checker.lms.student import Student


def test_a_file_named_like_another_systems_stays_with_its_sender():
    one, two = Student("s001", canvas_id="411"), Student("s002", canvas_id="412")
    names = ["one_411_8101_Week_s002_attempt_2026-03-02-09-00-00_work.py", "two_412_8102_work.py"]
    assert [set(Labeller(names, [one, two]).label(name).fits) for name in names] == [{one}, {two}]
