"""What each part of an exercise is worth, and the points file that says so."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from checker.errors import InputError
from checker.grading.deadline import LatePolicy, read_time
from checker.packs.pack import Pack
from checker.storage import read_toml

DEFAULT_POINTS = {"function": 6.0, "choice": 2.0, "explanation": 2.0}
MOST_POINTS = 10**6


class AssignedExercise(Struct, frozen=True):
    """An exercise as it was set, with the points for each of its parts."""

    number: int
    title: str
    function: float
    choice: float
    explanation: float

    @property
    def out_of(self) -> float:
        return round(self.function + self.choice + self.explanation, 2)

    @property
    def column(self) -> str:
        return f"exercise_{self.number:02}"


class PointsFile(Struct, frozen=True):
    exercises: str = ""
    everywhere: dict[str, float] = {}
    exceptions: dict[int, dict[str, float]] = {}
    late: LatePolicy = LatePolicy()

    def stated(self, number: int) -> dict[str, float]:
        return self.everywhere | self.exceptions.get(number, {})


def shown(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def read_points(file: Path, pack: Pack) -> PointsFile:
    settings = read_toml(file, "function = 8")
    listed, exceptions = settings.pop("exercises", ""), settings.pop("exercise", {})
    late = _late_policy(settings.pop("late", {}), f"{file}, [late]")
    if not isinstance(exceptions, dict) or not all(
        number.isdecimal() and isinstance(points, dict) for number, points in exceptions.items()
    ):
        raise InputError(f"{file}: the points of one exercise go under a heading such as [exercise.3].")
    own = {
        pack.task(int(number)).number: _checked(points, f"{file}, [exercise.{number}]")
        for number, points in exceptions.items()
    }
    numbers = ",".join(map(str, listed)) if isinstance(listed, list) else str(listed)
    return PointsFile(numbers, _checked(settings, f"{file}"), own, late)


def _late_policy(table: Any, place: str) -> LatePolicy:
    if isinstance(table, dict) and isinstance(extensions := table.get("extensions"), dict):
        table["extensions"] = {name: read_time(due, f"{place}, {name}") for name, due in extensions.items()}
    try:
        return msgspec.convert(table, LatePolicy)
    except msgspec.ValidationError as error:
        raise InputError(
            f"{place}: {str(error).replace('$.', '')}. It takes percent_per_day (0 to 100), grace_minutes, "
            'attempt ("last", "last on time" or "best") and a table [late.extensions].'
        ) from error


def _checked(points: dict[str, Any], place: str) -> dict[str, float]:
    for part, value in points.items():
        if part not in DEFAULT_POINTS:
            raise InputError(
                f"{place}: {part!r} means nothing here. Points go to {', '.join(DEFAULT_POINTS)}, "
                "`exercises` belongs at the top, and the rules for late work under [late]."
            )
        if type(value) not in (int, float) or not value >= 0:
            raise InputError(f"{place}: {part} should be a number of points, 0 or more, without quotes.")
        if value > MOST_POINTS:
            raise InputError(f"{place}: {part} may be worth at most {MOST_POINTS:,} points.")
    return {part: float(value) for part, value in points.items()}
