"""Follow the values: which went into the wrong part of a result, and which of those are off a right answer's path."""

import copy
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from checker.authoring.cases import Answer, Array, Attempt
from checker.tutor.code import loops_around
from checker.tutor.fits import Data, Fit, fits_in
from checker.tutor.right_answer import RightAnswer, numbers_on_the_way
from checker.tutor.trace import Event, Trace, in_order, made_from
from checker.tutor.values import Numbers, Value

SIZES = ("len", "length", "nrow", "ncol", "shape", "size", "index", "columns", "names")
PICKS = ("text", "texts", "count", "counts", "flag")
Cell = tuple[str, Any]  # A field of the result, and a name in it if it has names.


class Following:
    def __init__(
        self,
        trace: Trace,
        data: Data,
        attempt: Attempt | None,
        right: RightAnswer | None,
        free: Sequence[str],
        breaks_a_rule: bool,
    ) -> None:
        """There is no `attempt` if the code stopped. The `free` fields are the student's to choose."""
        self.trace, self.data, self.attempt = trace, data, attempt
        self.own_choices = (
            {field: attempt.answer[field] for field in free} if attempt and breaks_a_rule else {}
        )
        self.right = None if free else right  # With other folds, it has other values.
        self.right_sizes = {field: len(right.answer[field]) for field in free} if right else {}
        self.holds_out = bool(right and not any(fit.predicted & (fit.rows or set()) for fit in right.fits))
        self.fits = {fit.event: fit for fit in fits_in(trace, data)}
        self.given = Numbers(data.cells, -data.cells)
        self.telling_numbers: dict[Value, Array] = {}
        self.slices: dict[tuple[Trace, bytes], set[Event]] = {}
        own, expected = (dict(cells(attempt.answer)), dict(cells(attempt.expected))) if attempt else ({}, {})
        self.own = {cell: value for cell, value in own.items() if cell in expected and cell[0] not in free}
        self.expected = expected
        wrong = [
            cell for cell in self.own if attempt and not attempt.same(cell[0], own[cell], expected[cell])
        ]
        self.right_cells = [cell for cell in self.own if cell not in wrong]
        self.wrong_cells = self.most_basic(wrong)

    def most_basic(self, wrong: list[Cell]) -> list[Cell]:
        """Of several wrong fields, the one that takes least to work out is followed."""
        basic = min(wrong, key=lambda cell: len(self.needed_for(cell)), default=None)
        return [cell for cell in wrong if basic and cell[0] == basic[0]]

    def of_fields(self, fields: set[str]) -> "Following":
        """The same run, followed into one of these fields."""
        narrowed = copy.copy(self)
        for name, attribute in vars(Following).items():
            if isinstance(attribute, cached_property):
                vars(narrowed).pop(name, None)
        wrong = [cell for cell in self.own if cell not in self.right_cells and cell[0] in fields]
        narrowed.wrong_cells = self.most_basic(wrong)
        return narrowed

    def line(self, event: Event) -> int:
        return self.trace.code.place(event.node).line

    def telling(self, value: Value) -> Array:
        """Those of its numbers that were worked out, and that nothing would hit by chance."""
        if value not in self.telling_numbers:
            self.telling_numbers[value] = self.worked_out(
                np.zeros(0) if value.kind == "fit" else value.numbers
            )
        return self.telling_numbers[value]

    def worked_out(self, numbers: Any) -> Array:
        numbers = np.ravel(numbers) if np.asarray(numbers).dtype.kind == "f" else np.zeros(0)
        numbers = numbers[(abs(numbers) > 1e-9) & (abs(numbers) < 1e100)]
        return np.asarray(numbers[(abs(numbers - numbers.round(1)) > 1e-9) & ~self.given.has(numbers)])

    def right_cell_with(self, value: Any) -> Cell | None:
        numbers = Numbers(self.worked_out(value))
        own = ((cell, self.worked_out(self.own[cell])) for cell in self.right_cells)
        return next((cell for cell, right in own if right.size and numbers.has(right).all()), None)

    def carriers(self, trace: Trace, value: Any) -> list[Event]:
        """The events on the way to the result that hold some of this value."""
        wanted = self.as_computed(value)
        return in_order(
            event for event in self.behind(trace, value) if wanted.has(self.telling(event.value)).any()
        )

    def as_computed(self, value: Any) -> Numbers:
        """A result may have been rounded."""
        numbers = self.worked_out(value)
        digits = next(
            (digits for digits in (4, 5, 6) if np.allclose(numbers, numbers.round(digits), 0, 1e-12)), 10
        )
        return Numbers(numbers, slack=0.51 / 10**digits)

    def behind(self, trace: Trace, value: Any) -> set[Event]:
        """All that went into one part of the result, without what was only kept in the same table or list."""
        if len(self.worked_out(value)) < np.size(value):
            return made_from(trace.results)
        key = trace, np.asarray(value).tobytes()
        if key not in self.slices:
            wanted = self.as_computed(value)
            parts = {event: self.telling(event.value) for event in trace.results}
            self.slices[key] = self.sources(
                trace, {event: own[wanted.has(own)] for event, own in parts.items()}
            )
        return self.slices[key]

    def sources(self, trace: Trace, wanted: dict[Event, Array], controls: bool = True) -> set[Event]:
        for event in reversed(trace.events):
            if event not in wanted:
                continue
            numbers, held = wanted[event], {part: self.telling(part.value) for part in event.inputs}
            is_passed_on = bool(numbers.size) and Numbers(*held.values()).has(numbers).all()
            for part, own in held.items():
                own = own[Numbers(numbers).has(own)] if is_passed_on else own
                is_kept_beside = is_passed_on and event.value.is_record and part.value.sort == "flag"
                if (own.size or not held[part].size) and not is_kept_beside:
                    wanted[part] = np.union1d(wanted.get(part, own), own)
            wanted |= {control: self.telling(control.value) for control in event.controls if controls}
        return set(wanted)

    @cached_property
    def suspects(self) -> list[Event]:
        """The events that went into what is wrong, in order."""
        if not self.attempt:
            return self.trace.events
        parts = [self.behind(self.trace, self.own[cell]) for cell in self.wrong_cells]
        return in_order(set().union(*parts) or made_from(self.trace.results))

    def needed_for(self, cell: Cell) -> set[Event]:
        return self.behind(self.right.trace, dict(cells(self.right.answer))[cell]) if self.right else set()

    @cached_property
    def needed(self) -> set[Event]:
        """The events of the right answer that go into those same parts."""
        everything = self.right.trace.events if self.right else []
        return set().union(*map(self.needed_for, self.wrong_cells)) or set(everything)

    @cached_property
    def needed_fits(self) -> list[Fit]:
        return [fit for fit in self.right.fits if fit.event in self.needed] if self.right else []

    @cached_property
    def on_the_way(self) -> Numbers:
        expected = [self.worked_out(self.expected[cell]) for cell in self.wrong_cells]
        return Numbers(*numbers_on_the_way(self.needed, self.needed_fits), *expected)

    def is_right(self, numbers: Array) -> bool:
        """An error may be taken either way round, but then in every row."""
        return bool(
            numbers.size and (self.on_the_way.has(numbers).all() or self.on_the_way.has(-numbers).all())
        )

    def has_right_column(self, event: Event) -> bool:
        """A square table, such as one of correlations, may hold more than is needed."""
        matrix = (
            event.value.matrix if event.value.sort == "table" and len(set(event.value.shape)) == 1 else None
        )
        return matrix is not None and any(self.is_right(self.worked_out(column)) for column in matrix.T)

    @cached_property
    def verdicts(self) -> dict[Event, bool]:
        """Whether a right answer has each fit, and the numbers that each step brings in. Most steps bring none."""
        found: dict[Event, bool] = {}
        for event in self.trace.events:
            numbers = self.telling(event.value)
            if numbers.size and event.node.kind != "name" and event.node.name != "round":
                if event.inputs:
                    numbers = numbers[
                        ~Numbers(*(self.telling(part.value) for part in event.inputs)).has(numbers)
                    ]
                if self.is_right(numbers):
                    found[event] = True
                elif numbers.size and not self.has_right_column(event):
                    found[event] = False
        if not self.right or self.is_approximate:
            found = {event: True for event, is_right in found.items() if is_right}
        for event, fit in self.fits.items() if self.right else []:
            if fit.is_known:
                found[event] = any(fit.fingerprint == right.fingerprint for right in self.needed_fits)
            elif all(fit.rows != right.rows for right in self.needed_fits):
                found[event] = False
        spare = {event for fit in self.spare_fits for event in (fit.event, *fit.predictions)}
        return {event: is_right for event, is_right in found.items() if is_right or event not in spare}

    @cached_property
    def spare_fits(self) -> list[Fit]:
        """A line may fit every candidate model to some rows, where a right answer fits only the one it needs."""
        known = {fit.fingerprint for fit in self.needed_fits}
        right = {(fit.event.node, fit.rows) for fit in self.fits.values() if fit.fingerprint in known}
        others = (fit for fit in self.fits.values() if fit.fingerprint not in known)
        return [fit for fit in others if (fit.event.node, fit.rows) in right and self.has_choices]

    @cached_property
    def has_choices(self) -> bool:
        return not self.choices.isdisjoint(self.suspects)

    def first_unusual(self, event: Event) -> Event:
        """The first of what went into this that a right answer does not have, even if it led to something right."""
        return next(
            (part for part in in_order(made_from([event])) if self.verdicts.get(part) is False), event
        )

    @cached_property
    def is_approximate(self) -> bool:
        """A solver that stops early gives predictions that are right enough, and that match nothing exactly."""
        rights = [made.value.numbers for fit in self.needed_fits for made in fit.predictions]
        own = [made.value.matrix for fit in self.fits.values() for made in fit.predictions]
        pairs = ((matrix[:, -1], right) for matrix in own[:1] if matrix is not None for right in rights)
        return any(len(a) == len(b) and 1e-8 < abs(a - b).max() < 3e-3 for a, b in pairs)

    @cached_property
    def in_right_cells(self) -> set[Event]:
        wrong = Numbers(*(self.worked_out(self.own[cell]) for cell in self.wrong_cells))
        right = [
            self.own[cell]
            for cell in self.right_cells
            if not wrong.has(self.worked_out(self.own[cell])).any()
        ]
        made = (event for value in right for event in self.carriers(self.trace, value)[:1])
        return self.sources(self.trace, {event: self.telling(event.value) for event in made})

    @cached_property
    def choices(self) -> set[Event]:
        """Names and positions that were picked by comparing numbers. They can come out right by luck."""
        picks = (event for event in self.trace.events if event.value.sort in PICKS)
        return {
            event
            for event in picks
            if (not event.stores or event.controls) and event.node.name not in SIZES
            for part in (*event.inputs, *(inner for control in event.controls for inner in control.inputs))
            if self.telling(part.value).size
            and not (part.value.kind == "table" and len(self.data) < 3 * part.value.shape[0])
        }

    @cached_property
    def cleared(self) -> set[Event]:
        """Whatever led to something right is taken to be right, however unusual it is."""
        right = [event for event, is_right in self.verdicts.items() if is_right]
        wrong_fits = {event for event in self.fits if self.verdicts.get(event) is False}
        wrong_fits -= self.in_right_cells | made_from(self.choices)
        tainted = set(wrong_fits)
        for event in self.trace.events:
            if not tainted.isdisjoint(event.inputs):
                tainted.add(event)
        right = [event for event in right if event not in tainted]
        by_luck = made_from(made_from(wrong_fits) & self.choices) - made_from(right, False, self.choices)
        sound = self.sources(
            self.trace, {event: self.telling(event.value) for event in right}, controls=False
        )
        return (sound | self.in_right_cells) - by_luck

    @cached_property
    def strays(self) -> list[Event]:
        """The suspects that a right answer does not have, and that lead to nothing right."""
        return [
            event
            for event in self.suspects
            if self.verdicts.get(event) is False and event not in self.cleared
        ]

    @cached_property
    def missing_rows(self) -> set[frozenset[int] | None]:
        """The training sets that a loop never gets to, where every fit that it does make is right."""
        own = [fit for fit in self.fits.values() if loops_around(fit.event.node)]
        are_right = own and all(self.verdicts.get(fit.event) for fit in own)
        predicted = frozenset[int]().union(*(fit.predicted for fit in own))
        missing = {fit.rows for fit in self.needed_fits if fit.predicted and not fit.predicted & predicted}
        return missing if are_right and predicted and len(own) < len(self.needed_fits) else set()

    @cached_property
    def lost(self) -> list[Event]:
        """Right values that never reach the result."""
        used = Numbers(*map(self.telling, {event.value for event in made_from(self.trace.results)}))
        right = (event for event, is_right in self.verdicts.items() if is_right)
        return [event for event in right if not used.has(self.telling(event.value)).all()]


def cells(answer: Answer) -> Iterator[tuple[Cell, Any]]:
    for field, value in answer.items():
        parts = value.items() if isinstance(value, dict) else [(None, value)]
        yield from (((field, name), part) for name, part in parts)
