"""Draw one student's dataset, again if need be, until every exercise that uses it is sound."""

import contextlib
import math
from collections import Counter
from collections.abc import Iterator

from checker.authoring.cases import Frame, Redraw
from checker.checking.drawing import CaseSet
from checker.errors import InputError
from checker.lms.student import id_key
from checker.storage import checksum
from checker.variants.manifest import Draw
from checker.variants.secret import Secret
from checker.workspace.folder import as_csv, parse_dataset
from simulations.datasets import DATASETS
from simulations.errors import StatisticsError

MAX_DRAWS = 200
DECIMALS = 4


def draw_dataset(
    secret: Secret, student_id: str, name: str, ranges: dict[str, list[float]], case_sets: list[CaseSet]
) -> tuple[Draw, bytes, list[CaseSet]]:
    """The first sound draw, its CSV file, and the case sets on that data."""
    refusals: list[str] = []
    for attempt in range(MAX_DRAWS):
        purpose = (id_key(student_id), name, attempt)
        seed = secret.seed("data", *purpose)
        parameters = {key: about.default for key, about in DATASETS[name].parameters.items()}
        for key, (low, high) in ranges.items():
            share = secret.share("parameter", *purpose, key)
            parameters[key] = within(low, high, share, whole=isinstance(parameters[key], int))
        content = as_saved(name, seed, parameters)
        try:
            verified = verify(case_sets, name, parse_dataset(content))
        except Redraw as redraw:
            refusals.append(str(redraw))
        else:
            return Draw(seed, parameters, refusals, checksum(content)), content, verified
    reason, count = Counter(refusals).most_common(1)[0]
    raise InputError(
        f"None of {MAX_DRAWS} draws of {name} for {student_id} is sound. In {count} of them this did not hold "
        f"for {reason}. Change the ranges of {name} with --ranges, and run the command again."
    )


def within(low: float, high: float, share: float, *, whole: bool) -> float:
    """The value this share of the way up, rounded so that a range has from 100 to 1,000 steps."""
    if whole:
        return int(low + share * (high - low + 1))
    if low == high:
        return low
    decimals = 2 - math.floor(math.log10(high - low))
    return min(max(round(low + share * (high - low), decimals), low), high)


def as_saved(name: str, seed: int, parameters: dict[str, float]) -> bytes:
    try:
        data = DATASETS[name](seed, **parameters)
    except StatisticsError as error:
        raise InputError(f"The ranges of {name} do not go together: {error}") from error
    return as_csv(data.round(DECIMALS)).encode()


def verify(case_sets: list[CaseSet], name: str, data: Frame) -> list[CaseSet]:
    """The case sets on this data. Redraw names the exercise and its claim that does not hold."""
    own = []
    # Most refusals come from a lesson, so all the lessons go before the slower trials of the mistakes.
    for case_set in case_sets:
        with _naming(case_set, name):
            own.append(case_set.with_data({name: data}))
            if lesson := case_set.exercise.describe_lesson:
                lesson(own[-1].model_attempt)
    for case_set, standard in zip(own, case_sets, strict=True):
        with _naming(case_set, name):
            case_set.verify_beside(standard)
    return own


@contextlib.contextmanager
def _naming(case_set: CaseSet, dataset: str) -> Iterator[None]:
    try:
        yield
    except Redraw as redraw:
        raise Redraw(f"exercise {case_set.task.number}: {redraw}") from redraw
    except Exception as error:
        raise InputError(f"On a draw of {dataset}, {case_set.task.blame(error)}") from error
