from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.authoring.exercise import ChoicePrompt, ExplanationPrompt, Option
from checker.checking import written
from checker.languages import DEFAULT_LANGUAGE
from checker.languages.documents import Cell, Document, Source
from checker.packs.pack import find_pack

QUESTION = ChoicePrompt("Why?", {"a": Option("No.", "Not so."), "b": Option("Yes.", "Quite.", right=True)})
EXPLAIN = ExplanationPrompt("Why is the training error so small?", [], str)


def source_of(text, name="work.py", prose=""):
    return Source(Path(name), DEFAULT_LANGUAGE, {name: text}, Document([Cell(name, "python", text)], prose))


def answers_in(text):
    return written.find_answers([source_of(text)], find_pack().task(5), "optimism")


def assigned_text(name, text):
    return answers_in(text).typed.get(name, "")


def judge_choice(question, text):
    return written.judge_choice(question, answers_in(text), source_of(text))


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
        ("ANSWER = \u2018b\u2019", "right"),
        ("ANSWER = 'b", "right"),
        ('ANSWER = ""b  # One letter, in quotes.', "right"),
        ('ANSWER = ""\nANSWER == "b"', "right"),
        ('ANSWER <- "b"', "right"),
        ('answer = "b"', "right"),
        ('ANWSER = "b"', "right"),
        ('ANSWER_5 = "b"\nANSWER_6 = "a"', "right"),
        ('ANSWER = "b"\nANSWER = ""', "right"),
        ('ANSWER = "b"\nanswer = "a"', "right"),
        ('ANSWER = "b"\nEXPLANATION = """\nANSWER = a\n"""', "right"),
        ('ANSWER = "b"\nEXPLANATION = """C:\\Users\nANSWER = "a"\n"""', "right"),
        ('def f():\n    answer = "b"\nanswer = f()', "unanswered"),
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
        'EXPLANATION = """\nOne.\nTwo.\n',
        'EXPLANATION = """\nOne.\nTwo.\n\nif __name__ == "__main__":\n    print("""x""")',
        'EXPLANATION = "One.\nTwo."',
        'EXPLANATION = """\n\n"""\nOne.\nTwo.',
        "Explaination = \u201cOne.\nTwo.\u201d",
        'def broken(:\nEXPLANATION = "One.\\nTwo."\n',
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
    assert len(text.encode().decode()) <= written.MAX_CHARACTERS


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("idk", "unwritten"),
        ("I don't know.", "unwritten"),
        ("dunno, no clue, sorry", "unwritten"),
        ("I'm not really sure", "unwritten"),
        ("why is the training error so small", "unwritten"),
        ("Overfitting.", "written"),
        ("\u8fc7\u62df\u5408", "written"),
        ("noise " * 5000, "written"),
    ],
    ids=lambda value: value[:12],
)
def test_an_explanation_must_say_something(text, status):
    code = f'EXPLANATION = """\n{text}\n"""'
    assert written.read_explanation(EXPLAIN, answers_in(code), source_of(code), str).status == status


ONE, TWO = "def one():\n    return 1\n", "def two():\n    return 2\n"
A, B = 'ANSWER = "a"\n', 'ANSWER = "b"\n'


def letters_of(text, name):
    source = source_of(text, name)
    found = [
        written.own_answers(source, n, own, lambda: ["one", "two"]) for n, own in [(1, "one"), (2, "two")]
    ]
    return [own if own is None else own[-1].text if own else "" for own in found]


@pytest.mark.parametrize(
    ("text", "name", "letters"),
    [
        (ONE + A + TWO + B, "work.py", ["a", "b"]),
        (TWO + B + ONE + A, "exercise_01.py", ["a", "b"]),
        (ONE + A + TWO, "work.py", ["a", ""]),
        (A + ONE, "work.py", ["a", ""]),
        (ONE + B + A, "work.py", ["a", ""]),
        (ONE + TWO + B, "exercise_02.py", ["", "b"]),
        (ONE + TWO, "work.py", ["", ""]),
    ],
)
def test_an_answer_counts_for_one_exercise(text, name, letters):
    assert letters_of(text, name) == letters


@pytest.mark.parametrize("text", [ONE + TWO + A, ONE + TWO + A + B, A + ONE + B + TWO])
def test_an_unclear_layout_is_not_guessed(text):
    assert letters_of(text, "work.py") == [None, None]


@pytest.mark.parametrize(
    ("listed", "status"), [("a) No.\n# b) Yes.", "right"), ("a) Yes.\n# b) No.", "recorded")]
)
def test_a_letter_from_another_students_starter_is_not_judged(listed, status):
    choice = judge_choice(QUESTION, f"# {listed}\n{B}")
    assert (choice.status, bool(choice.unclear)) == (status, status == "recorded")


@pytest.mark.parametrize(
    ("line", "is_unclear"),
    [
        ('ANSWER = ""  # b', True),
        ('ANSWER = ""  # One letter, in quotes. b', True),
        ('ANSWER, EXPLANATION = "b", "Noise."', True),
        ('ANSWER = ""  # Put a letter here.', False),
    ],
)
def test_a_letter_beside_the_quotes_is_a_doubt(line, is_unclear):
    assert bool(judge_choice(QUESTION, line).unclear) == is_unclear


@pytest.mark.parametrize(
    ("above", "below", "is_unclear"),
    [
        ("# The fit follows the noise in those rows", "", True),
        ("", "# The fit follows the noise in those rows", True),
        ("", 'print("The fit follows the noise in those rows")', True),
        ("# Write between the triple quotes, and use\n# your own data.", "# try it out", False),
    ],
)
def test_a_sentence_beside_the_quotes_is_a_doubt(above, below, is_unclear):
    code = f'{B}{above}\nEXPLANATION = """\n"""\n{below}'
    starter = "# Write between the triple quotes. Use your own data."
    found = written.read_explanation(EXPLAIN, answers_in(code), source_of(code), lambda: starter)
    assert (found.status, bool(found.unclear)) == ("unwritten", is_unclear)


def test_the_answers_may_be_in_two_files_or_in_a_variable():
    sources = [source_of(B, "exercise_05.py"), source_of(f'{A}why = "So."\nEXPLANATION = why', "ex5.py")]
    found = written.find_answers(sources, find_pack().task(5), "optimism")
    assert found.typed == {"ANSWER": "b", "EXPLANATION": "So."}
