"""The template from which Python's workers are forked on Linux."""

import os
from pathlib import Path
from typing import Any

from checker.worker.linux.template import Template
from checker.worker.python.main import preload, serve_and_exit


class PythonTemplate(Template):
    def load(self, library: str) -> None:
        preload([library])

    def surround(self, surroundings: dict[str, Any]) -> None:
        if "scratch" in surroundings:
            # Without its list of fonts, a late import of pyplot would rebuild it on the student's clock.
            cache = os.environ.setdefault("XDG_CACHE_HOME", os.path.expanduser("~/.cache"))  # noqa: PTH111
            surroundings["readable"] += list(Path(cache).glob("matplotlib/fontlist-*.json"))
        super().surround(surroundings)

    def serve(self, channel: int) -> None:
        serve_and_exit(channel, os.dup(channel))


def main() -> None:
    template = PythonTemplate()
    preload([])
    template.run()
