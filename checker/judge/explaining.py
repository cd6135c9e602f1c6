"""Which mistake, or which two, would give these wrong values."""

import contextlib
import dataclasses
import enum
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from checker.authoring.cases import Attempt
from checker.authoring.exercise import Form, Mistake
from checker.judge.key import Key


class Match(enum.IntEnum):
    NONE = 0
    IN_PARTS = 1  # The answer escapes one of the mistakes in some field where it could show.
    WHOLE = 2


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
        matches = {pair: self._match(*pair) for pair in itertools.combinations(foreseen, 2)}
        best = [pair for pair, match in matches.items() if match and match == max(matches.values())]
        # Where several pairs would do equally well, only what they all share is certain.
        named = [{mistake.misconception for mistake in pair} for pair in best]
        return [each for pair in best[:1] for each in pair if all(each.misconception in ids for ids in named)]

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

    def _match(self, first: Mistake, second: Mistake) -> Match:
        found = [Match.NONE]
        for right, spoiled in self._spoiled.items():
            if spoiled >= first.needs | second.needs:
                forms = {each: list(filter(right.in_step_with, each.forms)) for each in (first, second)}
                if not first.fits and not second.fits:
                    found += [
                        self._agreement(one, other, right) for one in forms[first] for other in forms[second]
                    ]
                for pattern, other in [(first, second), (second, first)]:
                    if any(self._fits_on_top(pattern, base, right) for base in forms[other]):
                        return Match.WHOLE
        return max(found)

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

    def _agreement(self, one: Form, other: Form, right: Form) -> Match:
        """Is each wrong field, in all cases, that of one mistake or of one made on top of the other?"""
        key = self.key

        def gives(name: str, form: Form, base: Form | None) -> bool:
            with contextlib.suppress(Exception):
                return all(
                    key.spoils(name, each, key.answer(right, each), key.answer(form, each, base))
                    for each in self.attempts
                    if name in each.answer
                )
            return False

        def gives_everything(form: Form, base: Form) -> bool:
            with contextlib.suppress(Exception):
                for each in self.attempts:
                    both = key.answer(right, each) | key.answer(base, each) | key.answer(form, each, base)
                    if not all(each.agrees(name, both[name]) for name in each.answer.keys() & key.judged):
                        return False
                return True
            return False

        ways = [(one, None), (other, None), (one, other), (other, one)]
        if not all(any(gives(name, *way) for way in ways) for name in sorted(self._spoiled[right])):
            return Match.NONE
        return Match.WHOLE if gives_everything(one, other) or gives_everything(other, one) else Match.IN_PARTS
