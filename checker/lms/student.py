"""A student, and the rules for ids."""

import re
import unicodedata

from msgspec import Struct

FORBIDDEN_IN_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f]')
RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)
IDENTIFIERS = ("id", "username", "number", "email", "canvas_id", "moodle_id")


class Student(Struct, frozen=True):
    """`id` can name a folder on any system. The other fields are empty where unknown."""

    id: str
    name: str = ""
    username: str = ""
    number: str = ""
    email: str = ""
    canvas_id: str = ""
    moodle_id: str = ""


def id_key(identifier: str) -> str:
    """An id, apart from what typing and spreadsheets change: letter case and leading zeros."""
    key = unicodedata.normalize("NFKC", identifier).strip().casefold()
    return (key.lstrip("0") or "0") if key.isdigit() else key
