"""Turn a runaway allocation into an error that has a line. Off Linux, the checker watches from outside."""

import contextlib
import sys


def cap_memory(limit: int) -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
