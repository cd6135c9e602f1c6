"""`python -m benchmarks`: every figure on speed, as Markdown."""

import os
import platform
import re
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import click
import psutil

from benchmarks import commands, exercises, graders, peers, term, tutor, validation

PARTS = [
    "check",
    "check-r",
    "class",
    "class-r",
    "peers",
    "validation",
    "tutor",
    "term",
    "exercises",
    "commands",
]


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text(encoding="utf-8") if info.exists() else "")
    packages = [f"{name} {version(name)}" for name in ["heldout", *graders.LIBRARIES, "scikit-learn"]]
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores "
        f"({psutil.cpu_percent(0.5):.0f}% busy at the start), {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}. Python {platform.python_version()}, {', '.join(packages)}.\n"
    )


def run_part(part: str, scratch: Path, cache: Path, quick: bool) -> None:
    match part:
        case "check":
            peers.one_student(
                graders.python_peer("check50", scratch, cache), scratch, quick, goal=3, first_goal=1
            )
        case "check-r":
            peers.one_student(graders.testthat(scratch), scratch, quick, goal=2)
        case "class":
            peers.whole_class(
                graders.python_peer("check50", scratch, cache), scratch, quick, size=300, goal=6
            )
        case "class-r":
            peers.whole_class(graders.testthat(scratch), scratch, quick, size=100, goal=2)
        case "peers":
            peers.other_peers(
                [graders.python_peer(name, scratch, cache) for name in graders.PEERS], scratch, quick
            )
        case "validation":
            validation.main(quick)
        case "tutor":
            tutor.main(quick)
        case "term":
            term.main([12] if quick else [40, 400])
        case "exercises":
            exercises.main(scratch, quick)
        case "commands":
            commands.main(scratch, quick)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--quick", is_flag=True, help="One short round, to see that it works.")
@click.option(
    "--cache",
    type=click.Path(path_type=Path, file_okay=False, resolve_path=True),
    default=Path.home() / ".cache" / "heldout-peers",
    envvar="HELDOUT_PEERS",
    show_default=True,
    show_envvar=True,
    help="The folder in which the peers are installed, once.",
)
def main(parts: tuple[str, ...], quick: bool, cache: Path) -> None:
    """Time Heldout beside its peers and its targets. By default, run every part."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users run compiled code.
    print(describe_machine())
    for part in parts or PARTS:
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as scratch:
            run_part(part, Path(scratch), cache, quick)
        sys.stdout.flush()
        click.echo(f"[{part} took {time.perf_counter() - start:.0f} s]", err=True)


if __name__ == "__main__":
    main()
