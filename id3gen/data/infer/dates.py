"""Working out how a column spells its dates, and reading many of them at once."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.data.infer.numbers import ParsedColumn, all_edited, find_lookalikes
from id3gen.data.infer.times import Clocks, parse_clocks
from id3gen.data.sources.dictionary import encode
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import Column, Kind, SourceType
from id3gen.model.edits import Edit
from id3gen.model.formats import ISO_PATTERN, MONTH_NAMES, MONTH_NUMBERS, TIME_EDITS, DateFormat
from id3gen.model.times import DAY_SECONDS

_DAY = r"([0-9]{1,4}|[A-Za-z]{3,9})([-/., ]{1,2})([0-9]{1,2}|[A-Za-z]{3,9})([-/., ]{1,2})([0-9]{1,4})"
_YEAR = "(?:19|20)[0-9]{2}"
_YEAR_MONTHS = {
    "Y{}M": f"{_YEAR}(-)[0-9]{{2}}|{_YEAR}(/)[0-9]{{1,2}}|{_YEAR}([- ])[A-Za-z]{{3,9}}",
    "M{}Y": f"[0-9]{{1,2}}([-/.]){_YEAR}|[A-Za-z]{{3,9}}([-/., ]{{1,2}}){_YEAR}",
    "M{}y": "[A-Za-z]{3}(-)[0-9]{2}",  # As Excel shows a month. With a space, the number would be a day.
}
"""By their layouts. The group that matches is the mark between the two parts."""
_YEAR_MONTH = "|".join(_YEAR_MONTHS.values())
_SIGNS_OF_TIME_EDITS = (
    r"^[^.:]{6,}[0-9][ T][0-9]{1,2}\.[0-9]{2}",
    r"[0-9], [0-9]{1,2}[:.][0-9]{2}",
    r"[0-9]  [0-9]{1,2}[:.][0-9]{2}",
)
_ORDERS = ("dmy", "mdy", "ymd")


class _Day(NamedTuple):
    number: int
    pattern: str


class _Split(NamedTuple):
    """Texts, each as a day and a time."""

    days: list[str]
    """The distinct ones."""
    day_codes: Array
    clocks: Clocks
    clock_codes: Array


def may_be_dates(texts: pl.Series) -> bool:
    return bool(texts.str.contains(f"{_DAY}|^ *({_YEAR_MONTH}) *$").any())


def are_months_with_points(texts: pl.Series) -> bool:
    """Each `03.2024` is a number too."""
    return bool(texts.str.contains(rf"^ *(0[1-9]|1[0-2])\.{_YEAR} *$").all())


def are_seasons(texts: pl.Series) -> bool:
    """`2011-12` is a month, but not among `2012-13` and `2013-14`."""
    if not texts.str.contains(f"^ *{_YEAR}[-/][0-9]{{2}} *$").all():
        return False
    return all((int(text[:4]) + 1) % 100 == int(text[5:]) for text in texts.str.strip_chars())


def _split(texts: pl.Series, edits: Sequence[Edit], time_start: str = "") -> _Split:
    plain = all_edited(texts, edits)
    days = plain.str.extract(f"^({_DAY}|(?:{_YEAR_MONTH})$)(?:$|[ T]{time_start})").fill_null("")
    rests = pl.select(plain.str.slice(days.str.len_chars() + 1)).to_series()
    distinct_days, day_codes = encode(days)
    # Without their fractions, times repeat.
    distinct_rests, clock_codes = encode(
        rests.str.replace(r"^([0-9]+:[0-9]{2}:[0-9]{2})[.,:][0-9]+", "${1}.0")
    )
    return _Split(
        distinct_days.to_list(), day_codes, parse_clocks(distinct_rests.replace("", "00:00")), clock_codes
    )


def _parsed(split: _Split, numbers: Sequence[float], format: DateFormat) -> ParsedColumn:
    """`numbers` are those of the distinct days, as they are written."""
    days, seconds = np.array(numbers, float).take(split.day_codes), split.clocks.seconds
    if format.utc:
        seconds = seconds - split.clocks.offsets
        days += (seconds // DAY_SECONDS).take(split.clock_codes)
        days[(days < 1) | (days > date.max.toordinal())] = np.nan
    hours = np.where(np.isnan(days), np.nan, (seconds // 3600 % 24).take(split.clock_codes))
    return ParsedColumn(Kind.DATE, days, date_format=format, hours=hours)


def parse_dates(texts: pl.Series, format: DateFormat) -> ParsedColumn:
    """`format.parse` for every text, and the hour of `format.parse_timestamp`."""
    split, numbers = _split(texts, format.edits), []
    for text in split.days:
        try:
            numbers.append(float(format.parse(text).toordinal()))
        except ValueError:
            numbers.append(np.nan)
    return _parsed(split, numbers, format)


def _day_in_layout(text: str, pattern: str) -> _Day | None:
    names = tuple(word for word in re.findall("[a-z]+", text.lower()) if word in MONTH_NUMBERS)
    try:
        return _Day(DateFormat((pattern,), names).parse(text).toordinal(), pattern)
    except ValueError:
        return None


def _first_of_month(text: str) -> _Day | None:
    for layout, regex in _YEAR_MONTHS.items():
        if found := re.fullmatch(regex, text):
            return _day_in_layout(text, layout.format(found[found.lastindex or 0]))
    return None


def _day_in_order(text: str, order: str) -> _Day | None:
    found = re.fullmatch(_DAY, text)
    if not found:
        return _first_of_month(text)
    if len(found[1]) == 4 and found[1].isdigit():
        order = "ymd"
    parts = dict(zip(order, found.group(1, 3, 5), strict=True))
    has_name, has_short_year = parts["m"].isalpha(), len(parts["y"]) == 2
    if has_short_year and has_name and order == "ymd":
        return None  # 25-Dec-24 is never year first.
    if has_short_year and not has_name and found[2] != "/" and len(text) < 8:
        return None  # 1.2.10 is a version.
    letters = {"d": "D", "m": "M", "y": "y" if has_short_year else "Y"}
    first, second, third = (letters[part] for part in order)
    return _day_in_layout(text, first + found[2] + second + found[4] + third)


def _month_names(texts: Sequence[str]) -> tuple[str, ...]:
    """The names in the texts and, in the same style, those of the months that are absent."""
    seen = {word.lower() for text in texts for word in re.findall("[A-Za-z]+", text)}
    lengths = {3 if len(name) == 3 else None for name in seen}
    return tuple(sorted(seen | {name[:length] for name in MONTH_NAMES for length in lengths}))


def _first_disagreement(readings: Sequence[list[_Day | None]]) -> int | None:
    for index, days in enumerate(zip(*readings, strict=True)):
        if len({day and day.number for day in days}) > 1:
            return index
    return None


def _trained_order(column: Column) -> str | None:
    for pattern in column.date_format.patterns:
        # A year of four digits in front says nothing about other dates.
        if not pattern.startswith("Y"):
            return "".join(filter(str.isalpha, pattern)).lower()
    return None


def read_dates(
    tally: Tally, present: Array, order: str | None, trained: Column | None = None
) -> ParsedColumn:
    """`order` is the user's word on day, month and year.

    The `trained` column settles a tie between orders, and says whether times are converted to UTC.
    """
    lookalikes = find_lookalikes(tally.texts.filter(present))
    signs = zip(TIME_EDITS, _SIGNS_OF_TIME_EDITS, strict=True)
    time_edits = tuple(edit for edit, sign in signs if tally.texts.str.contains(sign).any())
    split = _split(tally.texts, [*lookalikes.items(), *time_edits], time_start="[0-9]{1,2}:[0-9]{2}")
    texts = split.days
    readings = {
        each: [_day_in_order(text, each) for text in texts] for each in ([order] if order else _ORDERS)
    }
    failures = {each: days.count(None) for each, days in readings.items()}
    best = [each for each in readings if failures[each] == min(failures.values())]
    if trained and (trained_order := _trained_order(trained)) in best:
        best = [str(trained_order)]
    ambiguity = None
    if (disputed := _first_disagreement([readings[each] for each in best])) is not None:
        ambiguity = InputError(
            f"In column {quoted(tally.name)}, the day and month of "
            f"{tally.example(int(np.argmax(split.day_codes == disputed)))} could be either way round. "
            f"Say which: {' or '.join(option('dates', each) for each in best)}."
        )
    days = readings[best[0]]
    format = DateFormat(
        patterns=tuple(sorted({day.pattern for day in days if day} - {ISO_PATTERN})),
        month_names=_month_names([text for text, day in zip(texts, days, strict=True) if day]),
        lookalikes=lookalikes,
        time_edits=time_edits,
        utc=trained.date_format.utc
        if trained
        else tally.type is SourceType.ZONED_TIMESTAMP or split.clocks.has_zones,
    )
    parsed = _parsed(split, [day.number if day else np.nan for day in days], format)
    parsed.ambiguity = ambiguity
    return parsed
