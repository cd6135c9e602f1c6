"""When each part of the feedback reaches the student."""

import pytest

from checker.checking import submission

REPAIR = "Add `- data.x.min()` to line 2."


@pytest.fixture
def tutored(monkeypatch, capsys):
    """A tutor that finds a repair, and notes what had been printed by then."""
    check_file, printed = submission.check_file, []

    def with_repair(*arguments, **keywords):
        report = check_file(*arguments, **keywords)
        printed.append(capsys.readouterr().out)
        report.repair = REPAIR
        return report

    monkeypatch.setattr(submission, "check_file", with_repair)
    return printed


def test_the_verdict_does_not_wait_for_the_tutor(root, check, code, tutored):
    (root / "exercise_01.py").write_text(code.wrong)
    rest = check("1").out
    assert tutored == ["Exercise 1: Measure a spread\nNot right yet (exercise_01.py)\n"]
    assert "This is the largest value" in rest


def test_an_unreadable_file_gets_a_verdict_too(root, check):
    (root / "exercise_01.py").write_bytes(b"\0\0\1")
    assert check("1").out.count("Stopped with an error") == 1


def test_a_repair_is_the_very_last_hint(root, check, code, tutored):
    (root / "exercise_01.py").write_text(code.wrong)
    earlier = check("1").words + "".join(check("hint", 1).words for _ in range(3))
    assert "one last hint" in earlier
    assert "to line 2" not in earlier + (root / "feedback" / "exercise_01.html").read_text(encoding="utf-8")
    assert REPAIR in check("hint", 1).words
    (root / "exercise_01.py").write_text(f"# Moved down.\n{code.wrong}")
    assert REPAIR not in check("hint", 1).words


def test_passed_is_not_yet_done(root, check, code):
    (root / "exercise_01.py").write_text(code.right)
    words = check("1").words
    assert "not done yet: choose an ANSWER" in words
    assert "do to the spread? - (a) It adds 1. - (b) Nothing." in words
    (root / "exercise_01.py").write_text(code.right + code.words)
    assert "The exercise is done." in check("1").words
