"""Tell open pages what has changed. From file:// a page may load a script, though it may fetch nothing."""

import json
import os
import re
from pathlib import Path

from checker.storage import write_atomically
from checker.workspace.folder import Workspace
from checker.workspace.progress import read_progress

STAMP = re.compile(rb'<script data-stamp="(\w+)"')


def new_stamp() -> str:
    """A page holds one, by which it can tell that it is an old copy, even one from the browser's cache."""
    return os.urandom(6).hex()


def signal_pages(workspace: Workspace, go_to: str = "") -> None:
    """Pages reload if they were rewritten, and show the hints taken. Exercise pages move on to `go_to`."""
    hints = {number: entry.hints for number, entry in read_progress(workspace).items()}
    pages = filter(Path.exists, [workspace.index, *map(workspace.page, workspace.pack.tasks.values())])
    if written := {page.name: _stamp_of(page) for page in pages}:
        news = json.dumps({"stamp": new_stamp(), "written": written, "hints": hints, "goTo": go_to})
        write_atomically(workspace.site / "news.js", f"follow({news});\n")


def _stamp_of(page: Path) -> str:
    found = STAMP.search(page.read_bytes())
    return found[1].decode() if found else ""
