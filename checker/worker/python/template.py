"""The template from which Python's workers are forked on Linux."""

import os

from checker.worker.linux.template import fork_on_request, take_control
from checker.worker.python.main import preload, serve_and_exit


def main(*libraries: str) -> None:
    control = take_control()
    preload(libraries)
    fork_on_request(control, preload, lambda channel: serve_and_exit(channel, os.dup(channel)))
