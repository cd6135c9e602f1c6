"""The one way through: file -> code -> worker -> plain values -> marks -> Report."""

import dataclasses
import functools
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from checker.authoring.cases import Answer, Attempt, Case
from checker.authoring.quantities import Misfit
from checker.checking import written
from checker.checking.drawing import CaseSet
from checker.checking.failures import Failures
from checker.checking.own_mistakes import own_mistakes
from checker.errors import InputError
from checker.judge import feedback, scoring
from checker.judge.examination import NO_RETURN, Examination, FailedCall, Marks
from checker.languages import DEFAULT_LANGUAGE, read_source
from checker.languages.documents import Source, UnreadableSource
from checker.outcomes import Failure, Loaded
from checker.report import Check, Finding, NotJudged, Plot, Report, Status, code
from checker.runner.launch import DEFAULT_TIMEOUT, Launcher
from checker.runner.sandboxes import OPEN_TO_STUDENTS
from checker.runner.session import Job, Session
from checker.runner.starting import Confinement


def check_file(
    path: Path,
    case_set: CaseSet,
    launcher: Launcher,
    timeout: float = DEFAULT_TIMEOUT,
    confinement: Confinement | None = None,
    *,
    beside: Sequence[Source] = (),
    tutor: bool = True,
    hints: bool = True,
    announce: Callable[[Report], object] = lambda report: None,
) -> Report:
    """Judge one file. Whatever is in it, the result is a Report; only a missing file is an InputError.

    The written answers may also be in the files `beside` it. `announce` hears the verdict before the tutor runs.
    Without `hints`, the tutor looks for a repair only as far as it needs one to find the line.
    """
    exercise, task = case_set.exercise, case_set.task
    report = Report(task.number, task.title, path.name, "error", Finding(""))
    try:
        source = read_source(path, exercise.function)
        report.language, report.cells = source.language.name, source.cells
        case_set = dataclasses.replace(case_set, cases=list(map(source.language.adapted, case_set.cases)))
        _read_written_answers(report, case_set, [source, *beside])
        barred = ["checker", "exercises", "simulations", task.package]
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
            check = _Check(case_set, session, report)
            check.run()
            announce(report)
            # With a cause, the fault may lie with the computer or the files, and no line can be blamed.
            if (
                tutor
                and report.status in ("failed", "error")
                and report.finding.cause in ("", "missing_name")
            ):
                check.tutor(hints)
    except UnreadableSource as error:
        report.finding = Finding("The file cannot be read", str(error), cause="unreadable")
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


def _read_written_answers(report: Report, case_set: CaseSet, sources: list[Source]) -> None:
    exercise, task, source = case_set.exercise, case_set.task, sources[0]
    if not exercise.choice_prompt and not exercise.explanation_prompt:
        return
    answers = written.find_answers(sources, task, exercise.function)
    if exercise.choice_prompt:
        report.choice = written.judge_choice(exercise.choice_prompt, answers, source)
    if prompt := exercise.explanation_prompt:

        def starters() -> str:
            return "\n".join(source.language.starter(task, exercise, notebook=kind) for kind in (False, True))

        report.explanation = written.read_explanation(prompt, answers, source, starters)
        _add_model_answer(report, case_set, None)


def _add_model_answer(report: Report, case_set: CaseSet, own: Attempt | None) -> None:
    """It quotes the student's `own` result, once that is known to be right."""
    prompt = case_set.exercise.explanation_prompt
    if prompt and report.explanation and report.explanation.status == "written":
        model_answer = prompt.model_answer(own or case_set.model_attempt)
        report.explanation = dataclasses.replace(report.explanation, model_answer=model_answer)


def _unjudged(report: Report, why: Finding) -> Report:
    return dataclasses.replace(report, status="checker_fault", score=None, finding=why, checks=[], plots=[])


