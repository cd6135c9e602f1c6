"""How late an attempt was, by the LMS's own marks, and what that costs."""

import math
import re
from datetime import date, datetime, time
from typing import Annotated, Literal

from msgspec import Meta, Struct

from checker.errors import InputError
from checker.lms.student import id_key

UNKNOWN = math.inf  # The hours of an attempt that the LMS marks as late, without saying when it came.
NO_DEADLINE = "none"


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True):
    """The table [late] of a points file."""

    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    grace_minutes: Annotated[float, Meta(ge=0, le=10**6)] = 0
    attempt: Literal["last", "last on time", "best"] = "last"
    extensions: dict[str, datetime] = {}


class Deadline(Struct, frozen=True):
    due: datetime | None = None
    policy: LatePolicy = LatePolicy()

    def hours_late(self, student: str, sent_at: datetime | None, marked_late: bool) -> float | None:
        """None if nothing says whether it was late."""
        own = (due for name, due in self.policy.extensions.items() if id_key(name) == id_key(student))
        if not sent_at or not (due := next(own, self.due)):
            return UNKNOWN if marked_late else None
        # Timestamps, since the clocks may have changed in between. 23:59:30 is still 23:59.
        minutes = sent_at.timestamp() // 60 - due.timestamp() // 60
        return max(minutes, 0) / 60

    def is_on_time(self, hours: float | None) -> bool:
        return round((hours or 0) * 60, 6) <= self.policy.grace_minutes

    def percent_off(self, hours: float | None) -> float | None:
        """For each day begun since the deadline. None if a person must first say how late it was."""
        if not hours or self.is_on_time(hours) or not self.policy.percent_per_day:
            return 0
        return None if hours == UNKNOWN else min(100, math.ceil(hours / 24) * self.policy.percent_per_day)


def read_time(typed: object, place: str) -> datetime:
    """A day by itself lasts until 23:59."""
    text = re.sub(r" (?=\d:)", " 0", " ".join(str(typed).replace("/", "-").split()))
    try:
        moment = datetime.combine(date.fromisoformat(text), time(23, 59)) if len(text) <= 10 else None
        moment = moment or datetime.fromisoformat(text)
        if 2000 <= moment.year < 3000:
            return moment
    except ValueError:
        pass
    raise InputError(
        f'{place}: {str(typed)[:40]!r} is not a date and time. Write it like "2027-03-01 23:59".'
    )
