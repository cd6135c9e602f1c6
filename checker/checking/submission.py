"""The one way through: file -> worker -> plain values -> marks -> Report."""

import dataclasses
import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from checker.authoring.cases import Answer, Attempt, Case
from checker.authoring.quantities import Misfit
from checker.checking.drawing import CaseSet
from checker.errors import InputError
from checker.judge import feedback, written
from checker.judge.examination import NO_RETURN, Examination, FailedCall, Marks
from checker.languages.documents import UnreadableSource, read_source
from checker.languages.python import failures
from checker.languages.python.hints import hint_for
from checker.outcomes import Failure, Loaded, Skipped
from checker.report import Check, Finding, NotJudged, Plot, Report, Status, code
from checker.runner.launch import DEFAULT_TIMEOUT, Launcher
from checker.runner.session import Confinement, Job, Session

OPEN_TO_STUDENTS = ["simulations.datasets", "simulations.stream", "simulations.errors"]


def check_file(
    path: Path,
    case_set: CaseSet,
    launcher: Launcher,
    timeout: float = DEFAULT_TIMEOUT,
    confinement: Confinement | None = None,
) -> Report:
    """Judge one file. Whatever is in it, the result is a Report; only a missing file is an InputError."""
    exercise = case_set.exercise
    report = Report(case_set.task.number, case_set.task.title, path.name, "error", Finding(""))
    try:
        source = read_source(path)
        if exercise.choice_prompt:
            report.choice = written.judge_choice(exercise.choice_prompt, source.text)
        if exercise.explanation_prompt:
            report.explanation = written.read_explanation(
                exercise.explanation_prompt, source.text, case_set.model_attempt
            )
        barred = ["checker", "exercises", "simulations", case_set.task.package]
        job = Job(
            source,
            exercise.function,
            len(exercise.parameters),
            timeout,
            barred,
            OPEN_TO_STUDENTS,
            confinement,
        )
        with Session(launcher, job) as session:
            _Sitting(case_set, session, report).sit()
    except UnreadableSource as error:
        report.finding = Finding("The file cannot be read", str(error))
    except InputError:
        raise
    except NotJudged as reason:
        return _unjudged(report, reason.finding)
    except Exception as error:
        if os.environ.get("HELDOUT_DEBUG"):
            raise
        text = f"This is not your fault, and costs you nothing: {code(f'{type(error).__name__}: {error}')}"
        advice = "Send this message and your file to your instructor."
        return _unjudged(report, Finding("The checker itself went wrong", text, advice))
    return report


def _unjudged(report: Report, why: Finding) -> Report:
    return dataclasses.replace(report, status="checker_fault", score=None, finding=why, checks=[], plots=[])


class _Sitting:
    """Fills in a report from one session."""

    def __init__(self, case_set: CaseSet, session: Session, report: Report) -> None:
        self.case_set, self.exercise, self.session, self.report = case_set, case_set.exercise, session, report
        self.source, self.timeout = session.job.source, session.job.timeout
        self.skipped: list[Skipped] = []
        self.changed_input = False

    def sit(self) -> None:
        report, loaded = self.report, self.session.load()
        if isinstance(loaded, Failure):
            report.status, report.finding = self.explain(loaded)
        else:
            self.examine(loaded)
        if not report.checks:
            report.checks = [Check("Runs and returns what the task asks for", False, report.finding.headline)]
        self.add_notes()

    def examine(self, loaded: Loaded) -> None:
        report, function = self.report, self.exercise.function
        self.skipped = loaded.skipped
        if obstacle := failures.why_uncallable(loaded, self.exercise, self.source, self.timeout):
            report.status, report.finding = obstacle
        else:
            self.record(Examination(self.exercise, self.case_set.cases, self.respond).run())
        # Advice on an earlier draft is of no use to someone whose latest cannot be read.
        if report.status != "passed" and (broken := failures.broken_definition(loaded, function)):
            report.status, report.finding = self.explain(broken.failure)
            report.score, report.checks, report.mistakes, report.plots, report.case = 0.0, [], [], [], None
        report.notes += failures.skipped_notes(loaded, function, report.finding)

    def respond(self, case: Case) -> Answer:
        outcome = self.session.call([case.arguments[name] for name in self.exercise.parameters])
        self.changed_input |= outcome.changed_input
        if outcome.failure:
            too_large = outcome.failure.kind == "TooLarge"
            raise FailedCall(
                case, "The result is far larger than the task asks for." if too_large else outcome.failure
            )
        if outcome.value is None:
            raise FailedCall(case, "", NO_RETURN)
        try:
            return self.exercise.returns.read(outcome.value, case)
        except Misfit as misfit:
            raise FailedCall(case, str(misfit)) from None

    def record(self, marks: Marks) -> None:
        report = self.report
        if marks.passed:
            report.status, report.finding = "passed", feedback.lesson(self.exercise, marks)
            report.notes += feedback.conventions(marks)
        elif marks.failed_calls:
            report.status, report.finding = self.explain_failed_call(marks)
        else:
            report.status, report.finding = "failed", feedback.wrong_answer(self.exercise, marks)
        if report.status == "not_started":
            return
        report.score, report.checks = feedback.score(self.exercise, marks), feedback.checks(marks)
        report.mistakes = [marks.misconception.id] if marks.misconception else []
        if not marks.passed:
            report.case = feedback.smallest_failing(marks, self.case_set.load_line)
        if marks.attempts and marks.attempts[0].case is self.case_set.cases[0]:
            for caption, draw in self.exercise.plots.items():
                report.plots.append(Plot(caption, functools.partial(_draw, draw, marks.attempts[0])))

    def explain_failed_call(self, marks: Marks) -> tuple[Status, Finding]:
        failed_call = marks.failed_calls[0]
        where = (
            f'This happens on the case "{failed_call.case.name}", though not on all.'
            if marks.attempts
            else ""
        )
        status: Status = "failed"
        if isinstance(failed_call.cause, Failure):
            status, finding = self.explain(failed_call.cause)
            status = "error" if status == "not_started" and marks.attempts else status
        else:
            contract = f"`check show {self.case_set.task.number}` says what to return."
            finding = Finding("Your result is not the kind that was asked for", failed_call.cause, contract)
        finding = dataclasses.replace(finding, text=f"{finding.text}\n\n{where}".strip())
        if marks.misconception:
            finding = dataclasses.replace(feedback.named(marks, finding.text), places=finding.places)
        return status, finding

    def explain(self, failure: Failure) -> tuple[Status, Finding]:
        if cause := failures.root_cause(failure, self.skipped):
            return "error", failures.explain_with_cause(failure, cause, self.source, self.timeout)
        return failures.explain(failure, self.source, self.timeout)

    def add_notes(self) -> None:
        report = self.report
        if self.changed_input:
            report.notes.append(feedback.changed_input_note(self.exercise))
        printed = [self.session.output.rstrip()]
        for warning in self.session.warnings:
            printed.append(f"{warning.kind}: {warning.message.strip().partition(chr(10))[0]}")
            hint = hint_for(warning, self.source)
            if hint and warning.places and report.status != "passed":
                report.notes.append(f"At {code(warning.places[-1])}: {hint}")
        report.output = "\n".join(dict.fromkeys(printed)).strip("\n")


def _draw(draw: Callable[[Any, Attempt], object], attempt: Attempt, axes: Any) -> None:
    draw(axes, attempt)
