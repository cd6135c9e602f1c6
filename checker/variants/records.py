"""What the instructor's folder records: the manifest of the class, and each student's draws."""

import hashlib
import io
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from checker.errors import InputError
from checker.files import write_atomically

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
FORMAT_VERSION = 1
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


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def parse(content: bytes) -> "pd.DataFrame":
    """A saved dataset, just as the student's workspace reads it."""
    import pandas as pd

    return pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=[""])


def save_manifest(folder: Path, manifest: Manifest) -> None:
    _save(folder / MANIFEST_FILE, asdict(manifest))


def load_manifest(folder: Path) -> Manifest:
    return load_versioned(folder / MANIFEST_FILE, Manifest)


def save_draws(folder: Path, draws: dict[str, Draw]) -> None:
    _save(folder / DRAWS_FILE, {"datasets": {name: asdict(draw) for name, draw in draws.items()}})


def load_draws(folder: Path) -> dict[str, Draw]:
    if not (folder / DRAWS_FILE).exists():
        return {}
    return load_versioned(
        folder / DRAWS_FILE, lambda datasets: {name: Draw(**draw) for name, draw in datasets.items()}
    )


def _save(path: Path, fields: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"version": FORMAT_VERSION, **fields}, indent=1) + "\n")


def load_versioned(path: Path, build: Callable[..., T]) -> T:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("version") > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer Heldout. Upgrade to read it.")
        return build(**fields)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path} is damaged. Restore it from a backup.") from error
