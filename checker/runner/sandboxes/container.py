"""A container for each worker, by Docker or Podman. Nothing of this machine is mounted in it."""

import contextlib
import io
import json
import os
import subprocess
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from checker.languages.program import Program
from checker.outcomes import MEMORY_BYTES, SCRATCH_BYTES
from checker.runner.sandboxes import OPEN_TO_STUDENTS, Sandbox
from checker.runner.scratch import ENTRY_BYTES
from checker.runner.starting import ONE_THREAD, Confinement, Libraries, Supplier, Worker, WorkerFault, end
from checker.worker import ROOT

CODE = PurePosixPath("/heldout")
WORKER_CODE = ["checker/*.py", "checker/worker"]
MAX_PROCESSES = 64
# Explicit limits, since an engine's own may be higher than this user may ask for.
LIMITS = f"""
    --network none --read-only --ipc none --user 65534:65534 --cap-drop ALL --security-opt no-new-privileges
    --memory {MEMORY_BYTES * 5 // 4} --memory-swap {MEMORY_BYTES * 5 // 4} --pids-limit {MAX_PROCESSES}
    --ulimit nofile=1024:1024 --ulimit nproc=4096:4096 --ulimit core=0:0
    {" ".join(f"--tmpfs {folder}:size=8m,mode=1777" for folder in [CODE, "/tmp", "/var/tmp", "/run"])}
    --log-driver none --stop-signal KILL --pull never --rm
"""


@dataclass(frozen=True)
class Container(Sandbox):
    engine: str
    image: str

    def unavailable_reason(self) -> str | None:
        trial = self.run("import numpy, pandas")
        done = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, env=_without_proxies())
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        needs = f"the image {self.image} did not run python3 with NumPy and pandas"
        return f"{needs} ({said})" if done.returncode else None

    def supplier(self, program: Program, *, reused: bool) -> Supplier:
        return ContainerSupplier(program, self)

    def run(self, code: str, *options: str) -> list[str]:
        python = ["--entrypoint", "python3", self.image, "-c", code]
        return [self.engine, "run", *LIMITS.split(), *options, *python]


class ContainerSupplier(Supplier):
    def __init__(self, program: Program, container: Container) -> None:
        super().__init__(program)
        self.container = container

    def inherited(self) -> dict[str, str]:
        return _without_proxies()

    def warm_up(self, libraries: Libraries) -> None:
        """A container is made to the measure of its submission, so none can be started ahead."""

    @contextlib.contextmanager
    def worker(self, libraries: Libraries, confinement: Confinement | None) -> Iterator[Worker]:
        if not confinement:
            raise WorkerFault("a confined worker needs a scratch folder")
        name, scratch = f"heldout-{os.urandom(8).hex()}", _inside(confinement.scratch)
        archive = _archive(confinement.scratch)
        room = f"{scratch}:size={2 * (len(archive) + SCRATCH_BYTES)},mode=1777"
        first_process = (ROOT / "checker" / "worker" / "container.py").read_text(encoding="utf-8")
        plan = {
            "archive_bytes": len(archive),
            "command": self.program.container_command(libraries, CODE),
            "settings": {"HOME": scratch, "TMPDIR": scratch, "LANG": "C.UTF-8", **self.settings()},
            "checker": str(CODE / "checker"),
            "scratch": scratch,
            "quota": SCRATCH_BYTES,
            "entry": ENTRY_BYTES,
            "memory": MEMORY_BYTES,
        }
        command = self.container.run(first_process, "--interactive", "--name", name, "--tmpfs", room)
        process = self.popen(command, subprocess.PIPE)
        assert process.stdin
        assert process.stdout
        try:
            with contextlib.suppress(OSError):  # The session will find that it has not started.
                process.stdin.write(json.dumps(plan).encode() + b"\n" + archive)
                process.stdin.flush()
            yield Worker(process.pid, process.stdin, process.stdout, supervised=True, locate=_inside)
        finally:
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                process.stdin.close()
                process.wait(5)
            if process.returncode != 0:  # Killing the engine's command leaves the container running.
                subprocess.run([self.container.engine, "rm", "--force", name], capture_output=True)
            end(process)

    def settings(self) -> dict[str, str]:
        """A path among them is to our own files."""
        return ONE_THREAD | {
            name: str(CODE / Path(value).relative_to(ROOT).as_posix())
            if Path(value).is_relative_to(ROOT)
            else value
            for name, value in self.program.settings().items()
        }

    def close(self) -> None:
        """Each container has ended with its job."""


def _inside(path: Path) -> str:
    """The same path, as far as Linux can spell it, so that the places in a report need no translating."""
    return str(PurePosixPath("/", *path.parts[1:]))


def _archive(scratch: Path) -> bytes:
    open_parts = [f"{module.replace('.', '/')}*" for module in ["simulations.__init__", *OPEN_TO_STUDENTS]]
    ours = [part for pattern in [*WORKER_CODE, *open_parts] for part in ROOT.glob(pattern)]
    files = {
        file: str(CODE / file.relative_to(ROOT).as_posix())
        for part in ours
        for file in [part, *part.rglob("*")]
        if file.suffix in (".py", ".R")
    }
    files |= {file: _inside(file) for file in scratch.rglob("*")}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for file, name in files.items():
            archive.add(file, name, recursive=False)
    return packed.getvalue()


def _without_proxies() -> dict[str, str]:
    """Podman hands these on to a container, and they may hold a password."""
    return {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
