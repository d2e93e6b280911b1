"""A column's kind, and how one input value is read as that kind."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Any

from id3gen.errors import InputError, quoted

Value = str | float | None
"""A value after reading: a category, a double, an ISO date, or None for missing."""

MARKERS = ("", "?", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan")
TRUE_WORDS = ("true", "t", "yes", "1")
FALSE_WORDS = ("false", "f", "no", "0")
ISO_FORMAT = "Y-M-D"
FIRST_SHORT_YEAR = 69
"""Two-digit years from here up are 19xx, as in POSIX."""

NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity|nan)", re.ASCII | re.IGNORECASE)
_DATE_PARTS = {
    "Y": "(?P<year>[0-9]{4})",
    "y": "(?P<year>[0-9]{2})",
    "M": "(?P<month>[0-9]{1,2})",
    "D": "(?P<day>[0-9]{1,2})",
}


class Kind(StrEnum):
    CATEGORY = "category"
    NUMBER = "number"
    BOOLEAN = "boolean"
    DATE = "date"

    @property
    def ordered(self) -> bool:
        return self in (Kind.NUMBER, Kind.DATE)


def date_pattern(date_format: str) -> str:
    """A regular expression for a format such as `D/M/Y`, with any time of day after it."""
    day = "".join(_DATE_PARTS.get(c) or ("[.]" if c == "." else c) for c in date_format)
    if date_format == ISO_FORMAT:
        day = day.replace("{1,2}", "{2}")
    return day + "($|[ T])"


def parse_date(text: str, date_format: str) -> str | None:
    found = re.match(date_pattern(date_format), text)
    if not found:
        return None
    year = int(found["year"])
    if len(found["year"]) == 2:
        year += 1900 if year >= FIRST_SHORT_YEAR else 2000
    try:
        return date(year, int(found["month"]), int(found["day"])).isoformat()
    except ValueError:
        return None


def is_null(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA has no truth value
        return True


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    header: str = ""
    """The name as the training file spelled it, where that was not `name`."""
    missing: tuple[str, ...] = MARKERS
    categories: tuple[str, ...] = ()
    """For a boolean, its word for false and then its word for true."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Other texts that stand for a category."""
    replacements: tuple[tuple[str, str], ...] = ()
    """Applied in order to the text of a number or date, to make it plain."""
    date_formats: tuple[str, ...] = ()
    """Formats that are accepted besides ISO."""
    whole: bool = False
    fits_float: bool = True
    """Whether training values stay on their side of each threshold when rounded to 32 bits."""

    @cached_property
    def sentinels(self) -> tuple[float, ...]:
        """Numbers that mean missing, such as 999."""
        numbers = (float(marker) for marker in self.missing if NUMBER.fullmatch(marker))
        return tuple(sorted({number for number in numbers if math.isfinite(number)}))

    def read(self, value: Any) -> Value:
        if is_null(value):
            return None
        if not self.kind.ordered:
            return self._category(str(value))
        if isinstance(value, str) or self.kind is Kind.DATE:
            value = str(value).strip(" ")
            if value in self.missing:
                return None
        try:
            return self._number(value) if self.kind is Kind.NUMBER else self._date(value)
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"Column {quoted(self.name)} needs a {self.kind}, not {quoted(value)}."
            ) from None

    def _category(self, text: str) -> str | None:
        if text in self.missing:
            return None
        text = self.spellings.get(text, text)
        if self.kind is Kind.BOOLEAN and text.lower() in TRUE_WORDS + FALSE_WORDS:
            return self.categories[text.lower() in TRUE_WORDS]
        return text

    def _plain(self, text: str) -> str:
        for old, new in self.replacements:
            text = text.replace(old, new)
        return text.strip(" ")

    def _number(self, value: Any) -> float | None:
        if isinstance(value, str):
            value = self._plain(value)
            if value and not NUMBER.fullmatch(value):
                raise ValueError(value)
        number = float(value)
        return None if math.isnan(number) or number in self.sentinels else number

    def _date(self, text: str) -> str:
        for date_format in (ISO_FORMAT, *self.date_formats):
            if day := parse_date(self._plain(text), date_format):
                return day
        raise ValueError(text)
