"""No sandbox: a student checks their own work, with their own rights."""

import os
import sys
from dataclasses import dataclass

from checker.languages.program import Program
from checker.runner.forking import Forker
from checker.runner.sandboxes import Sandbox
from checker.runner.starting import Spawner, Supplier


@dataclass(frozen=True)
class Unconfined(Sandbox):
    confines = False

    def supplier(self, program: Program, *, reused: bool) -> Supplier:
        """Fork on Linux. Windows cannot, and macOS's own libraries are not safe after a fork."""
        forks = sys.platform == "linux" and os.environ.get("HELDOUT_START") != "spawn"
        if forks and program.template_command():
            return Forker(program)
        return Spawner(program, reused=reused)
