"""The far side of the trust boundary: the process in which a student's code runs.

It receives arguments and returns values. It never holds a reference, an expected value or a verdict.
"""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]  # The folder that holds our packages.
BOOT = """\
import importlib, sys
if sys.argv[1] not in sys.path: sys.path.insert(0, sys.argv[1])
importlib.import_module(sys.argv[2]).main(*sys.argv[3:])
"""


def python_command(module: str, *arguments: str) -> list[str]:
    """Run the `main` of one of our modules, whatever lies in the current folder."""
    return [sys.executable, "-P", "-c", BOOT, str(ROOT), module, *arguments]
