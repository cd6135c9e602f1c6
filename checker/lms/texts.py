"""Reading what an LMS writes for people: its pages and its dates."""

import re
import unicodedata
from datetime import datetime
from html.parser import HTMLParser

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
# "Monday, 9 March 2026, 2:14 PM" or, in a file's name, "Mar 9, 2026 214 PM".
TIME = re.compile(
    rf"(?:(?P<day>\d\d?)\.? )?(?P<month>{'|'.join(MONTHS)})[a-z]*[.,]* (?:(?P<late_day>\d\d?),? )?"
    r"(?P<year>\d{4}),? (?P<hour>\d\d?)[:_.]?(?P<minute>\d\d) ?(?:(?P<half>[ap])\.?m\.?)?$"
)
BLOCKS = {"br", "div", "p", "li", "tr", "td", "pre", "h1", "h2", "h3", "h4"}


def written_time(text: str) -> datetime | None:
    found = TIME.search(unicodedata.normalize("NFKC", text).lower())
    if not found:
        return _iso_time(text)
    hour = int(found["hour"]) % 12 + 12 * (found["half"] == "p") if found["half"] else int(found["hour"])
    day = int(found["day"] or found["late_day"] or 0)
    try:
        return datetime(int(found["year"]), MONTHS.index(found["month"]) + 1, day, hour, int(found["minute"]))
    except ValueError:
        return None


def _iso_time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text.replace("_", ":")).replace(tzinfo=None) if " " in text else None
    except ValueError:
        return None


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.is_shown = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.is_shown = tag not in ("title", "style", "script")
        self.pieces.append("\n" if tag in BLOCKS else "")

    def handle_endtag(self, tag: str) -> None:
        self.is_shown = True
        self.pieces.append("\n" if tag in BLOCKS else "")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data if self.is_shown else "")


def page_text(html: str) -> str:
    """The words of a page, with a line for each paragraph."""
    words = _Words()
    words.feed(html)
    words.close()
    lines = "".join(words.pieces).replace("\xa0", " ").splitlines()
    return "\n".join(line.rstrip() for line in lines if line.strip()).strip()
