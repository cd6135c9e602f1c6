"""The first process in a container. It unpacks a submission, starts its worker and ends when the checker does.

It is sent as the text of a command, so it imports nothing of ours. Standard input brings one line of JSON, then
an archive, and then the requests, which it passes on.
"""

import io
import json
import os
import resource
import shutil
import subprocess
import sys
import tarfile
import threading
import time
from pathlib import Path
from typing import IO, Any, NoReturn

assert sys.platform == "linux"

POLL_SECONDS = 0.025


def main() -> None:
    plan = json.loads(sys.stdin.buffer.readline())
    with tarfile.open(fileobj=io.BytesIO(sys.stdin.buffer.read(plan["archive_bytes"]))) as archive:
        archive.extraction_filter = lambda member, _: member  # The checker made it, of plain files.
        archive.extractall("/")
    limit = used(plan) + plan["quota"]
    resource.setrlimit(resource.RLIMIT_DATA, (plan["memory"], plan["memory"]))
    try:
        worker = subprocess.Popen(
            plan["command"],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | plan["settings"],
        )
    except FileNotFoundError:
        end(ready=f"the image has no {plan['command'][0]}")
    threading.Thread(target=pass_on, args=[worker.stdin, Path(plan["checker"])], daemon=True).start()
    threading.Thread(target=lambda: (worker.wait(), os._exit(0)), daemon=True).start()
    while used(plan) <= limit:
        time.sleep(POLL_SECONDS)
    worker.send_signal(19)  # Stopped and not killed, or this process might end before it has said why.
    end(stopped={"kind": "disk", "message": "", "places": []})


def pass_on(requests: IO[bytes], checker: Path) -> None:
    try:
        for line in sys.stdin.buffer:
            # A worker is sent nothing until it has loaded its code.
            shutil.rmtree(checker, ignore_errors=True)
            requests.write(line)
            requests.flush()
    finally:
        os._exit(0)  # The container ends with its first process.


def used(plan: dict[str, Any]) -> int:
    room = os.statvfs(plan["scratch"])
    return int((room.f_blocks - room.f_bfree) * room.f_frsize + (room.f_files - room.f_ffree) * plan["entry"])


def end(**message: object) -> NoReturn:
    os.write(1, f"\n\x1e{json.dumps(message)}\n".encode())
    os._exit(0)


if __name__ == "__main__":
    main()
