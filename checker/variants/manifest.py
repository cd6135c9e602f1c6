"""What the instructor's folder records: the manifest of the class, and each student's draws."""

from dataclasses import asdict, dataclass
from pathlib import Path

from checker.storage import load_versioned, save_versioned

MANIFEST_FILE, DRAWS_FILE = "manifest.json", "draws.json"

Ranges = dict[str, dict[str, list[float]]]  # Dataset, then parameter, then [low, high].


@dataclass(frozen=True)
class Manifest:
    pack: str
    exercises: list[int]
    notebook: bool
    ranges: Ranges
    secret_fingerprint: str


@dataclass(frozen=True)
class Draw:
    """How one student's dataset was made. `redraws` says why each earlier draw was refused."""

    seed: int
    parameters: dict[str, float]
    redraws: list[str]
    sha256: str


def save_manifest(folder: Path, manifest: Manifest) -> None:
    save_versioned(folder / MANIFEST_FILE, asdict(manifest))


def load_manifest(folder: Path) -> Manifest:
    return load_versioned(folder / MANIFEST_FILE, Manifest)


def save_draws(folder: Path, draws: dict[str, Draw]) -> None:
    save_versioned(folder / DRAWS_FILE, {"datasets": {name: asdict(draw) for name, draw in draws.items()}})


def load_draws(folder: Path) -> dict[str, Draw]:
    if not (folder / DRAWS_FILE).exists():
        return {}
    return load_versioned(
        folder / DRAWS_FILE, lambda datasets: {name: Draw(**draw) for name, draw in datasets.items()}
    )
