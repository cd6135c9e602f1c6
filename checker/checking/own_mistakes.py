"""Mistakes that only one language allows, such as R's `predict(fit, data = test)`.

Their wrong versions are written in that language. They run in a worker of their own, never the student's,
which starts only when a failed answer has to be compared with them.
"""

import contextlib
import functools
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from checker.authoring.cases import Answer, Case
from checker.authoring.exercise import Exercise, Form, Mistake
from checker.authoring.shapes import Single
from checker.judge.examination import Marks
from checker.languages.documents import Document, Source
from checker.languages.language import Language, OwnMistake
from checker.outcomes import Loaded
from checker.packs.pack import Task
from checker.runner.launch import DEFAULT_TIMEOUT, Launcher
from checker.runner.session import Job, Session
from checker.runner.starting import Confinement
from checker.storage import temporary_folder

DISPATCHER = "run_version"


class Inconclusive(Exception):
    """A version could not be run, or gave values that any number of slips would give."""


class OwnMistakes:
    def __init__(self, task: Task, exercise: Exercise, language: Language) -> None:
        self.exercise, self.language = exercise, language
        self.listed = language.own_mistakes(task)
        self.codes = [code for own in self.listed for code in (*own.versions, own.sign) if code]
        self.by_values = [
            Mistake(own.misconception, [self._form(own, code) for code in own.versions], None, None)
            for own in self.listed
        ]
        self.students: Session | None = None
        self.session: Session | None = None
        self.resources = contextlib.ExitStack()

    @contextlib.contextmanager
    def beside(self, students: Session) -> Iterator["OwnMistakes"]:
        """Meanwhile its versions can be run, in the same kind of sandbox as the student's code."""
        self.students = students
        try:
            yield self
        finally:
            self.students = self.session = None
            self.resources.close()

    def name_by_signs(self, marks: Marks) -> None:
        """A sign may read the student's code, so this comes after the score is settled. It outranks other names."""
        if marks.passed or any(failed_call.fatal for failed_call in marks.failed_calls):
            return
        for own in self.listed:
            with contextlib.suppress(Exception):  # A sign that cannot be run costs the student only a name.
                if own.sign and all(self._shows(own.sign, *failure) for failure in _failures(marks)):
                    marks.named, marks.clue = {own.misconception: marks.problems}, None
                    return

    def _shows(self, sign: str, case: Case, result: Answer | None) -> bool:
        assert self.students
        seen = {
            "result": result,
            "warnings": [warning.message for warning in self.students.warnings],
            "code": self.students.job.source.text.split("\n"),
        }
        return (
            self._run(sign, seen | {name: case.arguments[name] for name in self.exercise.parameters}) is True
        )

    def _form(self, own: OwnMistake, code: str) -> Form:
        def version(*arguments: Any) -> Any:
            case = Case("", **dict(zip(self.exercise.parameters, arguments, strict=True)))
            answer = self.language.read_result(self._run(code, case.arguments), self.exercise, case)
            if own.sign and _has_blanks(answer):
                raise Inconclusive
            shape = self.exercise.returns
            return answer[shape.name] if isinstance(shape, Single) else answer

        return Form(version, {})

    def _run(self, code: str, arguments: Mapping[str, object]) -> Any:
        self.session = self.session or self._start()
        outcome = self.session.call({"version": self.codes.index(code) + 1, **arguments})
        if outcome.failure:
            self.session = None if outcome.failure.fatal else self.session
            raise Inconclusive(outcome.failure.message)
        return outcome.value

    def _start(self) -> Session:
        assert self.students
        self.resources.close()
        folder = self.resources.enter_context(temporary_folder())
        name = f"versions{self.language.script_suffix}"
        cells = {name: self.language.dispatcher(DISPATCHER, self.codes)}
        source = Source(folder / name, self.language, cells, Document([]))
        confinement = self.students.job.confinement and Confinement(folder, [])
        launcher = self.resources.enter_context(Launcher(self.students.launcher.sandbox, reused=False))
        job = Job(source, DISPATCHER, 1, max(DEFAULT_TIMEOUT, self.students.job.timeout), [], [], confinement)
        session = self.resources.enter_context(Session(launcher, job))
        if not isinstance(loaded := session.load(), Loaded) or not loaded.signature:
            raise Inconclusive
        return session


@functools.cache
def own_mistakes(task: Task, exercise: Exercise, language: Language) -> OwnMistakes:
    """Always the same one, since a case remembers what each form gave for it."""
    return OwnMistakes(task, exercise, language)


def _failures(marks: Marks) -> list[tuple[Case, Answer | None]]:
    wrong = {problem.case.name for problem in marks.problems}
    failures: list[tuple[Case, Answer | None]] = [(failed.case, None) for failed in marks.failed_calls]
    return failures + [(each.case, each.answer) for each in marks.attempts if each.case.name in wrong]


def _has_blanks(answer: Answer) -> bool:
    """Is a number missing, or is a whole field 0?"""
    fields = [
        list(value.values()) if isinstance(value, dict) else np.ravel(value) for value in answer.values()
    ]
    numbers = [[cell for cell in cells if isinstance(cell, float)] for cells in fields]
    return any(any(map(math.isnan, cells)) or (cells and not any(cells)) for cells in numbers)
