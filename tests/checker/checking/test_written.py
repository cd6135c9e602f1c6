import pytest
from checker.judge.written import MAX_CHARACTERS, assigned_text, judge_choice
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.authoring.exercise import ChoicePrompt, Option

QUESTION = ChoicePrompt("Why?", {"a": Option("No.", "Not so."), "b": Option("Yes.", "Quite.", right=True)})


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ('ANSWER = "b"  # One letter, in quotes.', "right"),
        ("ANSWER=' B '", "right"),
        ("ANSWER: str = '(b)'", "right"),
        ("ANSWER = b  # Forgot the quotes.", "right"),
        ("ANSWER = \u201cb\u201d", "right"),
        ('ANSWER = "b) Yes."', "right"),
        ('if True:\n    ANSWER = "b"', "right"),
        ('ANSWER = "a"\nANSWER = "b"\n# ANSWER = "a"\nANSWER == "a"', "right"),
        ('ANSWER = "a"', "wrong"),
        ('ANSWER = ""  # b', "unanswered"),
        ('ANSWER = "a or b"', "unanswered"),
        ('ANSWER = "a) or b)"', "unanswered"),
        ('ANSWER = ["a", "b"]', "unanswered"),
        ('ANSWER = "z"', "unanswered"),
        ("ANSWER = None", "unanswered"),
        ("", "unanswered"),
    ],
)
def test_a_choice_is_read_as_students_type_it(source, status):
    assert judge_choice(QUESTION, source).status == status


@pytest.mark.parametrize(
    "source",
    [
        'EXPLANATION = """\n    One.\n    Two.\n"""\nx = 1',
        'EXPLANATION = """One.\n    Two."""',
        'EXPLANATION = ("One.\\n"\n    "Two.")',
        'EXPLANATION = f"""\nOne.\nTwo.\n"""',
        'def broken(:\nEXPLANATION = "One.\\nTwo."\n)',
    ],
)
def test_an_explanation_is_read_without_running_anything(source):
    assert assigned_text("EXPLANATION", source) == "One.\nTwo."


def test_an_error_in_the_code_costs_no_written_answer(judge):
    report = judge('def grouped_cv(:\nANSWER = "c"\nEXPLANATION = "New subjects are harder."')
    assert (report.status, report.choice.status, report.explanation.status) == ("error", "right", "written")
    assert report.explanation.model_answer


def test_the_model_answer_waits_for_the_students_own(judge):
    explanation = judge('EXPLANATION = """\n...\n"""').explanation
    assert (explanation.status, explanation.model_answer, explanation.rubric) == ("unwritten", "", ())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"\"'\\\n\r\t\f ()[]{}#:,-bfé1", '"""', "\\ud800", "9" * 5000, "\0"])))
def test_any_text_can_be_read_and_saved(pieces):
    text = assigned_text("ANSWER", "ANSWER = " + "".join(pieces))
    assert len(text.encode().decode()) <= MAX_CHARACTERS
