"""How R's worker is started and spoken to."""

import functools
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from checker.languages.program import Program
from checker.languages.r.installation import find_rscript, rscript
from checker.languages.r.literals import literal
from checker.outcomes import MEMORY_BYTES
from checker.worker import ROOT, python_command

WORKER = ROOT / "checker" / "worker" / "r"
# The site's and the user's Renviron are read, since they say where packages are kept.
OPTIONS = ["--no-init-file", "--no-site-file"]
SETTINGS = {
    "HELDOUT_WORKER": str(WORKER),
    "LANGUAGE": "en",  # Errors are recognised by R's English words for them.
    "R_ENABLE_JIT": "0",  # On cases this small, compiling takes longer than it saves.
    "NO_COLOR": "1",
}
PACKAGE = r"[A-Za-z][A-Za-z0-9.]{1,60}"
USES = re.compile(rf"""\b(?:library|require|requireNamespace)\(\s*["']?({PACKAGE})|(?<![\w.])({PACKAGE})::""")
LISTED = re.compile(r"\bp_load\(([^()]*)\)")
MAX_PACKAGES = 30
# `here` fixes the project's folder as it loads, which is before the student's folder is known.
NOT_PRELOADED = {"base", "stats", "utils", "here"}
# The tidyverse loads most of itself only as it is attached, which is on the student's clock.
MOST_SHARED = {
    "dplyr": "dplyr",
    "tidyverse": "tidyverse ggplot2 tibble tidyr readr purrr stringr forcats lubridate",
}
# The user's library counts even before it exists, which is when the first package is installed.
ASK_FOLDERS = (
    "writeLines(c(R.home(), R.home('etc'), R.home('share'), .libPaths(), "
    "path.expand(Sys.getenv('R_LIBS_USER'))))"
)


class RProgram(Program):
    debian_packages = (
        "r-base-core",
        "r-recommended",
        "r-cran-tidyverse",
        "r-cran-data.table",
        "r-cran-rsample",
    )

    def libraries(self, text: str) -> list[str]:
        code = re.sub(r"#.*", "", text)
        names = {attached or qualified for attached, qualified in USES.findall(code)}
        names |= set(re.findall(PACKAGE, " ".join(LISTED.findall(code))))
        if "character.only" in code:
            names |= set(re.findall(rf"""["']({PACKAGE})["']""", code))
        if "tidyverse" in names:
            names = names - set(MOST_SHARED["tidyverse"].split()) | set(MOST_SHARED)
        shared = [packages for name, packages in MOST_SHARED.items() if name in names]
        others = sorted(names - NOT_PRELOADED - set(MOST_SHARED))[:MAX_PACKAGES]
        return [*shared, " ".join(others)] if others else shared

    def command(self, libraries: Sequence[str]) -> list[str]:
        return [str(rscript()), *OPTIONS, str(WORKER / "main.R"), *" ".join(libraries).split()]

    def container_command(self, libraries: Sequence[str], root: PurePosixPath) -> list[str]:
        return ["Rscript", *OPTIONS, f"{root}/checker/worker/r/main.R", *" ".join(libraries).split()]

    def is_installed(self) -> bool:
        return find_rscript() is not None

    def template_command(self) -> list[str] | None:
        """`R CMD` sets the variables that R needs. Only an R that was built by hand lacks the library."""
        home = next(iter(self.folders()), None)
        if not home or not (library := home / "lib" / "libR.so").is_file():
            return None
        embedded = python_command("checker.worker.r.embedded", str(library), str(MEMORY_BYTES), *OPTIONS)
        return [str(home / "bin" / "R"), "CMD", *embedded]

    def settings(self) -> dict[str, str]:
        return SETTINGS

    def private_settings(self) -> dict[str, str]:
        """A user's .Renviron may hold passwords. Without a time zone, R would run a program to find one."""
        libraries = os.pathsep.join(map(str, self.folders()[3:]))
        return {"R_ENVIRON_USER": os.devnull, "R_LIBS": libraries, "TZ": "UTC"}

    def installation(self) -> list[Path]:
        return self.folders()

    def settings_files(self) -> list[Path]:
        return [Path.home() / ".Renviron", Path.home() / "Documents" / ".Renviron"]

    def folders(self) -> list[Path]:
        chosen = frozenset(item for item in os.environ.items() if item[0].startswith(("R_", "HOME")))
        return _folders(rscript(), chosen)

    def request(self, message: Mapping[str, Any]) -> bytes:
        return literal(message).encode() + b"\n"

    def arguments(self, named: Mapping[str, object]) -> Mapping[str, str]:
        from checker.languages.r.arguments import in_r

        return in_r(named)


@functools.cache
def _folders(rscript: Path, _variables: object) -> list[Path]:
    """R's home, its settings, its shared files, and then its libraries. Nothing, if R is broken."""
    command = [str(rscript), "--default-packages=NULL", *OPTIONS, "-e", ASK_FOLDERS]
    said = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout
    return [Path(os.fsdecode(line)) for line in said.splitlines() if line]
