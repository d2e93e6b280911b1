"""Times of day and durations. The value of either is a number of seconds.

Generated code repeats the steps of `parse_time` and `DurationFormat.parse`.
"""

import re
from functools import cached_property

from id3gen.model.edits import Edit, edited
from id3gen.model.stored import Stored

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY_SECONDS = 86_400
TIME_PATTERN = (
    "(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9])(?:[.,:][0-9]+)?)?"
    r"(?:[ \u202f]?(?P<half>[AaPp])[Mm])?"  # Browsers and spreadsheets write a narrow space.
)
_OFFSET = "(?P<sign>[-+])(?P<zone_hours>[01][0-9])(?::?(?P<zone_minutes>[0-5][0-9]))?"
ZONE_PATTERN = f" ?(?P<zone>(?:Z|UTC|GMT)?(?:{_OFFSET})?)"
SECONDS_IN = {"days": DAY_SECONDS, "hours": 3600, "minutes": 60, "seconds": 1}
UNIT_LETTERS = {
    **dict.fromkeys(("d", "day", "days"), "d"),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), "h"),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), "m"),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), "s"),
}
_SIXTIETHS = "[0-5][0-9](?:[.][0-9]+)?"
_AMOUNT = "[0-9]{1,6}(?:[.][0-9]+)?"
_CLOCK = (
    "(?:(?P<days>-?[0-9]{1,6})d)?"
    f"(?:(?P<sign>[-+]?)(?P<hours>[0-9]{{1,6}}):(?P<minutes>[0-5][0-9])(?::(?P<seconds>{_SIXTIETHS}))?)?"
)
_MINUTES_AND_SECONDS = f"(?:(?P<minutes>[0-9]{{1,6}}):)?(?P<seconds>{_SIXTIETHS})"
_WITH_UNITS = "P?" + "".join(f"(?:(?P<{unit}>{_AMOUNT}){unit[0]})?" for unit in SECONDS_IN)
_DAY_EDITS = ((" days", "d"), (" day", "d"), ("d,", "d"), ("d ", "d"))
"""They shorten the `1 day, 2:03:04` of Python, and the `1 days 02:03:04` of pandas and of databases."""


def seconds_of(found: re.Match[str]) -> int:
    """For a match of TIME_PATTERN. A fraction of a second is dropped."""
    hour, half = int(found["hour"]), found["half"]
    if hour > (12 if half else 23):
        raise ValueError(found[0])
    if half:
        hour = hour % 12 + (12 if half in "Pp" else 0)
    return 3600 * hour + 60 * int(found["minute"]) + int(found["second"] or 0)


def offset_of(found: re.Match[str]) -> int:
    """For a match of ZONE_PATTERN: the seconds by which it is ahead of UTC."""
    seconds = 3600 * int(found["zone_hours"] or 0) + 60 * int(found["zone_minutes"] or 0)
    return -seconds if found["sign"] == "-" else seconds


def parse_time(text: str) -> float:
    found = re.fullmatch(TIME_PATTERN, text)
    if not found:
        raise ValueError(text)
    return float(seconds_of(found))


class DurationFormat(Stored, frozen=True):
    """A duration may always be written as `26:15:00`, `26:15` or `1 day, 2:15:00`."""

    minutes_first: bool = False
    """Whether `26:15` is minutes and seconds, and `58.9` is seconds, as in a race's results."""
    units: tuple[str, ...] = ()
    """The words that may follow numbers, as in `1h 30min`."""
    iso: bool = False
    """Whether it may be written as `PT1H30M`."""

    @property
    def has_units(self) -> bool:
        return bool(self.units) or self.iso

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        """What leaves each unit as one small letter, without spaces."""
        edits = [("PT", ""), ("DT", "D"), *((each, each.lower()) for each in "DHMS")] if self.iso else []
        words = sorted(self.units, key=lambda word: (-len(word), word))
        edits += [(word, UNIT_LETTERS[word.lower()]) for word in words if word not in ("d", "h", "m", "s")]
        edits += _DAY_EDITS
        for letter in sorted({UNIT_LETTERS[word.lower()] for word in self.units}):
            edits += [(f" {letter}", letter), (f"{letter},", letter), (f"{letter} ", letter)]
        return tuple(dict.fromkeys(edits))

    @cached_property
    def patterns(self) -> tuple[str, ...]:
        """Regular expressions for edited text. The first that fits counts."""
        first = (_MINUTES_AND_SECONDS,) if self.minutes_first else ()
        return (*first, _CLOCK, _WITH_UNITS) if self.has_units else (*first, _CLOCK)

    def parse(self, text: str) -> float:
        """To the microsecond. The sign of the clock is not that of the days: `-1 days +23:00:00`."""
        plain = edited(text, self.edits)
        for pattern in self.patterns:
            if (found := re.fullmatch(pattern, plain)) and found.lastindex:
                parts = found.groupdict()
                days, *clock = (
                    float(f"{parts.get(unit) or 0}e6") * size for unit, size in SECONDS_IN.items()
                )
                return round(days + (-sum(clock) if parts.get("sign") == "-" else sum(clock))) / 1e6
        raise ValueError(text)


def hours_minutes_seconds(seconds: float) -> tuple[int, int, float]:
    """Of a number that is not negative."""
    minutes, micros = divmod(round(seconds * 1e6), 60 * 10**6)
    return minutes // 60, minutes % 60, micros / 1e6


def duration_text(seconds: float) -> str:
    hours, minutes, rest = hours_minutes_seconds(abs(seconds))
    text = f"{hours}:{minutes:02}:{rest:09.6f}".rstrip("0").removesuffix(".")
    return f"-{text}" if seconds < 0 else text


def time_text(seconds: float, *, with_seconds: bool = False) -> str:
    """It sorts as the time does."""
    text = duration_text(seconds).zfill(8)
    return text if with_seconds else text.removesuffix(":00")