class _Check:
    """Fills in a report from one session."""

    def __init__(self, case_set: CaseSet, session: Session, report: Report) -> None:
        self.case_set, self.exercise, self.session, self.report = case_set, case_set.exercise, session, report
        self.source, self.language = session.job.source, session.job.source.language
        self.failures = Failures(self.source, self.exercise, session.job.timeout)
        self.advice = functools.partial(self.language.advice_on, case_set.task)
        self.marks: Marks | None = None
        self.changed_input = False

    def run(self) -> None:
        report, loaded = self.report, self.session.load()
        if isinstance(loaded, Failure):
            report.status, report.finding = self.failures.explain(loaded)
        else:
            self.examine(loaded)
        if not report.checks:
            report.checks = [Check("Runs and returns what the task asks for", False, report.finding.headline)]
        self.add_notes()

    def examine(self, loaded: Loaded) -> None:
        report, failures = self.report, self.failures
        failures.skipped = loaded.skipped
        report.definition = loaded.signature.place if loaded.signature else None
        if obstacle := failures.why_uncallable(loaded):
            report.status, report.finding = obstacle
        else:
            with own_mistakes(self.case_set.task, self.exercise, self.language).beside(self.session) as own:
                marks = Examination(
                    self.exercise, self.case_set.cases, self.respond, further=own.by_values
                ).run()
                score = scoring.score(self.exercise, marks)  # Before the signs, which may read the code.
                own.name_by_signs(marks)
            # Advice on an earlier draft is of no use to someone whose latest cannot be read.
            if not marks.passed and (broken := failures.broken_definition(loaded)):
                report.status, report.finding = failures.explain(broken.failure)
            else:
                self.record(marks, score)
        report.notes += failures.notes(loaded, report.finding)

    def tutor(self, hints: bool) -> None:
        from checker.tutor import tutoring
        from checker.tutor.inquiry import Lesson

        if self.marks:
            solution = DEFAULT_LANGUAGE.solution(self.case_set.task) if self.exercise.solution else ""
            lesson = Lesson(self.exercise, self.case_set.cases, hints, solution)
            tutoring.explain(self.report, self.marks, lesson, self.session)

    def load_line(self, case: Case) -> str:
        case_set = self.case_set
        number = [known.name for known in case_set.cases].index(case.name) + 1
        arguments = f"{case_set.task.number}, case={number}" + f", seed={case_set.seed}" * (
            case_set.seed is not None
        )
        return self.language.load_line(self.exercise, arguments) if case_set.loadable else ""

    def respond(self, case: Case) -> Answer:
        outcome = self.session.call({name: case.arguments[name] for name in self.exercise.parameters})
        self.changed_input |= outcome.changed_input
        if outcome.failure:
            too_large = outcome.failure.kind == "TooLarge"
            raise FailedCall(
                case, "The result is far larger than the task asks for." if too_large else outcome.failure
            )
        if outcome.value is None:
            raise FailedCall(case, "", NO_RETURN)
        try:
            return self.language.read_result(outcome.value, self.exercise, case)
        except Misfit as misfit:
            raise FailedCall(case, str(misfit)) from None

    def record(self, marks: Marks, score: float) -> None:
        report, self.marks = self.report, marks
        if marks.passed:
            report.status, report.finding = "passed", feedback.lesson(self.exercise, marks)
            report.notes += feedback.conventions(marks)
            _add_model_answer(report, self.case_set, marks.attempts[0])
        elif marks.failed_calls:
            report.status, report.finding = self.explain_failed_call(marks)
        else:
            report.status, report.finding = "failed", feedback.wrong_answer(self.exercise, marks, self.advice)
        if report.status == "not_started":
            return
        report.score, report.checks = score, feedback.checks(marks)
        report.mistakes, report.second = marks.mistake_ids, feedback.second(marks, self.advice)
        report.mistake_titles = [named.paragraphs[0].rstrip(".") for named in marks.misconceptions]
        if not marks.passed:
            report.case = feedback.smallest_failing(marks, self.load_line, self.language.preview)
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
            status, finding = self.failures.explain(failed_call.cause)
            status = "error" if status == "not_started" and marks.attempts else status
        else:
            contract = f"`{self.language.command('show', self.case_set.task.number)}` says what to return."
            finding = Finding("Your result is not the kind that was asked for", failed_call.cause, contract)
        finding = dataclasses.replace(finding, text=f"{finding.text}\n\n{where}".strip())
        if marks.named:
            finding = dataclasses.replace(
                feedback.named(marks, finding.text, self.advice), places=finding.places
            )
        return status, finding

    def add_notes(self) -> None:
        report = self.report
        if self.changed_input:
            report.notes.append(feedback.changed_input_note(self.exercise))
        printed = [self.session.output.rstrip()]
        for warning in self.session.warnings:
            printed.append(f"{warning.kind}: {warning.message.strip().partition(chr(10))[0]}")
            hint = self.language.hint(warning, self.source)
            if hint and warning.places and report.status != "passed":
                report.notes.append(f"At {code(warning.places[-1])}: {hint}")
        report.output = "\n".join(dict.fromkeys(printed)).strip("\n")


def _draw(draw: Callable[[Any, Attempt], object], attempt: Attempt, axes: Any) -> None:
    draw(axes, attempt)
