"""Which exercises are graded, and what each part of them is worth."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from checker.errors import InputError
from checker.packs.pack import Pack, Task
from checker.storage import read_toml

DEFAULT_POINTS = {"function": 6.0, "choice": 2.0, "explanation": 2.0}


@dataclass(frozen=True)
class AssignedExercise:
    """An exercise as it was set, with the points for each of its parts."""

    number: int
    title: str
    function: float
    choice: float
    explanation: float

    @property
    def out_of(self) -> float:
        return round(self.function + self.choice + self.explanation, 2)


def assign(
    pack: Pack, asked: str | None, usual: list[int], file: Path | None, *, explanations: bool
) -> list[AssignedExercise]:
    """The exercises that were `asked` for, or else those in the points file, or else the `usual` ones."""
    settings = read_toml(file, "function = 8") if file else {}
    listed, exceptions = settings.pop("exercises", ""), settings.pop("exercise", {})
    if not isinstance(exceptions, dict) or not all(
        number.isdecimal() and isinstance(points, dict) for number, points in exceptions.items()
    ):
        raise InputError(f"{file}: the points of one exercise go under a heading such as [exercise.3].")
    everywhere = DEFAULT_POINTS | _checked(settings, f"{file}")
    own = {
        pack.task(int(number)).number: _checked(points, f"{file}, [exercise.{number}]")
        for number, points in exceptions.items()
    }
    numbers = asked or listed or usual
    tasks = pack.select(",".join(map(str, numbers)) if isinstance(numbers, list) else str(numbers))
    dropped = {} if explanations else {"explanation": 0.0}
    exercises = [_assigned(task, everywhere | own.get(task.number, {}) | dropped) for task in tasks]
    if not any(exercise.out_of for exercise in exercises):
        raise InputError("These exercises are worth 0 points in all. Give some part of them points.")
    return exercises


def _assigned(task: Task, points: dict[str, float]) -> AssignedExercise:
    choice, explanation = points["choice"] * task.has_choice, points["explanation"] * task.has_explanation
    return AssignedExercise(task.number, task.title, points["function"], choice, explanation)


def _checked(points: dict[str, Any], place: str) -> dict[str, float]:
    for part, value in points.items():
        if part not in DEFAULT_POINTS:
            raise InputError(
                f"{place}: {part!r} means nothing here. Points go to {', '.join(DEFAULT_POINTS)}, "
                "and `exercises` belongs at the top."
            )
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise InputError(f"{place}: {part} should be a number of points, 0 or more, without quotes.")
    return {part: float(value) for part, value in points.items()}
