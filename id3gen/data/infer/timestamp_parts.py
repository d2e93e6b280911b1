"""The hour and the weekday of a column of timestamps, as inputs of their own."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from id3gen.arrays import Array
from id3gen.data.infer.kinds import Profile
from id3gen.data.infer.numbers import ParsedColumn
from id3gen.data.infer.source import integer_bits
from id3gen.data.tally import Tally, WholeColumn
from id3gen.errors import quoted
from id3gen.model.columns import Column, Kind, Part
from id3gen.model.times import WEEKDAYS

_HOURS = np.arange(24.0)


def weekdays(days: Array) -> Array:
    """Of day numbers. Monday is 0."""
    return np.asarray((days - 1) % len(WEEKDAYS))


def _part_of(dates: Column, part: Part) -> Column:
    name = ("UTC " if dates.date_format.utc else "") + f"{part} of {dates.name}"
    column = structs.replace(dates, name=name, part=part, of=dates.name)
    if part is Part.WEEKDAY:
        return structs.replace(column, kind=Kind.CATEGORY, categories=WEEKDAYS)
    assert dates.source
    source = structs.replace(dates.source, bits=integer_bits(_HOURS[0], _HOURS[-1]))
    return structs.replace(column, kind=Kind.NUMBER, whole=True, source=source)


def _profile(column: Column, code_of_text: Array, counts: Array) -> Profile:
    """Each hour or weekday comes with a code. Those of hours that never occur are dropped."""
    if column.part is Part.WEEKDAY:
        return Profile(column, code_of_text, counts)
    is_kept = np.append(True, counts[1:] > 0)
    return Profile(column, (np.cumsum(is_kept) - 1)[code_of_text], counts[is_kept], _HOURS[is_kept[1:]])


def _size(column: Column) -> int:
    return 1 + len(column.categories or _HOURS)


def _profile_part(tally: Tally, dates: Profile, part: Part, numbers: Array) -> Profile:
    column = _part_of(dates.column, part)
    codes = np.where(dates.code_of_text > 0, numbers + 1, 0).astype(int)
    return _profile(column, codes, np.bincount(codes, tally.counts, _size(column)))


def with_parts(tally: Tally, dates: Profile, reading: ParsedColumn) -> Profile:
    """A part that never changes is of no use, and nor is the weekday of months or of less than a week."""
    hours = reading.hours[dates.code_of_text > 0]
    parts, notes = [], list(dates.notes)
    if np.isnan(hours).any():
        example = tally.example(int(np.argmax(np.isnan(reading.hours) & (dates.code_of_text > 0))))
        notes.append(
            f"The hour of {quoted(tally.name)} is not used, since the time in {example} is not understood."
        )
    elif len(np.unique(hours)) > 1:
        parts.append(_profile_part(tally, dates, Part.HOUR, reading.hours))
    is_monthly = len(np.unique(_days_of_month(dates.values))) == 1
    if len(dates.values) >= len(WEEKDAYS) and not is_monthly and len(np.unique(weekdays(dates.values))) > 1:
        parts.append(_profile_part(tally, dates, Part.WEEKDAY, weekdays(reading.values)))
    return replace(dates, parts=parts, notes=notes)


def _days_of_month(days: Array) -> Array:
    calendar_days = np.datetime64("0001-01-01") + (days - 1).astype("m8[D]")
    result: Array = calendar_days - calendar_days.astype("M8[M]")
    return result


def _code(value: str | float | None) -> int:
    if isinstance(value, str):
        return ("", *WEEKDAYS).index(value)
    return 0 if value is None else int(value) + 1


def with_whole_parts(dates: Profile, sampled: Profile, whole_column: WholeColumn) -> Profile:
    """The parts that a sample has shown, counted over the whole column."""
    parts = []
    for part in (each.column.part for each in sampled.parts if each.column.part):
        column = _part_of(dates.column, part)
        counts = np.zeros(_size(column))
        for value, count in whole_column.counts(column):
            counts[_code(value)] += count
        parts.append(_profile(column, np.empty(0, int), counts))
    return replace(dates, parts=parts, notes=sampled.notes)
