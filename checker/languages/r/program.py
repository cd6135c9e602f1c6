"""How R's worker is started and spoken to."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from checker.languages.program import ROOT, Program
from checker.languages.r.installation import rscript
from checker.languages.r.literals import literal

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


class RProgram(Program):
    def libraries(self, text: str) -> list[str]:
        code = re.sub(r"#.*", "", text)
        names = {attached or qualified for attached, qualified in USES.findall(code)}
        names |= set(re.findall(PACKAGE, " ".join(LISTED.findall(code))))
        return sorted(names - {"base", "stats", "utils"})[:MAX_PACKAGES]

    def command(self, libraries: Sequence[str]) -> list[str]:
        return [str(rscript()), *OPTIONS, str(WORKER / "main.R"), *libraries]

    def settings(self) -> dict[str, str]:
        return SETTINGS

    def request(self, message: Mapping[str, Any]) -> bytes:
        return literal(message).encode() + b"\n"

    def arguments(self, named: Mapping[str, object]) -> Mapping[str, str]:
        from checker.languages.r.arguments import in_r

        return in_r(named)
