"""A check in the plain words that pytest shows. It is apart from the plugin, so that checking needs no pytest."""

from pathlib import Path

from checker.workspace.checking import WorkspaceChecker
from checker.workspace.folder import find_workspace


def verdict(file: Path, number: int, checks: WorkspaceChecker | None = None) -> tuple[str, str, str]:
    """The status, the headline and all of the feedback."""
    checks = checks or WorkspaceChecker(find_workspace(file.parent), [file])
    from checker.render.terminal import as_text
    from checker.workspace.screens import seen_from_here

    report = seen_from_here(checks.check(checks.workspace.pack.task(number), file, follow=False))
    return report.status, report.finding.headline, as_text(report)
