"""Tell open pages what has changed. From file:// a page may load a script, though it may fetch nothing."""

import json

from checker.storage import write_atomically
from checker.workspace.folder import Workspace
from checker.workspace.progress import read_progress


def signal_pages(workspace: Workspace, go_to: str = "") -> None:
    """Pages reload if they were rewritten, and show the hints taken. Exercise pages move on to `go_to`."""
    hints = {number: entry.hints for number, entry in read_progress(workspace).items()}
    written = {page.name: str(page.stat().st_mtime_ns) for page in workspace.site.glob("*.html")}
    if written:
        news = json.dumps({"written": written, "hints": hints, "goTo": go_to})
        write_atomically(workspace.site / "news.js", f"follow({news});\n")
