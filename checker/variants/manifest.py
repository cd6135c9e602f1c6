"""What the instructor's folder records: the manifest of the class, and each student's draws."""

from pathlib import Path

from msgspec import Struct, field

from checker.languages import DEFAULT_LANGUAGE
from checker.storage import Stored, load_record, save_record
from checker.variants.questions import Asked

MANIFEST_FILE, DRAWS_FILE = "manifest.json", "draws.json"

Ranges = dict[str, dict[str, list[int | float]]]  # Dataset, then parameter, then [low, high].


class Manifest(Stored):
    VERSION = 2

    pack: str
    exercises: list[int]
    notebook: bool
    ranges: Ranges
    secret_fingerprint: str
    language: str = DEFAULT_LANGUAGE.name
    asked: dict[int, Asked] = field(default_factory=dict)  # By exercise. Its options never change.


class Draw(Struct):
    """How one student's dataset was made. `redraws` says why each earlier draw was refused."""

    seed: int
    parameters: dict[str, int | float]
    redraws: list[str]
    sha256: str


class Draws(Stored):
    datasets: dict[str, Draw]


def save_draws(folder: Path, draws: dict[str, Draw]) -> None:
    save_record(folder / DRAWS_FILE, Draws(draws))


def load_draws(folder: Path) -> dict[str, Draw]:
    return load_record(folder / DRAWS_FILE, Draws).datasets if (folder / DRAWS_FILE).exists() else {}
