"""What makes a workspace an RStudio project, with `check(3)` in its console."""

import sys
import zlib
from pathlib import Path

from checker.languages.r.listings import CONSOLE_FILE

# A restored workspace would hide that a script lacks something, until the checker runs it afresh.
PROJECT = """\
Version: 1.0

RestoreWorkspace: No
SaveWorkspace: No
AlwaysSaveHistory: Default

EnableCodeIndexing: Yes
UseSpacesForTab: Yes
NumSpacesForTab: 2
Encoding: UTF-8
"""
PROFILE = """\
# R runs this when it starts in this folder, in place of your own profile.
if (file.exists("~/.Rprofile") && normalizePath("~") != normalizePath(".")) source("~/.Rprofile")
if (file.exists("heldout.R")) source("heldout.R")
if (interactive()) message("Heldout: check() shows what to do next.")
"""
FIRST_STEPS = """\
1. Open `exercises.Rproj` in RStudio. (Without RStudio, start R in this folder.)
2. Open `{file}`, and put your code in place of the line with `stop(...)`.
3. Save it, and type `check({number})` in the R console. Read what it says, change your code, and check again.

In the console, `check()` shows your progress, `hint({number})` gives a hint, and `load_case({number})` makes
arguments to try your function on. If R does not know `check`, type `source("heldout.R")` first."""


def project_files() -> dict[str, str]:
    # Each installation that completes the folder leaves a note, so one made elsewhere never hides this one.
    note = f".heldout/installed-{zlib.crc32(sys.executable.encode(errors='replace')):08x}.txt"
    return {
        "exercises.Rproj": PROJECT,
        ".Rprofile": PROFILE,
        CONSOLE_FILE: Path(__file__).with_name(CONSOLE_FILE).read_text(encoding="utf-8"),
        note: f"{sys.executable}\n",
    }
