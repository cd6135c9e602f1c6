"""Try small repairs, the likeliest first, until one passes every case or the work allowed is spent."""

import enum
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from checker.authoring.cases import Attempt, Case
from checker.authoring.exercise import Test
from checker.judge.examination import Examination, FailedCall, Marks
from checker.judge.key import Key
from checker.tutor.bench import Bench
from checker.tutor.code import Code
from checker.tutor.editor import Edit

AFTER_A_PART = 500_000  # How much longer to look for a whole repair.
ELSEWHERE = 0.5  # The share of the work on other cases that counts, since only promising edits get that far.
STOPS = "stops"
Fault = str | Test  # A wrong field, a broken rule, or STOPS.


class Success(enum.IntEnum):
    NONE = 0
    PERHAPS = 1  # It mends one case, or one rule or choice, as luck too might.
    PART = 2  # It takes away one of two mistakes, or puts a measured field right.
    WHOLE = 3


@dataclass(frozen=True)
class Repair:
    edit: Edit
    text: str
    success: Success

    @property
    def is_whole(self) -> bool:
        return self.success == Success.WHOLE


class Search:
    def __init__(self, bench: Bench, cases: list[Case], marks: Marks, focus: Case, by_choice: bool) -> None:
        """An answer that is made `by_choice` among a few models or columns can come out right by luck."""
        self.bench, self.cases, self.focus = bench, cases, focus
        self.by_choice = by_choice
        self.key = Key(bench.exercise, cases)
        self.faults: dict[str, set[Fault]] = {case.name: set() for case in cases}
        for problem in marks.problems:
            self.faults[problem.case.name] |= {problem.test} if problem.test else set()
        for attempt in marks.attempts:
            self.faults[attempt.case.name] |= self.wrong_fields(attempt)
        for failed_call in marks.failed_calls:
            self.faults[failed_call.case.name].add(STOPS)
        self.others = sorted(
            (case for case in cases if case is not focus),
            key=lambda case: (not self.faults[case.name], case.size),
        )
        self.named = marks.misconceptions
        self.own = next((attempt for attempt in marks.attempts if attempt.case is focus), None)
        self.discrete: set[Fault] = {field for field in self.key.judged if not self.is_measured(field)}
        self.discount = 0.0

    def first_repair(self, code: Code, edits: Iterable[Edit], work: int) -> Repair | None:
        if self.success_of(code.text, beyond=Success.NONE):
            return None  # The fault lies outside these functions, so any harmless edit would seem to mend it.
        limit, found, tried = self.bench.spent + work, None, {code.text}
        for edit in edits:
            if self.bench.spent - self.discount > limit:
                break
            if (text := code.spliced(edit.splices)) in tried:
                continue
            tried.add(text)
            success = self.success_of(text, beyond=found.success if found else Success.NONE)
            found = (
                Repair(edit, text, success) if success > (found.success if found else Success.NONE) else found
            )
            if success == Success.PART:
                limit = min(limit, self.bench.spent - int(self.discount) + AFTER_A_PART)
            if success == Success.WHOLE or (success == Success.PART and self.named[1:]):
                break
        return found

    def success_of(self, text: str, beyond: Success) -> Success:
        """It gives up as soon as the code cannot get `beyond` what has been reached already."""
        examination = Examination(self.bench.exercise, self.cases, self.bench.responder(text))
        before, left = self.faults[self.focus.name], set[Fault]()
        for fault in self.faults_on(self.focus, examination):
            left.add(fault)
            if beyond == Success.PART or fault not in before or fault == STOPS:
                return Success.NONE
            if left == before:
                return Success.PART if self.has_one_mistake(examination.attempt(self.focus)) else Success.NONE
        mended = before - left - {STOPS}
        is_beyond_chance = not self.by_choice and all(map(self.is_measured, (mended | left) - self.discrete))
        if left and is_beyond_chance and any(map(self.is_measured, mended)):
            return Success.PART
        spent = self.bench.spent
        try:
            for case in self.others:
                for fault in self.faults_on(case, examination):
                    left.add(fault)
                    if fault in mended or fault not in self.faults[case.name] or fault == STOPS:
                        return Success.PERHAPS if is_beyond_chance and self.key.judged else Success.NONE
            if not left and examination.mark(self.cases).passed:
                return Success.WHOLE
            return Success.PART if is_beyond_chance and mended else Success.PERHAPS
        finally:
            self.discount += (1 - ELSEWHERE) * (self.bench.spent - spent)

    def has_one_mistake(self, attempt: Attempt) -> bool:
        """Where two mistakes spoil the same values, has an edit taken just one of them away?"""
        fields = [field for field in self.wrong_fields(attempt) if self.is_measured(field)]
        if len(self.named) < 2 or self.by_choice or not fields or not self.own:
            return False
        if all(self.key.same(field, attempt.answer[field], self.own.answer[field]) for field in fields):
            return False
        forms = (
            form
            for each in self.key.exercise.mistakes
            if each.misconception in self.named
            for form in each.forms
        )
        alone = (attempt.expected | self.key.answer(form, attempt) for form in forms)
        return any(
            all(self.key.same(field, attempt.answer[field], one[field]) for field in fields) for one in alone
        )

    def is_measured(self, fault: Fault) -> bool:
        """A name or a flag can come out right by luck, and a measurement cannot."""
        return isinstance(fault, str) and hasattr(self.key.fields.get(fault), "absolute")

    def faults_on(self, case: Case, examination: Examination) -> Iterator[Fault]:
        """Those that the student's own code has come first, so that a useless edit is soon given up."""
        before = self.faults[case.name]
        rules = [rule.test for rule in self.bench.exercise.properties if rule.on in (None, case.name)]
        try:
            attempt = examination.attempt(case)
            with np.errstate(all="ignore"):
                yield from sorted(self.wrong_fields(attempt))
                yield from (
                    test for test in sorted(rules, key=lambda test: test not in before) if test(attempt)
                )
        except FailedCall:
            yield STOPS

    def wrong_fields(self, attempt: Attempt) -> set[str]:
        if not self.key.judged:
            return set()
        form = self.key.nearest_right([attempt])
        attempt.expected = attempt.expected or self.key.answer(form, attempt)
        return set(self.key.wrong_fields(form, attempt))
