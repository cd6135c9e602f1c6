"""How a warm process is found: its address and its password, in a file that only its owner can read."""

import json
import os
import sys
import tempfile
import zlib
from multiprocessing import connection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

ANSWER_SECONDS = 2


def contact_file() -> Path:
    """Each user has one for each installation of Heldout."""
    if sys.platform == "win32":
        folder = Path(os.environ["LOCALAPPDATA"], "heldout-warm")
        folder.mkdir(0o700, exist_ok=True)
    else:
        folder = Path(tempfile.gettempdir(), f"heldout-warm-{os.getuid()}")
        folder.mkdir(0o700, exist_ok=True)
        status = folder.lstat()
        if status.st_uid != os.getuid() or status.st_mode & 0o777 != 0o700 or folder.is_symlink():
            raise PermissionError(f"{folder} is not private")
    return folder / f"{zlib.crc32(os.fsencode(sys.prefix + __file__)):x}"


def listen() -> tuple[connection.Listener, str]:
    """Begin to listen, and leave the contact details in place of any earlier one."""
    path, name, password = contact_file(), os.urandom(6).hex(), os.urandom(32)
    address = rf"\\.\pipe\heldout-{name}" if sys.platform == "win32" else str(path.with_name(name))
    listener = connection.Listener(address, backlog=8, authkey=password)
    contact = json.dumps([address, password.hex(), os.getpid()])
    (draft := path.with_name(f"{name}.new")).touch(0o600)
    draft.write_text(contact, encoding="utf-8")
    draft.replace(path)
    return listener, contact


def connect(contact: str) -> "connection.Connection[Any, Any]":
    """Each side proves that it has the password before anything is unpickled."""
    address, password, _ = json.loads(contact)
    channel: Any = connection.Client(address)

    def receive(limit: int) -> Any:
        if not channel.poll(ANSWER_SECONDS):  # Given the password, `Client` would wait for ever.
            raise TimeoutError
        return channel.recv_bytes(limit)

    impatient: Any = SimpleNamespace(send_bytes=channel.send_bytes, recv_bytes=receive)
    connection.answer_challenge(impatient, bytes.fromhex(password))
    connection.deliver_challenge(impatient, bytes.fromhex(password))
    return channel  # type: ignore[no-any-return]
