"""Values as R source, exactly and in ASCII. Requests to the worker and `load_case` are written this way."""

import math
import re
from collections.abc import Iterable, Mapping

MAX_INTEGER = 2**31 - 1
AWKWARD_BYTES = re.compile(rb'[^ -~]|["\\]')


class Code(str):
    """R source, which is written as it is."""


def literal(value: object) -> str:
    match value:
        case Code():
            return value
        case None:
            return "NULL"
        case bool():
            return "TRUE" if value else "FALSE"
        case int() if abs(value) <= MAX_INTEGER:
            return f"{value}L"
        case int() | float():
            # R may read a decimal as the number next to it, but reads hexadecimal exactly.
            return {"nan": "NA_real_", "inf": "Inf", "-inf": "-Inf"}.get(str(value)) or float(value).hex()
        case str():
            return _text(value)
        case Mapping():
            return f"structure({literal(list(value.values()))},names={vector(map(str, value), 'character')})"
        case list() | tuple():
            return f"list({','.join(map(literal, value))})"
    raise TypeError(f"R cannot be given a value of type {type(value).__name__}")


def vector(values: Iterable[object], kind: str) -> Code:
    """`kind` is R's name for the type, such as "integer". None and NaN are gaps."""
    cells = ["NA" if value is None or _is_nan(value) else literal(value) for value in values]
    return Code(f"as.{kind}(c({','.join(cells)}))")


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _text(text: str) -> str:
    """As bytes, since R refuses some characters in a string, and long strings with Unicode escapes."""
    raw = text.replace("\0", "").encode(errors="replace")
    quoted = '"' + AWKWARD_BYTES.sub(lambda byte: b"\\x%02x" % ord(byte[0]), raw).decode() + '"'
    return quoted if raw.isascii() else f'`Encoding<-`({quoted},"UTF-8")'
