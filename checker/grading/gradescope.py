"""Build the zip that Gradescope makes an autograder from. Heldout travels in it, as source."""

import io
import re
import stat
import sys
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from checker.checking.drawing import draw_case_set
from checker.errors import InputError
from checker.grading.grader import temporary_folder
from checker.grading.points import AssignedExercise
from checker.grading.run import ROOT, Assignment, files_in, own_files
from checker.lms.student import Student
from checker.packs.pack import BUILT_IN
from checker.storage import Stored, record_text, write_atomically

SETTINGS_FILE = "autograder.json"

# Gradescope's usual image has a Python that is too old, so uv provides the instructor's own version.
SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
if ! command -v uv; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv libseccomp2
    python3 -m venv tools
    tools/bin/pip install uv
    PATH="$PWD/tools/bin:$PATH"
fi
uv venv --python {python} environment
uv pip install --python environment --compile-bytecode --requirement requirements.txt
"""
RUN = """\
#!/usr/bin/env bash
export PYTHONPATH="$PWD/source/heldout" OPENBLAS_NUM_THREADS=1
exec source/environment/bin/python -P -m checker.grading.autograder
"""


class Settings(Stored):
    items: list[AssignedExercise]
    seeds: dict[int, int]
    timeout: float
    trusted: bool
    students: list[Student]


def build_autograder(assignment: Assignment, out: Path) -> None:
    if out.suffix.lower() != ".zip":
        raise InputError(f"{out} should end in .zip.")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in _entries(assignment):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the scripts can be run even if this is Windows.
            entry.external_attr = (
                stat.S_IFREG | (0o755 if name in ("setup.sh", "run_autograder") else 0o644)
            ) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_atomically(out, content.getvalue())


def _entries(assignment: Assignment) -> Iterator[tuple[str, str | bytes]]:
    pack, course = assignment.pack, assignment.course
    with temporary_folder() as folder:
        seeds = assignment.seeds(folder)
    for number, seed in seeds.items():
        draw_case_set(
            pack.task(number), seed
        )  # A broken exercise should fail here, and not for every student.
    students = course.students if course else []
    settings = Settings(assignment.items, seeds, assignment.timeout, assignment.trusted, students)
    yield SETTINGS_FILE, record_text(settings)
    yield "setup.sh", SETUP.format(python="{}.{}".format(*sys.version_info))
    yield "run_autograder", RUN
    yield "requirements.txt", _requirements()
    for path in own_files():
        yield f"heldout/{path.relative_to(ROOT).as_posix()}", path.read_bytes()
    for path in [] if pack.name == BUILT_IN else files_in(pack.folder):
        yield f"pack/{pack.folder.name}/{path.relative_to(pack.folder).as_posix()}", path.read_bytes()
    for place, student in enumerate(students):
        for path in course.data_files(student.id) if course else []:
            yield f"data/{place}/{path.name}", path.read_bytes()


def _requirements() -> str:
    """The versions installed here, so that Gradescope gives the verdicts that this machine gives."""
    needed = [line for line in metadata.requires("heldout") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in needed]
    return "".join(f"{name}=={metadata.version(name)}\n" for name in names)
