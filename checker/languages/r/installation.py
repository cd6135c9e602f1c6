"""Where R is. Its installers for Windows and macOS do not put it on the PATH."""

import contextlib
import os
import re
import shutil
import sys
from pathlib import Path

from checker.report import Finding, NotJudged

NO_R = Finding(
    "R is not installed, or cannot be found",
    "This file is written in R, so checking it needs R 4.1 or later.",
    "Install R from https://www.r-project.org (on Debian or Ubuntu, the package `r-base-core`) and check "
    "again. If it is installed already, set `HELDOUT_RSCRIPT` to the full path of its `Rscript`.",
)
UNIX_FOLDERS = [
    "/Library/Frameworks/R.framework/Resources/bin",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/opt/local/bin",
]


def rscript() -> Path:
    if found := find_rscript():
        return found
    raise NotJudged(NO_R)


def find_rscript() -> Path | None:
    """`check()` in the R console names its own R, so that the same packages are found."""
    if chosen := os.environ.get("HELDOUT_RSCRIPT"):
        found = shutil.which(chosen)
    else:
        found = shutil.which("Rscript") or shutil.which("Rscript", path=os.pathsep.join(usual_folders()))
    return Path(found) if found else None


def usual_folders() -> list[str]:
    if sys.platform != "win32":
        return UNIX_FOLDERS
    return [str(home / "bin") for home in (*_registered_homes(), *windows_homes())]


def windows_homes() -> list[Path]:
    """Installations for all users or for one, the newest first."""
    roots = {"ProgramFiles": "R", "LOCALAPPDATA": "Programs/R", "USERPROFILE": "Documents/R"}
    homes = [
        home
        for variable, folder in roots.items()
        if variable in os.environ
        for home in Path(os.environ[variable], folder).glob("R-*")
    ]
    return sorted(homes, key=lambda home: [int(part) for part in re.findall(r"\d+", home.name)], reverse=True)


def _registered_homes() -> list[Path]:
    homes: list[Path] = []
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with contextlib.suppress(OSError), winreg.OpenKey(hive, r"Software\R-core\R") as key:
                homes.append(Path(winreg.QueryValueEx(key, "InstallPath")[0]))
    return homes
