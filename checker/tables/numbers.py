"""Numbers as different countries write them."""

import re
import unicodedata
from collections.abc import Iterable

EXPONENT = r"(?:[eE][-+]?\d+)?"
WRITTEN_WITH = {
    ".": re.compile(rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[, ']\d{{3}})+)(?:\.\d*)?|\.\d+){EXPONENT}"),
    ",": re.compile(rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[. ']\d{{3}})+)(?:,\d*)?|,\d+){EXPONENT}"),
}
SYMBOLS = str.maketrans({"\N{MINUS SIGN}": "-", "\u2019": "'", "$": "", "€": "", "£": ""})


def to_number(text: str, decimal: str) -> float | None:
    """The value of `text`, given its decimal mark, or None if it is not a number. 45% is 0.45."""
    text = unicodedata.normalize("NFKC", text).translate(SYMBOLS).strip()
    digits = text.removesuffix("%").rstrip()
    if not WRITTEN_WITH[decimal].fullmatch(digits):
        return None
    digits = digits.replace("," if decimal == "." else ".", "").replace(" ", "").replace("'", "")
    return float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)


def is_number(text: str) -> bool:
    return to_number(text, ".") is not None or to_number(text, ",") is not None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most cells prove: 12,5 proves a comma, while 1,234 proves nothing."""
    lead_of_point = sum(
        (to_number(cell, ".") is not None) - (to_number(cell, ",") is not None) for cell in cells
    )
    return None if lead_of_point == 0 else "." if lead_of_point > 0 else ","
