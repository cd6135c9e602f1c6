"""The answers that right and mistaken forms give, and how a student's answer compares with them."""

import contextlib
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from checker.authoring.cases import Answer, Attempt, Case, ordinal
from checker.authoring.composing import mistaken, parameters_of, standing_in
from checker.authoring.exercise import Exercise, Form
from checker.authoring.quantities import Quantity
from checker.authoring.simulated import Band, Simulated, band
from checker.report import code


class Key:
    def __init__(self, exercise: Exercise, cases: list[Case], slack: float = 1) -> None:
        """`slack` widens every tolerance, to test that mistakes are told apart by a wide margin."""
        self.exercise = exercise
        self.slack = slack
        self.fields = {name: kind for case in cases for name, kind in exercise.returns.fields(case).items()}
        self.free = [name for name, kind in self.fields.items() if kind.free]
        self.judged = [name for name in self.fields if name not in self.free]
        self.simulated = {name: kind for name, kind in self.fields.items() if isinstance(kind, Simulated)}
        self.in_every_case = set(self.fields).intersection(*map(exercise.returns.fields, cases))

    def check_name(self, field: str) -> str:
        """Columns whose names change from case to case share one check."""
        return f"`{field}` is right" if self.in_every_case >= set(self.fields) else "Every column is right"

    def run(self, form: Form, case: Case, chosen: Answer, base: Form | None = None) -> Answer:
        """What a form returns for a case. It is passed those of the `chosen` fields that it asks for."""
        own = {
            name: chosen[name]
            for name in self.free
            if name in parameters_of(form.function) and name not in case.arguments
        }
        with warnings.catch_warnings(action="ignore"), self.right_answer_as(base):
            value = form.function(*case.copies(self.exercise.parameters), **own, **form.options)
        return self.exercise.returns.read(value, case, partial=True)

    def right_answer_as(self, base: Form | None) -> contextlib.AbstractContextManager[None]:
        """Meanwhile, whatever calls the exercise's right answer gets this mistake's."""
        count = len(self.exercise.parameters)
        return standing_in(mistaken(base.function, base.options, count) if base else None)

    def answer(self, form: Form, attempt: Attempt, base: Form | None = None) -> Answer:
        """What an attempt is compared with: a form's answer, made on top of the mistake `base` if there is one."""
        known = attempt.known if self.free else attempt.case.known
        label = (form, base) if base or self.simulated else form
        if label not in known:
            runs = [self.run(form, case, attempt.answer, base) for case in self.replicates(attempt.case)]
            bands = {name: band([run[name] for run in runs]) for name in self.simulated if name in runs[0]}
            known[label] = self.run(form, attempt.case, attempt.answer, base) | bands
        return known[label]

    def replicates(self, case: Case) -> list[Case]:
        """The same case with other seeds, where some of the answer is simulated."""
        return next((kind.replicates(case) for kind in self.simulated.values()), [])

    def right_form_for(self, form: Form) -> Form:
        return next(filter(form.in_step_with, self.exercise.right_forms), self.exercise.right_forms[0])

    def responder(self, form: Form) -> Callable[[Case], Answer]:
        """Let one of the exercise's own forms stand in for a student. What it leaves out is filled in rightly."""
        right = self.right_form_for(form)

        def once(form: Form, case: Case, chosen: Answer) -> Answer:
            if form not in case.known:
                case.known[form] = self.run(form, case, chosen)
            return case.known[form]

        def respond(case: Case) -> Answer:
            chosen = once(right, case, dict.fromkeys(self.free)) if self.judged else {}
            answer = once(form, case, chosen)
            if self.free and any(name not in answer for name in self.judged):
                chosen = self.run(right, case, chosen | answer)
            return chosen | answer

        return respond

    def same(self, field: str, got: Any, wanted: Any) -> bool:
        return all(self.agreement(field, got, wanted))

    def agreement(self, field: str, got: Any, wanted: Any) -> list[bool]:
        """One truth value for each part of a field: each name's value, or else the field as a whole."""
        pairs = [(got[name], wanted[name]) for name in got] if isinstance(got, dict) else [(got, wanted)]
        same = self.fields[field].same
        if not isinstance(got, np.ndarray):
            return [bool(same(a, b, self.slack)) for a, b in pairs]
        with np.errstate(all="ignore"):
            return [got.shape == np.shape(wanted) and bool(np.all(same(got, wanted, self.slack)))]

    def wrong_fields(self, form: Form, attempt: Attempt) -> list[str]:
        expected = self.answer(form, attempt)
        judged = [name for name in attempt.answer if name not in self.free]
        return [name for name in judged if not self.same(name, attempt.answer[name], expected[name])]

    def nearest_right(self, attempts: list[Attempt]) -> Form:
        """The convention that the student is following, or comes closest to."""
        forms = self.exercise.right_forms
        misses = {}
        for form in forms if self.judged else []:
            misses[form] = sum(len(self.wrong_fields(form, attempt)) for attempt in attempts)
            if misses[form] == 0:
                break
        return min(misses, key=misses.__getitem__, default=forms[0])

    def spoiled(self, right: Form, attempts: list[Attempt]) -> set[str]:
        return {name for attempt in attempts for name in self.wrong_fields(right, attempt)}

    def explains(self, mistake: Form, right: Form, attempts: list[Attempt]) -> bool:
        """Is every field either right in all cases, or wrong in this mistake's way in all cases?"""
        spoiled = self.spoiled(right, attempts)
        return bool(spoiled) and all(
            self.spoils(name, attempt, self.answer(right, attempt), self.answer(mistake, attempt))
            for attempt in attempts
            for name in spoiled & attempt.answer.keys()
        )

    def spoils(self, field: str, attempt: Attempt, right: Answer, mistaken: Answer) -> bool:
        got, wanted, spoilt = attempt.answer[field], right[field], mistaken.get(field, right[field])
        is_right, is_mistaken = self.agreement(field, got, wanted), self.agreement(field, got, spoilt)
        # A mistake may touch only some rows of a table, but where it would show it must show somewhere.
        return all(is_mistaken) or (not all(is_right) and all(map(max, is_right, is_mistaken)))

    def difference(self, field: str, attempt: Attempt) -> str:
        return next(
            _differences(self.fields[field], code(field), attempt.answer[field], attempt.expected[field]), ""
        )


def _differences(kind: Quantity, what: str, got: Any, wanted: Any) -> Iterator[str]:
    if isinstance(got, dict):
        for name in got:
            yield from _differences(kind, f"{what} for {code(name)}", got[name], wanted[name])
    elif np.shape(got) != np.shape(wanted):
        yield f"your {what} has {len(got)} values, and should have {len(wanted)}."
    elif isinstance(got, np.ndarray):
        with np.errstate(all="ignore"):
            wrong = np.flatnonzero(~kind.same(got, wanted))
        for row in wrong[:1]:
            yield (
                f"your {what} is wrong for {len(wrong)} of the {len(got)} rows. In the {ordinal(row + 1)} row it is "
                f"{kind.show(got[row])}, and should be {kind.show(wanted[row])}."
            )
    elif not kind.same(got, wanted):
        leeway = f", give or take {kind.show(wanted.margin)}" if isinstance(wanted, Band) else ""
        yield f"your {what} is {kind.show(got)}, and should be {kind.show(wanted)}{leeway}."
