"""The answers that right and mistaken forms give, and how a student's answer compares with them."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.authoring.cases import Answer, Attempt, Case
from checker.authoring.exercise import Exercise, Form
from checker.authoring.quantities import Quantity
from checker.report import code


class Key:
    def __init__(self, exercise: Exercise, cases: list[Case], slack: float = 1) -> None:
        """`slack` widens every tolerance, to test that mistakes are told apart by a wide margin."""
        self.exercise = exercise
        self.slack = slack
        self.fields = {name: kind for case in cases for name, kind in exercise.returns.fields(case).items()}
        self.free = [name for name, kind in self.fields.items() if kind.free]
        self.judged = [name for name in self.fields if name not in self.free]
        self.in_every_case = set(self.fields).intersection(*map(exercise.returns.fields, cases))

    def check_name(self, field: str) -> str:
        """Columns whose names change from case to case share one check."""
        return f"`{field}` is right" if self.in_every_case >= set(self.fields) else "Every column is right"

    def run(self, form: Form, case: Case, chosen: Answer) -> Answer:
        """What a form returns for a case. It is passed those of the `chosen` fields that it asks for."""
        asks_for = form.function.__code__.co_varnames[: form.function.__code__.co_argcount]
        own = {name: chosen[name] for name in self.free if name in asks_for and name not in case.arguments}
        with warnings.catch_warnings(action="ignore"):
            value = form.function(*case.copies(self.exercise.parameters), **own, **form.options)
        return self.exercise.returns.read(value, case, partial=True)

    def answer(self, form: Form, attempt: Attempt) -> Answer:
        known = attempt.known if self.free else attempt.case.known
        if form not in known:
            known[form] = self.run(form, attempt.case, attempt.answer)
        return known[form]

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

    def explains(self, mistake: Form, right: Form, attempts: list[Attempt]) -> bool:
        """Is every field either right in all cases, or wrong in this mistake's way in all cases?"""
        spoiled = {name for attempt in attempts for name in self.wrong_fields(right, attempt)}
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
                f"your {what} is wrong for {len(wrong)} of the {len(got)} rows. At position {row} it is "
                f"{kind.show(got[row])}, and should be {kind.show(wanted[row])}."
            )
    elif not kind.same(got, wanted):
        yield f"your {what} is {kind.show(got)}, and should be {kind.show(wanted)}."
