"""Try small repairs, the likeliest first, until one passes every case or the work allowed is spent."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from checker.authoring.cases import Answer, Attempt, Case
from checker.authoring.exercise import Test
from checker.judge.examination import Examination, FailedCall, Marks
from checker.judge.key import Key
from checker.languages.syntax import Node
from checker.tutor.bench import Bench
from checker.tutor.code import Code, statement_of
from checker.tutor.edits import Edit, Editor, expression_edits
from checker.tutor.following import Following
from checker.tutor.statement_edits import statement_edits

SEARCH_WORK = 1_200_000
AFTER_A_PART = 250_000  # How much longer to look for a whole repair, once a part has been put right.
ELSEWHERE = 0.25  # The share of the work on other cases that counts, since only promising edits get that far.
STOPS = "stops"
Fault = str | Test  # A wrong field, a broken rule, or STOPS.


@dataclass(frozen=True)
class Repair:
    edit: Edit
    text: str
    is_whole: bool  # Otherwise it puts right one field or rule, and spoils no other.


def ranked_edits(code: Code, following: Following | None) -> list[Edit]:
    editor = Editor(code, following.trace if following else None)
    suspicion = following.suspicion if following else {}

    def doubt(node: Node) -> float:
        seen = (suspicion[part] for part in (node, *node.ancestors()) if part in suspicion and part.kind != "for")
        return next(seen, 0.05) if following else 1

    # A misplaced statement does its harm elsewhere, so its own values say little.
    scored = [(edit.likelihood * max(doubt(edit.node), 0.3), edit) for edit in statement_edits(editor)]
    for edit in expression_edits(editor):
        around = 0.3 * doubt(statement_of(edit.node))
        scored.append((edit.likelihood * max(doubt(edit.node), around), edit))
    return [edit for score, edit in sorted(scored, key=lambda pair: -pair[0]) if score]


class Search:
    def __init__(self, bench: Bench, cases: list[Case], marks: Marks, focus: Case) -> None:
        self.bench, self.cases, self.focus = bench, cases, focus
        self.key = Key(bench.exercise, cases)
        self.faults: dict[str, set[Fault]] = {case.name: set() for case in cases}
        for problem in marks.problems:
            self.faults[problem.case.name] |= {problem.test} if problem.test else set()
        for attempt in marks.attempts:
            self.faults[attempt.case.name] |= self.wrong_fields(attempt)
        for failed_call in marks.failed_calls:
            self.faults[failed_call.case.name].add(STOPS)
        self.others = sorted(
            (case for case in cases if case is not focus), key=lambda case: (not self.faults[case.name], case.size)
        )
        self.discount = 0.0

    def first_repair(self, code: Code, edits: Iterable[Edit]) -> Repair | None:
        limit, found, tried = self.bench.spent + SEARCH_WORK, None, {code.text}
        for edit in edits:
            if self.bench.spent - self.discount > limit:
                break
            if (text := code.spliced(edit.splices)) in tried:
                continue
            tried.add(text)
            is_whole = self.outcome(text, whole_only=found is not None)
            if is_whole:
                return Repair(edit, text, True)
            if is_whole is not None and not found:
                found = Repair(edit, text, False)
                limit = min(limit, self.bench.spent - int(self.discount) + AFTER_A_PART)
        return found

    def outcome(self, text: str, whole_only: bool) -> bool | None:
        """True if this code passes, False if it is better than the student's, and otherwise None."""

        @functools.cache
        def respond(case: Case) -> Answer:
            if (answer := self.bench.answer(text, case)) is None:
                raise FailedCall(case, "")
            return answer

        examination, before = Examination(self.bench.exercise, self.cases, respond), self.faults[self.focus.name]
        left: set[Fault] = set()
        for fault in self.faults_on(self.focus, examination):
            left.add(fault)
            if whole_only or fault not in before or left == before:
                return None
        mended = before - left - {STOPS}
        is_beyond_chance = not mended or any(map(self.is_measured, mended))
        is_beyond_chance &= any(map(self.is_measured, self.key.judged))
        if left and is_beyond_chance:
            return False
        spent = self.bench.spent
        try:
            for case in self.others:
                for fault in self.faults_on(case, examination):
                    left.add(fault)
                    if whole_only or fault in mended or fault not in self.faults[case.name] or fault == STOPS:
                        return False if is_beyond_chance else None
            return not left and examination.mark(self.cases).passed
        finally:
            self.discount += (1 - ELSEWHERE) * (self.bench.spent - spent)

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
                yield from (test for test in sorted(rules, key=lambda test: test not in before) if test(attempt))
        except FailedCall:
            yield STOPS

    def wrong_fields(self, attempt: Attempt) -> set[str]:
        if not self.key.judged:
            return set()
        form = self.key.nearest_right([attempt])
        attempt.expected = attempt.expected or self.key.answer(form, attempt)
        return set(self.key.wrong_fields(form, attempt))
