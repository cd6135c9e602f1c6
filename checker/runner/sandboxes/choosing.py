"""The sandbox that was asked for, or else the best that this machine has."""

import shutil
import subprocess
from collections.abc import Iterable

from checker.errors import InputError
from checker.languages.language import Language
from checker.runner.sandboxes import Sandbox
from checker.runner.sandboxes.container import Container
from checker.runner.sandboxes.image import built_image
from checker.runner.sandboxes.landlock import Landlock

ENGINES = ["docker", "podman"]


def choose_sandbox(name: str | None, image: str | None = None, languages: Iterable[Language] = ()) -> Sandbox:
    """`name` is landlock or container. An image that has to be built will run these `languages`."""
    if image and name not in (None, "container"):
        raise InputError("`--image` is for `--sandbox container` only.")
    reasons = []
    if name != "container" and not image:
        if not (reason := Landlock().unavailable_reason()):
            return Landlock()
        reasons.append(reason)
    if name != "landlock":
        if engine := _running_engine():
            image = image or built_image(engine, [language.program for language in languages])
            if not (reason := Container(engine, image).unavailable_reason()):
                return Container(engine, image)
            reasons.append(reason)
        else:
            reasons.append("a container needs Docker or Podman, installed and running")
    raise InputError(
        f"Submissions cannot be confined here: {', and '.join(reasons)}. Mend that, or add "
        "--trust-submissions to run students' code with all of your own rights."
    )


def _running_engine() -> str | None:
    for engine in filter(None, map(shutil.which, ENGINES)):
        if subprocess.run([engine, "info"], capture_output=True).returncode == 0:
            return engine
    return None
