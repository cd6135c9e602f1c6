"""The student's copy of a private pack. It is written afresh from the parts named here, and nothing is copied."""

import inspect
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker import protocol
from checker.authoring.cases import Case
from checker.authoring.shapes import Single
from checker.checking.drawing import CaseSet
from checker.errors import InputError
from checker.languages.python.listings import docstring
from checker.packs.pack import find_pack
from checker.storage import record_text, write_atomically
from checker.variants.recorded import Recorded, signature

MOST_CASES = 5
MODULE = """\
{docstring}

from checker.authoring import *
from checker.variants import recorded

HINTS = {hints!r}

exercise = Exercise(returns={returns!r})


@exercise.starter
def {function}({parameters}):
{contract}


{judging}
"""
QUESTION = "\nexercise.question({text!r}, *[Option(text, '') for text in {options!r}])\n"
EXPLANATION = "\n\n@exercise.explanation({question!r}, rubric=[])\ndef unpublished(attempt):\n    return ''\n"


@dataclass(frozen=True)
class RecordedCase:
    name: str
    arguments: Any
    answers: dict[str, list[Any]]


def write_modules(folder: Path, case_sets: list[CaseSet]) -> None:
    """The part of the copy that is the same for every student."""
    for case_set in case_sets:
        write_atomically(folder / f"ex{case_set.task.number:02}_practice.py", _module(case_set))
    copy = find_pack(str(folder))
    for case_set in case_sets:
        try:
            copy.task(case_set.task.number).load()
        except InputError as error:
            raise InputError(
                f"{case_set.task.path} cannot be handed out without its code. Build `returns` only from the shapes "
                "and quantities of checker.authoring."
            ) from error


def _module(case_set: CaseSet) -> str:
    exercise = case_set.exercise
    recording = "exercise, recorded.Recording(__file__)"
    text = MODULE.format(
        docstring=docstring(case_set.task.docstring),
        hints=case_set.task.hints,
        returns=exercise.returns,
        function=exercise.function,
        parameters=", ".join(exercise.parameters),
        contract=textwrap.indent(docstring(inspect.getdoc(exercise.signature) or ""), "    "),
        judging=f"recorded.leave_unjudged({recording})"
        if case_set.key.free
        else f"recorded.judge_by_recording({recording}, conventions={len(exercise.right_forms)})",
    )
    if exercise.choice_prompt:
        options = [option.text for option in exercise.choice_prompt.options.values()]
        text += QUESTION.format(text=exercise.choice_prompt.text, options=options)
    if exercise.explanation_prompt:
        text += EXPLANATION.format(question=exercise.explanation_prompt.question)
    return text


def record_case(case_set: CaseSet, case: Case) -> RecordedCase:
    # To spot a mix-up of labels and positions, the judge tries a failing case again with a default index.
    relabelled = case.but(**{name: frame.reset_index(drop=True) for name, frame in case.frames.items()})
    twins = [] if case_set.key.free else [case] if case.has_default_index else [case, relabelled]
    try:
        answers = {
            signature([twin.arguments[name] for name in case_set.exercise.parameters]): _answers(
                case_set, twin
            )
            for twin in twins
        }
        return RecordedCase(case.name, protocol.encode(case.arguments), answers)
    except Exception as error:
        raise case_set.task.blame(error) from error


def _answers(case_set: CaseSet, case: Case) -> list[Any]:
    """Only the declared fields, whatever else the reference returns."""
    shape = case_set.exercise.returns
    answers = [case_set.responder(form)(case) for form in case_set.exercise.right_forms]
    return [
        protocol.encode(answer[shape.name] if isinstance(shape, Single) else answer) for answer in answers
    ]


def recording(cases: list[RecordedCase]) -> bytes:
    answers = {key: answers for case in cases for key, answers in case.answers.items()}
    return record_text(Recorded({case.name: case.arguments for case in cases}, answers)).encode()
