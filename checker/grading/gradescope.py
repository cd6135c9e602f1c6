"""Build the zip that Gradescope makes an autograder from. Heldout travels in it, as source."""

import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from checker.authoring import Option
from checker.checking.drawing import draw_case_set
from checker.grading.assignment import Assignment
from checker.grading.jobs import files_in, own_files
from checker.grading.points import AssignedExercise
from checker.languages import DEFAULT_LANGUAGE, LANGUAGES
from checker.languages.language import Language
from checker.lms.delivery import write_zip
from checker.lms.student import Student
from checker.packs.pack import BUILT_IN
from checker.storage import Stored, record_text, temporary_folder
from checker.worker import ROOT

SETTINGS_FILE, OPTIONS_FILE = "autograder.json", "options.json"

# Gradescope's usual image has a Python that is too old, so uv provides the instructor's own version.
SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
export DEBIAN_FRONTEND=noninteractive
{languages}if ! command -v uv; then
    apt-get update
    apt-get install -y python3-venv libseccomp2
    python3 -m venv tools
    tools/bin/pip install uv
    PATH="$PWD/tools/bin:$PATH"
fi
uv venv --python {python} environment
uv pip install --python environment --compile-bytecode --requirement requirements.txt
"""
INSTALL = "apt-get update\napt-get install -y --no-install-recommends {packages}\n"
RUN = """\
#!/usr/bin/env bash
export PYTHONPATH="$PWD/source/heldout" OPENBLAS_NUM_THREADS=1
exec source/environment/bin/python -P -m checker.grading.autograder
"""


class Settings(Stored):
    exercises: list[AssignedExercise]
    seeds: dict[int, int]
    timeout: float
    trusted: bool
    students: list[Student]


class OwnOptions(Stored):
    """Beside a student's data: what their letters mean in each exercise."""

    options: dict[int, tuple[Option, ...]]


def languages_for(assignment: Assignment, asked: Language | None) -> list[Language]:
    handed_out = LANGUAGES[assignment.course.manifest.language] if assignment.course else None
    return [language for language in LANGUAGES.values() if language in (DEFAULT_LANGUAGE, handed_out, asked)]


def build_autograder(assignment: Assignment, languages: list[Language], out: Path) -> None:
    write_zip(out, _entries(assignment, languages), programs=("setup.sh", "run_autograder"))


def _entries(assignment: Assignment, languages: list[Language]) -> Iterator[tuple[str, str | bytes]]:
    pack, course = assignment.pack, assignment.course
    with temporary_folder() as folder:
        seeds = assignment.seeds(folder)
    for number, seed in seeds.items():  # A broken exercise should fail here, and not for every student.
        draw_case_set(pack.task(number), seed)
    students = course.students if course else []
    settings = Settings(assignment.exercises, seeds, assignment.timeout, assignment.trusted, students)
    yield SETTINGS_FILE, record_text(settings)
    packages = " ".join(name for language in languages for name in language.program.debian_packages)
    install = INSTALL.format(packages=packages) if packages else ""
    yield "setup.sh", SETUP.format(python="{}.{}".format(*sys.version_info), languages=install)
    yield "run_autograder", RUN
    yield "requirements.txt", _requirements()
    for path in own_files():
        yield f"heldout/{path.relative_to(ROOT).as_posix()}", path.read_bytes()
    for path in [] if pack.name == BUILT_IN else files_in(pack.folder):
        yield f"pack/{pack.folder.name}/{path.relative_to(pack.folder).as_posix()}", path.read_bytes()
    if course:
        for place, student in enumerate(students):
            options = {number: course.options(student.id, pack.task(number)) for number in seeds}
            yield f"data/{place}/{OPTIONS_FILE}", record_text(OwnOptions(options))
            for path in course.data_files(student.id):
                yield f"data/{place}/{path.name}", path.read_bytes()


def _requirements() -> str:
    """The versions installed here, so that Gradescope gives the verdicts that this machine gives."""
    needed = [line for line in metadata.requires("heldout") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in needed]
    return "".join(f"{name}=={metadata.version(name)}\n" for name in names)
