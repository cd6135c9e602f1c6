"""What a right answer passes through. The reference is watched here, in the checker, and never in a worker."""

import functools
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from checker import protocol
from checker.authoring.cases import Answer, Array, Case
from checker.authoring.exercise import Exercise
from checker.languages.python.syntax import SYNTAX
from checker.tutor.code import Code
from checker.tutor.fits import Data, Fit, fits_in
from checker.tutor.trace import Event, Trace
from checker.worker.python.watching import Watch


@dataclass(frozen=True)
class RightAnswer:
    answer: Answer
    trace: Trace
    fits: list[Fit]


@functools.lru_cache(maxsize=32)  # A class makes the same mistakes on the same cases.
def watch_solution(solution: str, exercise: Exercise, case: Case) -> RightAnswer | None:
    """`solution` is the reference as a file that runs by itself."""
    code = Code.of(exercise.function, {"solution": solution}, SYNTAX)
    if code is None:
        return None
    watch = Watch()
    scope = {"_watch": watch}
    with warnings.catch_warnings(action="ignore"):
        exec(solution, scope)
        exec(code.watched_text, scope)
        value = scope[exercise.function](*case.copies(exercise.parameters))  # type: ignore[operator]
    if watch.is_full:
        return None
    trace = Trace(code, watch.record())
    answer = exercise.returns.read(protocol.decode(protocol.encode(value)), case)
    return RightAnswer(answer, trace, fits_in(trace, Data(case)))


def numbers_on_the_way(events: Iterable[Event], fits: Iterable[Fit]) -> list[Array]:
    """The numbers of these events, and of what other routes to the same result would work out."""
    values = {event.value for event in events}
    vectors = [value.numbers for value in values if value.sort in ("numbers", "column")]
    groupings = [value.numbers for value in values if value.sort == "counts"]
    parts = [value.numbers for value in values if value.kind not in ("fit", "record")]
    for fit in fits:
        parts += [fit.design.ravel(), *_statistics(fit)]
        if not fit.predicted - (fit.rows or set()):
            vectors += [fit.residuals, fit.response - fit.response.mean()]
            parts.append(fit.response - fit.residuals)
    with np.errstate(all="ignore"):
        parts += [
            *(part**2 for part in parts),
            *(np.sqrt(vector) for vector in vectors if (vector >= 0).all()),
        ]
        for vector in vectors:
            alike = [labels for labels in groupings if len(labels) == len(vector)]
            parts += [vector, vector**2, *_summaries(vector**2, alike)]
            if (vector >= 0).all() or (vector <= 0).all():  # Losses are summed, and errors never.
                parts += _summaries(abs(vector), alike)
    return parts


def _summaries(vector: Array, groupings: list[Array]) -> Iterator[Array]:
    """Sums, means and their roots: of the whole, of each fold, and running over the folds."""
    yield np.array([vector.sum(), vector.mean(), np.sqrt(vector.mean())])
    for labels in groupings:
        _, first, group = np.unique(labels, return_index=True, return_inverse=True)
        sums = np.bincount(group, vector)
        means = sums / np.bincount(group)
        for scores in (sums, means, np.sqrt(means)):
            yield from (scores, scores.cumsum(), scores[first.argsort()].cumsum())
            yield np.array([scores.mean(), np.sqrt(scores.mean())])
        yield np.concatenate(
            [vector[np.argsort(order, kind="stable")].cumsum() for order in (group, first[group])]
        )


def _statistics(fit: Fit) -> Iterator[Array]:
    """What the summary of a least-squares fit shows."""
    n, p = fit.design.shape
    squares, total = fit.residuals @ fit.residuals, n * fit.response.var()
    yield fit.coefficients
    if n > p and squares > 0 and total > 0:
        yield np.sqrt(np.abs(np.diag(np.linalg.pinv(fit.design.T @ fit.design))) * squares / (n - p))
        likelihood = -n / 2 * (np.log(2 * np.pi * squares / n) + 1)
        aics = [2 * (count - likelihood) for count in (0, p, p + 1)]
        yield np.array(
            [squares / total, 1 - squares / total, np.sqrt(abs(1 - squares / total)), likelihood, *aics]
        )
