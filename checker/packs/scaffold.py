"""A working exercise for an instructor to start from."""

from importlib.resources import files
from pathlib import Path

from checker.packs.pack import MODULE_NAME


def add_exercise(folder: Path) -> tuple[int, Path]:
    """Write the sample under the pack's next free number."""
    folder.mkdir(parents=True, exist_ok=True)
    taken = [int(found[1]) for path in folder.iterdir() if (found := MODULE_NAME.fullmatch(path.name))]
    number = max(taken, default=0) + 1
    path = folder / f"ex{number:02}_holdout_mae.py"
    path.write_bytes(files("templates").joinpath("new_exercise.py.txt").read_bytes())
    (folder / "__init__.py").touch()
    return number, path
