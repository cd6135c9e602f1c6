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
from checker.languages import LANGUAGES
from checker.languages.python.listings import docstring
from checker.packs.pack import BUILT_IN, find_pack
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
    public = [case_set.task.number for case_set in case_sets if case_set.task.package == BUILT_IN]
    write_atomically(folder / "__init__.py", f"BUILT_IN = {public}\n")
    for case_set in (case_set for case_set in case_sets if case_set.task.number not in public):
        files = {".py": _module(case_set)}
        for language in LANGUAGES.values():
            files |= language.handout_files(case_set.task)
        for suffix, text in files.items():
            write_atomically(folder / f"ex{case_set.task.number:02}_practice{suffix}", text)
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
    """With the answer to each form in which the judge may try it."""
    forms = [language.adapted(case) for language in LANGUAGES.values()]
    forms += [form.with_default_index() for form in forms]
    forms += [again for form in forms for again in case_set.key.replicates(form)]
    parameters = case_set.exercise.parameters
    try:
        distinct = {signature([form.arguments[name] for name in parameters]): form for form in forms}
        answers = (
            {} if case_set.key.free else {key: _answers(case_set, form) for key, form in distinct.items()}
        )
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
