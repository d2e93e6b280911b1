"""Working out how a column spells its dates, and reading many of them at once."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.data.infer.headings import Heading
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
_SIGNS_OF_TIME_EDITS: dict[Edit, str] = {
    (".", ":"): r"^[^.:]{6,}[0-9][ T][0-9]{1,2}\.[0-9]{2}",  # 01-MAR-24 10.30.00
    (", ", " "): r"[0-9], [0-9]{1,2}[:.][0-9]{2}",  # 3/1/2024, 10:30
    ("  ", " "): r"[0-9]  [0-9]{1,2}[:.][0-9]{2}",  # 3/1/2024  10:30
}
_MONTHS, _MOST_DAYS = 12, 31
_ORDERS = ("dmy", "mdy", "ymd")


class _Day(NamedTuple):
    number: int
    pattern: str


class _DaysAndClocks(NamedTuple):
    """Texts, each as a day and a time."""

    days: list[str]
    """The distinct ones."""
    day_codes: Array
    clocks: Clocks
    clock_codes: Array


def may_be_dates(texts: pl.Series) -> bool:
    return bool(texts.str.contains(f"{_DAY}|^ *({_YEAR_MONTH}) *$").any())


def are_months_with_points(texts: pl.Series) -> bool:
    """Each `03.2024` is a number too, but a number would have no zero in front."""
    all_fit = texts.str.contains(rf"^ *(0[1-9]|1[0-2])\.{_YEAR} *$").all()
    return bool(all_fit and texts.str.contains("^ *0").any())


def _all_as_pairs(texts: pl.Series, pattern: str) -> list[tuple[str, int]]:
    """The pattern's two groups for each text, or nothing unless all of them fit."""
    if not texts.str.contains(f"^ *{pattern} *$").all():
        return []
    return [
        (first, int(second)) for first, second in texts.str.extract_groups(pattern).struct.unnest().rows()
    ]


def _are_seasons_or_weeks(texts: pl.Series) -> bool:
    """`2011-12` is a month, but not among `2012-13` and `2013-14`, nor among `2011-13` and `2011-14`."""
    pairs = _all_as_pairs(texts, f"({_YEAR})[-/]([0-9]{{2}})")
    are_seasons = bool(pairs) and all((int(year) + 1) % 100 == number for year, number in pairs)
    return are_seasons or any(number > _MONTHS for _, number in pairs)


def _are_days_of_months(texts: pl.Series, heading: Heading) -> bool:
    """`Mar-24` may be a day. So many years would not be given for only some months, nor run up to 31."""
    pairs = _all_as_pairs(texts, "([A-Za-z]{3})-([0-9]{2})")
    months, numbers = {month for month, _ in pairs}, {number for _, number in pairs}
    if not numbers or min(numbers) < 1 or max(numbers) > _MOST_DAYS:
        return False
    if heading.says_day:
        return True
    return len(numbers) > _MONTHS and (len(months) < _MONTHS or max(numbers) == _MOST_DAYS)


def only_look_like_months(texts: pl.Series, heading: Heading) -> bool:
    return _are_seasons_or_weeks(texts) or _are_days_of_months(texts, heading)


def _days_and_clocks(texts: pl.Series, edits: Sequence[Edit], time_start: str = "") -> _DaysAndClocks:
    plain = all_edited(texts, edits)
    days = plain.str.extract(f"^({_DAY}|(?:{_YEAR_MONTH})$)(?:$|[ T]{time_start})").fill_null("")
    rests = pl.select(plain.str.slice(days.str.len_chars() + 1)).to_series()
    distinct_days, day_codes = encode(days)
    # Without their fractions, times repeat.
    distinct_rests, clock_codes = encode(
        rests.str.replace(r"^([0-9]+:[0-9]{2}:[0-9]{2})[.,:][0-9]+", "${1}.0")
    )
    return _DaysAndClocks(
        distinct_days.to_list(), day_codes, parse_clocks(distinct_rests.replace("", "00:00")), clock_codes
    )


def _parsed(split: _DaysAndClocks, numbers: Sequence[float], format: DateFormat) -> ParsedColumn:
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
    split = _days_and_clocks(texts, format.edits)
    numbers = []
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
    time_edits = tuple(
        edit for edit in TIME_EDITS if tally.texts.str.contains(_SIGNS_OF_TIME_EDITS[edit]).any()
    )
    split = _days_and_clocks(
        tally.texts, [*lookalikes.items(), *time_edits], time_start="[0-9]{1,2}:[0-9]{2}"
    )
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
    has_zones = tally.type is SourceType.ZONED_TIMESTAMP or split.clocks.has_zones
    format = DateFormat(
        patterns=tuple(sorted({day.pattern for day in days if day} - {ISO_PATTERN})),
        month_names=_month_names([text for text, day in zip(texts, days, strict=True) if day]),
        lookalikes=lookalikes,
        time_edits=time_edits,
        utc=trained.date_format.utc if trained else has_zones,
    )
    parsed = _parsed(split, [day.number if day else np.nan for day in days], format)
    parsed.ambiguity, parsed.has_zones = ambiguity, has_zones
    if has_zones:
        parsed.notes = [
            f"Column {quoted(tally.name)} has time zones, so it counts in UTC. "
            "To learn local times, drop the zones."
        ]
    return parsed
