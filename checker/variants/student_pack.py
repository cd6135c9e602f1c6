"""The student's copy of a private pack. It is written afresh from the parts named here, and nothing is copied."""

import inspect
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker.authoring.cases import Case
from checker.authoring.shapes import Single
from checker.classroom.stored import versioned
from checker.errors import InputError
from checker.files import write_atomically
from checker.packs.draws import Paper
from checker.packs.listings import docstring
from checker.packs.pack import find_pack
from checker.variants.recorded import signature
from checker.worker import wire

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
    answers: dict[str, list[Any]]  # By the arguments' signature, one for each convention.


def write_modules(folder: Path, papers: list[Paper]) -> None:
    """The part of the copy that is the same for every student."""
    for paper in papers:
        write_atomically(folder / f"ex{paper.card.number:02}_practice.py", _module(paper))
    copy = find_pack(str(folder))
    for paper in papers:
        try:
            copy.card(paper.card.number).load()
        except InputError as error:
            raise InputError(
                f"{paper.card.path} cannot be handed out without its code. Build `returns` only from the shapes "
                "and quantities of checker.authoring."
            ) from error


def _module(paper: Paper) -> str:
    exercise = paper.exercise
    recording = "exercise, recorded.Recording(__file__)"
    text = MODULE.format(
        docstring=docstring(paper.card.docstring),
        hints=paper.card.hints,
        returns=exercise.returns,
        function=exercise.function,
        parameters=", ".join(exercise.parameters),
        contract=textwrap.indent(docstring(inspect.getdoc(exercise.signature) or ""), "    "),
        judging=f"recorded.leave_unjudged({recording})"
        if paper.key.free
        else f"recorded.judge_by_recording({recording}, conventions={len(exercise.right_forms)})",
    )
    if exercise.choice:
        options = [option.text for option in exercise.choice.options.values()]
        text += QUESTION.format(text=exercise.choice.text, options=options)
    if exercise.essay:
        text += EXPLANATION.format(question=exercise.essay.question)
    return text


def record_case(paper: Paper, case: Case) -> RecordedCase:
    # To spot a mix-up of labels and positions, the judge tries a failing case again with a default index.
    relabelled = case.but(**{name: frame.reset_index(drop=True) for name, frame in case.frames.items()})
    twins = [] if paper.key.free else [case] if case.has_default_index else [case, relabelled]
    try:
        answers = {
            signature([twin.arguments[name] for name in paper.exercise.parameters]): _answers(paper, twin)
            for twin in twins
        }
        return RecordedCase(case.name, wire.encode(case.arguments), answers)
    except Exception as error:
        raise paper.card.blame(error) from error


def _answers(paper: Paper, case: Case) -> list[Any]:
    """Only the declared fields, whatever else the reference returns."""
    shape = paper.exercise.returns
    answers = [paper.responder(form)(case) for form in paper.exercise.right_forms]
    return [wire.encode(answer[shape.name] if isinstance(shape, Single) else answer) for answer in answers]


def recording(cases: list[RecordedCase]) -> bytes:
    stored = {
        "cases": {case.name: case.arguments for case in cases},
        "answers": {key: answers for case in cases for key, answers in case.answers.items()},
    }
    return versioned(stored, indent=None).encode()
