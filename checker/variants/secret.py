"""The course secret, from which every seed comes."""

import hmac
import json
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from checker.errors import InputError
from checker.storage import write_atomically

SECRET_FILE = "secret.txt"


@dataclass(frozen=True)
class Secret:
    key: bytes = field(repr=False)

    def digest(self, *purpose: str | int) -> bytes:
        return hmac.digest(self.key, json.dumps(purpose).encode(), "sha256")

    def seed(self, *purpose: str | int) -> int:
        """Below 2**31, so that R's `set.seed` takes it too."""
        return int.from_bytes(self.digest(*purpose)[:4]) >> 1

    def share(self, *purpose: str | int) -> float:
        """Uniform, from 0 up to 1."""
        return int.from_bytes(self.digest(*purpose)[:6]) / 2**48

    @property
    def fingerprint(self) -> str:
        return self.digest("fingerprint")[:8].hex()


def read_secret(folder: Path) -> Secret:
    path = folder / SECRET_FILE
    if not path.is_file():
        raise InputError(f"{path} is missing. Restore it from your backup: this class's data came from it.")
    text = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise InputError(f"{path} should hold 64 hexadecimal digits. Restore it from your backup.")
    return Secret(bytes.fromhex(text))


def make_secret(folder: Path) -> None:
    write_atomically(folder / SECRET_FILE, secrets.token_hex(32) + "\n")
    (folder / SECRET_FILE).chmod(0o600)
