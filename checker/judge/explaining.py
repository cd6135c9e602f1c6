"""Which mistake, or which two, would give these wrong values."""

import contextlib
import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from checker.authoring.cases import Attempt
from checker.authoring.exercise import Form, Mistake
from checker.judge.key import Key


@dataclass
class WrongValues:
    key: Key
    attempts: list[Attempt]  # The smallest first, since most guesses fail on the first that they meet.

    def explanation(self, further: Sequence[Mistake] = ()) -> list[Mistake]:
        """`further` mistakes are a language's own. They are slow to run, and so are tried only alone."""
        foreseen = [mistake for mistake in self.key.exercise.mistakes if not mistake.shown_by]
        alone = next(filter(self.explained_by, foreseen), None)
        if not alone or alone.fits:  # The very values are better evidence than a pattern.
            alone = next(filter(self.explained_by, further), alone)
        if alone:
            return [alone]
        pairs = [pair for pair in itertools.combinations(foreseen, 2) if self._explained_by_both(*pair)]
        least = min(map(self._reach, pairs), default=0)
        best = [{mistake.misconception for mistake in pair} for pair in pairs if self._reach(pair) == least]
        # Where several pairs would do equally well, only what they all share is certain.
        return [
            mistake
            for mistake in next((pair for pair in pairs if self._reach(pair) == least), ())
            if all(mistake.misconception in named for named in best)
        ]

    def explained_by(self, mistake: Mistake) -> bool:
        # The verdict is settled. A guess that cannot be run costs the student only its name.
        with contextlib.suppress(Exception):
            if mistake.fits and not mistake.shown_by:
                return all(map(mistake.fits, self.attempts))
            return any(
                self.key.explains(form, right, self.attempts)
                for right, spoiled in self._spoiled.items()
                if spoiled >= mistake.needs
                for form in filter(right.in_step_with, mistake.forms)
            )
        return False

    @cached_property
    def _spoiled(self) -> dict[Form, set[str]]:
        """The fields that are wrong somewhere, by each accepted convention."""
        return {right: self.key.spoiled(right, self.attempts) for right in self.key.exercise.right_forms}

    def _explained_by_both(self, first: Mistake, second: Mistake) -> bool:
        for right, spoiled in self._spoiled.items():
            if not spoiled >= first.needs | second.needs:
                continue
            forms = {each: list(filter(right.in_step_with, each.forms)) for each in (first, second)}
            if first.fits or second.fits:
                found = any(
                    self._fits_on_top(pattern, base, right)
                    for pattern, other in [(first, second), (second, first)]
                    for base in forms[other]
                )
            else:
                found = any(self._agrees_with(*two, right) for two in itertools.product(*forms.values()))
            if found:
                return True
        return False

    def _fits_on_top(self, pattern: Mistake, base: Form, right: Form) -> bool:
        """Take one mistake's answer for the right one. Is what remains the other's pattern?"""

        def fits(attempt: Attempt) -> bool:
            wrong = self.key.answer(base, attempt)
            expected = self.key.answer(right, attempt) | {
                name: wrong[name] for name in self._spoiled[right] & wrong.keys()
            }
            with self.key.right_answer_as(base):
                return bool(pattern.fits and pattern.fits(dataclasses.replace(attempt, expected=expected)))

        with contextlib.suppress(Exception):
            return bool(pattern.fits) and all(map(fits, self.attempts))
        return False

    def _agrees_with(self, one: Form, other: Form, right: Form) -> bool:
        """Is each wrong field, in all cases, that of one mistake or of one made on top of the other?"""

        def gives(name: str, form: Form, base: Form | None) -> bool:
            with contextlib.suppress(Exception):
                return all(
                    self.key.spoils(
                        name, each, self.key.answer(right, each), self.key.answer(form, each, base)
                    )
                    for each in self.attempts
                    if name in each.answer
                )
            return False

        ways = [(one, None), (other, None), (one, other), (other, one)]
        return all(any(gives(name, *way) for way in ways) for name in sorted(self._spoiled[right]))

    def _reach(self, pair: tuple[Mistake, Mistake]) -> int:
        """How many fields the two can spoil. The narrower explanation is the likelier."""
        fields = 0
        for form in (mistake.forms[0] for mistake in pair):
            right = self.key.right_form_for(form)
            answers = [(self.key.answer(form, each), self.key.answer(right, each)) for each in self.attempts]
            fields += sum(
                any(
                    name in wrong and not self.key.same(name, wrong[name], good[name])
                    for wrong, good in answers
                )
                for name in self.key.judged
            )
        return fields
