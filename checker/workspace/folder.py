"""Find the workspace, and say where things are in it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from checker.errors import InputError
from checker.packs.pack import Card, Pack, find_pack

if TYPE_CHECKING:
    from checker.packs.draws import Paper

SETTINGS_FILE = "heldout.toml"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Workspace:
    root: Path
    pack: Pack

    @property
    def own_data(self) -> Path:
        """Where a variant keeps the copy of the student's datasets that no spreadsheet will save over."""
        return self.root / ".heldout" / "data"

    def file(self, card: Card) -> Path:
        return self.root / f"{card.stem}.py"

    def page(self, card: Card) -> Path:
        return self.root / "feedback" / f"{card.stem}.html"

    def paper(self, card: Card, seed: int | None = None) -> "Paper":
        import pandas as pd

        from checker.packs.draws import draw_paper

        own = {
            path.stem: pd.read_csv(path, float_precision="round_trip") for path in self.own_data.glob("*.csv")
        }
        return draw_paper(card, seed).with_data(own)


def find_workspace(start: Path | None = None, pack: str | None = None) -> Workspace:
    """The nearest folder, here or above, with a settings file. Without one, this folder will do."""
    start = (start or Path.cwd()).absolute()
    root = next((folder for folder in (start, *start.parents) if (folder / SETTINGS_FILE).is_file()), None)
    if root is None:
        return Workspace(start, find_pack(pack))
    try:
        settings = tomllib.loads((root / SETTINGS_FILE).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{root / SETTINGS_FILE} is damaged: {error}") from error
    if settings.get("version") != FORMAT_VERSION:
        raise InputError(f"{root / SETTINGS_FILE} was made by a newer Heldout. Upgrade Heldout to use it.")
    named = str(settings.get("pack", ""))
    if named and named != "exercises" and (root / named).is_dir():
        named = str(root / named)
    return Workspace(root, find_pack(pack or named or None))
