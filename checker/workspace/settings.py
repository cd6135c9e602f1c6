"""heldout.toml, which marks a folder as a workspace and says what was set in it."""

import json
from pathlib import Path

import msgspec

from checker.languages import DEFAULT_LANGUAGE, LANGUAGES
from checker.packs.pack import BUILT_IN
from checker.storage import Stored, load_record, write_atomically

SETTINGS_FILE = "heldout.toml"
REMEDY = "Put back the one you were given, or delete it and run `check init`, which keeps your work."


class Settings(Stored):
    VERSION = 2

    pack: str = BUILT_IN
    exercises: list[int] = msgspec.field(default_factory=list)  # Empty means all of them.
    language: str = DEFAULT_LANGUAGE.name
    notebook: bool = False
    student: str | None = None
    datasets: list[str] = msgspec.field(default_factory=list)  # Those that are the student's own.
    # The exercises that ask for each, so that a list of them need not load any.
    choices: list[int] = msgspec.field(default_factory=list)
    explanations: list[int] = msgspec.field(default_factory=list)
    # The texts of a question's options, in this student's order. With none, it was not handed out.
    options: dict[int, list[str]] = msgspec.field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise ValueError(f"the language is not one of {', '.join(LANGUAGES)}")


def load_settings(root: Path) -> Settings:
    return load_record(root / SETTINGS_FILE, Settings, REMEDY)


def save_settings(root: Path, settings: Settings) -> None:
    fields = {"version": settings.VERSION, **msgspec.structs.asdict(settings)}
    fields |= {f"options.{number}": texts for number, texts in sorted(fields.pop("options").items())}
    # JSON writes numbers, lists and text as TOML does.
    lines = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in fields.items()
        if value is not None
    ]
    write_atomically(
        root / SETTINGS_FILE, "# This file marks the folder as a Heldout workspace.\n" + "".join(lines)
    )
