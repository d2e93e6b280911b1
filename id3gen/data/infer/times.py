"""Working out how a column spells times of day or durations, and reading many of them at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.numbers import ParsedColumn, all_edited
from id3gen.data.tally import Tally
from id3gen.errors import quoted
from id3gen.interface import option
from id3gen.model.columns import Kind, SourceType
from id3gen.model.times import SECONDS_IN, TIME_PATTERN, UNIT_LETTERS, ZONE_PATTERN, DurationFormat

_TWO_PARTS = r"^[0-9]+:[0-9]{2}([.][0-9]+)?$"
_LONGER_THAN_TWO_PARTS = r"^[0-9]+:[0-9]{2}[:.][0-9]"
_WITH_UNITS = r"^([0-9.]+ ?[A-Za-z]+,? ?)+$"
_TWO_UNITS = r"^([0-9.]+ ?[A-Za-z]+,? ?){2,}$"
_ISO_DURATION = r"^P([0-9.]+D)?(T([0-9.]+[HMS])+)?$"


class Clocks(NamedTuple):
    """The times of day that follow dates."""

    seconds: Array
    """Since midnight. NaN is junk."""
    offsets: Array
    """The seconds by which each is ahead of UTC."""
    has_zones: bool


def _groups(texts: pl.Series, pattern: str) -> pl.DataFrame:
    return texts.str.extract_groups(f"^(?P<whole>{pattern})$").struct.unnest()


def _numbers(texts: pl.Series) -> Array:
    return texts.cast(pl.Float64).fill_null(0).to_numpy()


def _is(texts: pl.Series, *wanted: str) -> Array:
    return texts.is_in(wanted).fill_null(False).to_numpy()


def _seconds(groups: pl.DataFrame) -> Array:
    hour, has_half = _numbers(groups["hour"]), groups["half"].is_not_null().to_numpy()
    is_time = groups["whole"].is_not_null().to_numpy() & (hour <= np.where(has_half, 12, 23))
    hour = np.where(has_half, hour % 12 + 12 * _is(groups["half"], "P", "p"), hour)
    return np.where(
        is_time, 3600 * hour + 60 * _numbers(groups["minute"]) + _numbers(groups["second"]), np.nan
    )


def parse_times(texts: pl.Series) -> Array:
    """`parse_time` for every text, with NaN for junk."""
    return _seconds(_groups(texts.str.strip_chars(" "), TIME_PATTERN))


def parse_clocks(texts: pl.Series) -> Clocks:
    groups = _groups(texts, TIME_PATTERN + ZONE_PATTERN)
    offsets = 3600 * _numbers(groups["zone_hours"]) + 60 * _numbers(groups["zone_minutes"])
    signed = np.where(_is(groups["sign"], "-"), -offsets, offsets)
    return Clocks(_seconds(groups), signed, has_zones=bool((groups["zone"] != "").any()))


def parse_durations(texts: pl.Series, format: DurationFormat) -> Array:
    """`format.parse` for every text, with NaN for junk."""
    plain, seconds = all_edited(texts, format.edits), np.full(len(texts), np.nan)
    for pattern in reversed(format.patterns):
        groups = _groups(plain, pattern)
        days, *clock = (
            _numbers(groups[unit] + "e6") * size if unit in groups else 0.0
            for unit, size in SECONDS_IN.items()
        )
        sign = np.where(_is(groups["sign"], "-"), -1, 1) if "sign" in groups else 1
        fits = groups["whole"].str.contains("[0-9]").fill_null(False).to_numpy()
        seconds = np.where(fits, np.round(days + sign * sum(clock)) / 1e6, seconds)
    return seconds


def shows_minutes_first(texts: pl.Series) -> bool:
    """Beside `1:02:10` or `3:45.2`, `26:15` is minutes and seconds."""
    return bool(texts.str.contains(_TWO_PARTS).any() and texts.str.contains(_LONGER_THAN_TWO_PARTS).any())


def _duration_format(texts: pl.Series, minutes_first: bool) -> DurationFormat:
    with_units = texts.filter(texts.str.contains(_WITH_UNITS))
    words = set(with_units.str.extract_all("[A-Za-z]+").explode().drop_nulls().unique())
    units = {word for word in words if word.lower() in UNIT_LETTERS}
    return DurationFormat(
        minutes_first=minutes_first,
        units=() if units <= {"day", "days"} else tuple(sorted(units)),
        iso=bool(texts.str.contains(_ISO_DURATION).any()),
    )


def _have_units_of_time(texts: pl.Series, units: Sequence[str], heading: Heading) -> bool:
    """It takes two different units: `5m` may be metres, and `3 days` is as good a category.

    Single letters need more, since `4D` and `4H` are seats or cards, and the `m` beside `10d` is a month.
    """
    if len({UNIT_LETTERS[word.lower()] for word in units}) < 2:
        return False
    if heading.says_duration or texts.str.contains(_TWO_UNITS).any():
        return True
    return any(len(word) > 1 for word in units) or set(units) <= {"h", "m", "s"}


def read_durations(tally: Tally, present: Array, minutes_first: bool) -> ParsedColumn:
    format = _duration_format(tally.unpadded.filter(present), minutes_first)
    return ParsedColumn(Kind.DURATION, parse_durations(tally.texts, format), duration_format=format)


def _are_durations(are_expected: bool, as_times: Array, as_durations: Array) -> bool:
    """The reading that leaves less junk counts. Times of day would not all lie in its first hour."""
    junk_as_times, junk_as_durations = np.isnan(as_times).sum(), np.isnan(as_durations).sum()
    if junk_as_times != junk_as_durations:
        return bool(junk_as_durations < junk_as_times)
    return are_expected or not (as_times >= SECONDS_IN["hours"]).any()


def read_times(
    tally: Tally, present: Array, two_parts: str | None, expects_durations: bool = False
) -> ParsedColumn | None:
    """As times of day or as durations. `two_parts` is the user's word on a duration such as `26:15`."""
    if tally.type is SourceType.TIME:
        return ParsedColumn(Kind.TIME, parse_times(tally.texts))
    texts, heading = tally.unpadded.filter(present), Heading(tally.name)
    has_two_parts = bool(texts.str.contains(_TWO_PARTS).any())
    minutes_first = has_two_parts and (two_parts == "m:ss" if two_parts else shows_minutes_first(texts))
    format = _duration_format(texts, minutes_first)
    has_clocks = texts.str.contains("[0-9]:[0-9]").any()
    is_typed = tally.type is SourceType.DURATION
    if not (is_typed or has_clocks or format.iso or _have_units_of_time(texts, format.units, heading)):
        return None
    durations = ParsedColumn(Kind.DURATION, parse_durations(tally.texts, format), duration_format=format)
    if not is_typed:
        times = ParsedColumn(Kind.TIME, parse_times(tally.texts))
        are_expected = expects_durations or heading.says_duration
        if not _are_durations(are_expected, times.values[present], durations.values[present]):
            return times
    if has_two_parts and not minutes_first and not two_parts:
        durations.notes = [_two_parts_note(tally)]
    return durations


def _two_parts_note(tally: Tally) -> str:
    example = tally.example(int(np.argmax(tally.unpadded.str.contains(_TWO_PARTS).to_numpy())))
    return (
        f"In {quoted(tally.name)}, {example} counts as hours and minutes. "
        f"For minutes and seconds, add {option('durations', 'm:ss')}."
    )
