"""The image that containers run: Python with this machine's versions of the libraries, and any other language."""

import contextlib
import importlib.metadata
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from checker.errors import InputError
from checker.languages.program import Program
from checker.storage import checksum, temporary_folder

BASE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"
LIBRARIES = "matplotlib numpy openpyxl pandas patsy scikit-learn scipy seaborn statsmodels"


def recipe(programs: Iterable[Program]) -> str:
    pinned = []
    for library in LIBRARIES.split():
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            pinned.append(f"{library}=={importlib.metadata.version(library)}")
    steps = [f"FROM {BASE}", f"RUN python3 -m pip install --no-cache-dir {' '.join(pinned)}"]
    if packages := " ".join(sorted({name for program in programs for name in program.debian_packages})):
        steps.append(f"RUN apt-get update && apt-get install --yes --no-install-recommends {packages}")
    # The official image ships Python's own modules uncompiled, and a worker can save nothing.
    compile_python = "import compileall, os; compileall.compile_dir(os.path.dirname(os.__file__), quiet=2)"
    return "\n".join([*steps, f'RUN python3 -c "{compile_python}"', ""])


def built_image(engine: str, programs: Iterable[Program]) -> str:
    """Its name comes from its recipe, so it is built again only when a library has changed."""
    steps = recipe(programs)
    name = f"localhost/heldout:{checksum(steps.encode())[:12]}"
    if subprocess.run([engine, "image", "inspect", name], capture_output=True).returncode:
        print("Building the image for students' code, once. It takes a few minutes.", file=sys.stderr)
        with temporary_folder() as folder:
            (folder / "Dockerfile").write_text(steps, encoding="utf-8")
            done = subprocess.run([engine, "build", "--tag", name, folder], capture_output=True)
        if done.returncode:
            said = "\n".join(done.stderr.decode(errors="replace").strip().splitlines()[-5:])
            raise InputError(
                "The image could not be built. That needs the internet; `--image` takes one that you have. "
                f"{Path(engine).stem} said:\n{said}"
            )
    return name
