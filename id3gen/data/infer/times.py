"""Working out how a column spells times of day or durations, and reading many of them at once."""

from typing import NamedTuple

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.numbers import ParsedColumn, all_edited
from id3gen.data.tally import Tally
from id3gen.model.columns import Kind, SourceType
from id3gen.model.times import SECONDS_IN, TIME_PATTERN, UNIT_LETTERS, ZONE_PATTERN, DurationFormat

_TWO_PARTS = r"^[0-9]+:[0-9]{2}([.][0-9]+)?$"
_LONGER_THAN_TWO_PARTS = r"^[0-9]+:[0-9]{2}[:.][0-9]"
_WITH_UNITS = r"^([0-9.]+ ?[A-Za-z]+,? ?)+$"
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


def _duration_format(texts: pl.Series) -> DurationFormat:
    with_units = texts.filter(texts.str.contains(_WITH_UNITS))
    words = set(with_units.str.extract_all("[A-Za-z]+").explode().drop_nulls().unique())
    units = {word for word in words if word.lower() in UNIT_LETTERS}
    return DurationFormat(
        minutes_first=bool(
            texts.str.contains(_TWO_PARTS).any() and texts.str.contains(_LONGER_THAN_TWO_PARTS).any()
        ),
        units=() if units <= {"day", "days"} else tuple(sorted(units)),
        iso=bool(texts.str.contains(_ISO_DURATION).any()),
    )


def _are_measures_of_time(texts: pl.Series, format: DurationFormat) -> bool:
    """Only clocks or a mixture of units show it: `5m` may be metres, and `3 days` is as good a category."""
    letters = {UNIT_LETTERS[word.lower()] for word in format.units}
    return format.iso or len(letters) > 1 or bool(texts.str.contains("[0-9]:[0-9]").any())


def read_durations(tally: Tally, present: Array, trained: DurationFormat | None = None) -> ParsedColumn:
    """The `trained` format says what `26:15` means."""
    format = _duration_format(tally.unpadded.filter(present))
    if trained:
        format = DurationFormat(trained.minutes_first, format.units, format.iso)
    return ParsedColumn(Kind.DURATION, parse_durations(tally.texts, format), duration_format=format)


def read_times(tally: Tally, present: Array) -> ParsedColumn | None:
    """As times of day or, where that leaves more junk or the column says otherwise, as durations."""
    texts = tally.unpadded.filter(present)
    format = _duration_format(texts)
    if tally.type is not SourceType.DURATION and not _are_measures_of_time(texts, format):
        return None
    durations, times = read_durations(tally, present), ParsedColumn(Kind.TIME, parse_times(tally.texts))
    if tally.type in (SourceType.TIME, SourceType.DURATION):
        return times if tally.type is SourceType.TIME else durations
    more_durations = np.isnan(times.values[present]).sum() - np.isnan(durations.values[present]).sum()
    return (
        durations
        if more_durations > 0 or (more_durations == 0 and Heading(tally.name).says_duration)
        else times
    )
