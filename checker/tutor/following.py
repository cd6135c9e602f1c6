"""Follow the values: which went into the wrong part of a result, and which of those are off a right answer's path."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from checker.authoring.cases import Answer, Array, Attempt
from checker.languages.syntax import Node
from checker.tutor.code import statement_of
from checker.tutor.fits import Data, Fit, fits_in
from checker.tutor.right_answer import RightAnswer, sizes_on_the_way
from checker.tutor.trace import Event, Trace, made_from
from checker.tutor.values import Numbers, Value

Cell = tuple[str, Any]  # A field of the result, and a name in it if it has names.


class Following:
    def __init__(
        self, trace: Trace, data: Data, attempt: Attempt | None, right: RightAnswer | None, is_comparable: bool
    ) -> None:
        """There is no `attempt` if the code stopped. Answers that choose their own folds are not comparable."""
        self.trace, self.data, self.attempt = trace, data, attempt
        self.right = right if is_comparable else None
        self.holds_out = bool(right and not any(fit.predicted & (fit.rows or set()) for fit in right.fits))
        self.fits = {fit.event: fit for fit in fits_in(trace, data)}
        self.given = Numbers(abs(data.cells))
        self.telling_numbers: dict[Value, Array] = {}
        own, expected = (dict(cells(attempt.answer)), dict(cells(attempt.expected))) if attempt else ({}, {})
        self.own = {cell: value for cell, value in own.items() if cell in expected}
        self.expected = expected
        self.wrong_cells = [
            cell for cell in self.own if attempt and not attempt.same(cell[0], own[cell], expected[cell])
        ]

    def telling(self, value: Value) -> Array:
        """The sizes of those of its numbers that were worked out, and that nothing would hit by chance."""
        if value not in self.telling_numbers:
            self.telling_numbers[value] = self.worked_out(np.zeros(0) if value.kind == "fit" else value.numbers)
        return self.telling_numbers[value]

    def worked_out(self, numbers: Any) -> Array:
        sizes = abs(np.ravel(numbers)) if np.asarray(numbers).dtype.kind == "f" else np.zeros(0)
        sizes = sizes[np.isfinite(sizes) & (sizes > 1e-9) & (sizes < 1e100)]
        return np.asarray(sizes[(abs(sizes - sizes.round(3)) > 1e-9) & ~self.given.has(sizes)])

    def is_a_right_cell(self, number: float) -> bool:
        right = [self.worked_out(value) for cell, value in self.own.items() if cell not in self.wrong_cells]
        return bool(Numbers(*right).has(self.worked_out(number)).any())

    def carriers(self, trace: Trace, value: Any) -> list[Event]:
        """The events on the way to the result that hold some of this value."""
        wanted = Numbers(self.worked_out(value))
        held = {seen for seen in trace.having if wanted.has(self.telling(seen)).any()}
        return sorted((event for event in made_from(trace.results) if event.value in held), key=_time)

    def behind(self, trace: Trace, value: Any) -> set[Event]:
        """All that went into one part of the result."""
        carriers = self.carriers(trace, value)
        if not carriers or (np.ndim(value) and len(self.worked_out(value)) < np.size(value)):
            return made_from(trace.results)
        is_alone = [event for event in carriers if np.ndim(value) or event.value.size == 1]
        is_alone = [event for event in is_alone if event.value.kind == "number" or np.ndim(value)]
        return made_from([carriers[0], *is_alone]) | set(carriers)

    @cached_property
    def suspects(self) -> list[Event]:
        """The events that went into what is wrong, in order."""
        if not self.attempt:
            return self.trace.events
        parts = [self.behind(self.trace, self.own[cell]) for cell in self.wrong_cells]
        return sorted(set().union(*parts) or made_from(self.trace.results), key=_time)

    @cached_property
    def needed(self) -> set[Event]:
        """The events of the right answer that go into those same parts."""
        if not self.right:
            return set()
        right = dict(cells(self.right.answer))
        parts = [self.behind(self.right.trace, right[cell]) for cell in self.wrong_cells]
        return set().union(*parts) or set(self.right.trace.events)

    @cached_property
    def needed_fits(self) -> list[Fit]:
        return [fit for fit in self.right.fits if fit.event in self.needed] if self.right else []

    @cached_property
    def on_the_way(self) -> Numbers:
        expected = [self.worked_out(self.expected[cell]) for cell in self.wrong_cells]
        return Numbers(sizes_on_the_way(self.needed, self.needed_fits).sorted, *expected)

    @cached_property
    def verdicts(self) -> dict[Event, bool]:
        """Whether a right answer has each fit and each value. Of most events nothing can be said."""
        values = {event.value for event in self.trace.events if self.telling(event.value).size}
        of_value = {value: bool(self.on_the_way.has(self.telling(value)).all()) for value in values}
        found = {event: of_value[event.value] for event in self.trace.events if event.value in of_value}
        if not self.right:
            return {event: True for event, is_right in found.items() if is_right}
        known = {fit.fingerprint for fit in self.needed_fits}
        return found | {event: fit.fingerprint in known for event, fit in self.fits.items()}

    @cached_property
    def in_right_cells(self) -> set[Event]:
        right = [self.own[cell] for cell in self.own if cell not in self.wrong_cells]
        return made_from(event for value in right for event in self.carriers(self.trace, value)[:1])

    @cached_property
    def cleared(self) -> set[Event]:
        """Whatever led to something right is taken to be right, however unusual it is."""
        return made_from((event for event, right in self.verdicts.items() if right), False) | self.in_right_cells

    @cached_property
    def strays(self) -> list[Event]:
        """The suspects that a right answer does not have, and that lead to nothing right."""
        return [event for event in self.suspects if self.verdicts.get(event) is False and event not in self.cleared]

    @cached_property
    def lost(self) -> list[Event]:
        """Right values that never reach the result."""
        used = {event.value for event in made_from(self.trace.results)}
        return [event for event, right in self.verdicts.items() if right and event.value not in used]

    @cached_property
    def suspicion(self) -> dict[Node, float]:
        """For each statement, roughly how likely it is to be at fault, on a scale that ends at 1."""
        first = made_from(self.strays[:1])
        in_doubt = 0.25 if self.strays else 0.7
        scores: dict[Node, float] = defaultdict(lambda: 0.03)
        for event in self.suspects:
            score = 1 if event in first else in_doubt
            if event in self.cleared:
                # Where nothing strays, right values were put together wrongly, and most likely late.
                score = 0.04 if self.strays else 0.1 + 0.5 * (event in self.last_steps)
            for node in (event.node, statement_of(event.node)):
                scores[node] = max(scores[node], score)
        for event in self.lost:
            scores[statement_of(event.node)] = max(scores[statement_of(event.node)], 0.5)
        if not self.attempt:  # The nearer to where it stopped, the likelier.
            last = statement_of(self.trace.events[-1].node) if self.trace.events else None
            near = made_from(event for event in self.trace.events[-8:] if statement_of(event.node) is last)
            for node in {part for event in near for part in (event.node, statement_of(event.node))}:
                scores[node] = max(scores[node], 1 if statement_of(node) is last else 0.6)
        return scores

    @cached_property
    def last_steps(self) -> set[Event]:
        carriers = [event for cell in self.wrong_cells for event in self.carriers(self.trace, self.own[cell])]
        return {part for event in carriers for part in (event, *event.inputs)}


def cells(answer: Answer) -> Iterator[tuple[Cell, Any]]:
    for field, value in answer.items():
        parts = value.items() if isinstance(value, dict) else [(None, value)]
        yield from (((field, name), part) for name, part in parts)


def _time(event: Event) -> int:
    return event.time
