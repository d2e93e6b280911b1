"""Typed values as text: the inverse of a column's format, for probe rows."""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice

from id3gen.errors import InputError
from id3gen.model.columns import Column, Kind, Part
from id3gen.model.formats import DateFormat, NumberFormat
from id3gen.model.times import UNIT_LETTERS, DurationFormat, duration_text, hours_minutes_seconds
from id3gen.model.values import Value
from id3gen.text import plain_number

_LARGEST_GROUPED = 1e15
_ZONES = {"Z": 0, "-08:00": -8, "+0530": 5.5, "+13": 13}


def typed_cell(column: Column, cell: object) -> object:
    """What the cell means, as a value of Python's own type for it."""
    value = column.read(cell)
    if value is None or not column.part:
        return cell_of(column, value)
    if column.part is Part.HOUR:
        return column.date_format.parse_timestamp(str(cell).strip(" "))
    return column.date_format.parse(str(cell).strip(" "))


def cell_of(column: Column, value: Value) -> object:
    """A cell that has this value, for a column that is no part."""
    if isinstance(value, float) and column.kind is Kind.TIME:
        return (datetime.min + timedelta(seconds=value)).time()
    if isinstance(value, float) and column.kind is Kind.DURATION:
        return timedelta(seconds=value)
    return value


def as_text(column: Column, value: object) -> str:
    """The simplest text that the column reads as this value."""
    if isinstance(value, float):
        return plain_number(value).replace(".", column.number_format.decimal)
    if isinstance(value, timedelta):
        return duration_text(value.total_seconds())
    return "" if value is None else str(value)


def _spellings(column: Column, cell: object) -> Iterator[str]:
    if isinstance(cell, datetime):
        yield from _timestamp_spellings(column.date_format, cell)
    elif isinstance(cell, date):
        yield from _date_spellings(column.date_format, cell)
        if column.date_format.utc:
            yield from _timestamp_spellings(column.date_format, datetime.combine(cell, time(0, 15)))
    elif isinstance(cell, time):
        yield from _time_spellings(cell)
    elif isinstance(cell, timedelta):
        yield from _duration_spellings(column.duration_format, cell)
    elif isinstance(cell, float) and math.isfinite(cell) and not column.number_format.is_plain:
        yield from _number_spellings(column.number_format, cell)


def other_spellings(column: Column, cell: object) -> list[str]:
    """The ways in which the training file could have written a typed cell."""
    texts, value = list(_spellings(column, cell)), column.read(cell)
    lookalikes = column.number_format.lookalikes | column.date_format.lookalikes
    texts += [text.replace(plain, odd) for odd, plain in lookalikes.items() for text in texts]
    faithful = []
    for text in dict.fromkeys(texts):
        # Not every value has every spelling: a year of two digits cannot be 1950.
        with suppress(InputError):
            if column.read(text) == value:
                faithful.append(text)
    return faithful


def _number_spellings(format: NumberFormat, number: float) -> Iterator[str]:
    yield plain_number(number)
    size = plain_number(abs(number))
    figures = [size.replace(".", format.decimal)]
    if 1000 <= abs(number) < _LARGEST_GROUPED:
        grouped = f"{Decimal(size):,f}"
        figures += [
            grouped.translate({ord(","): mark, ord("."): format.decimal}) for mark in format.thousands
        ]
    for figure in figures:
        decorated = f"{format.currency}{figure}{format.unit}"
        yield f"-{decorated}" if number < 0 else decorated
        if number < 0 and format.brackets:
            yield f"({decorated})"


def _date_spellings(format: DateFormat, day: date) -> Iterator[str]:
    names = [name.title() for name, month in format.months.items() if month == day.month]
    months_and_days = [
        (f"{day.month:02}", f"{day.day:02}"),
        *((month, str(day.day)) for month in (str(day.month), *names)),
    ]
    for pattern in format.patterns:
        for month, day_of_month in months_and_days:
            parts = {"Y": f"{day.year:04}", "y": f"{day.year % 100:02}", "M": month, "D": day_of_month}
            yield "".join(parts.get(letter, letter) for letter in pattern)


def _time_spellings(clock: time) -> Iterator[str]:
    yield f"{clock:%H:%M}"
    yield f"{clock.hour}:{clock:%M:%S}.5"
    yield f"{(clock.hour - 1) % 12 + 1}:{clock:%M:%S} {'AM' if clock.hour < 12 else 'PM'}"


def _timestamp_spellings(format: DateFormat, moment: datetime) -> Iterator[str]:
    for day in (str(moment.date()), *islice(_date_spellings(format, moment), 1)):
        for clock in _time_spellings(moment.time()):
            yield f"{day} {clock}"
            if (".", ":") in format.time_edits:
                yield f"{day} {clock.replace(':', '.')}"
    yield from (f"{day} {moment:%H:%M}" for day in _date_spellings(format, moment))
    for zone, hours in _ZONES.items() if format.utc else ():
        with suppress(OverflowError):
            yield (moment + timedelta(hours=hours)).isoformat() + zone


def _duration_spellings(format: DurationFormat, duration: timedelta) -> Iterator[str]:
    yield str(duration)
    hours, minutes, seconds = hours_minutes_seconds(abs(duration.total_seconds()))
    amounts = {"d": hours // 24, "h": hours % 24, "m": minutes, "s": plain_number(seconds)}
    yield f"{hours}:{minutes:02}"
    last_part = duration_text(duration.total_seconds()).rpartition(":")[2]
    yield from (f"{60 * hours + minutes}:{last_part}", last_part)
    if format.iso:
        yield "P{d}DT{h}H{m}M{s}S".format(**amounts)
    if words := {UNIT_LETTERS[word.lower()]: word for word in format.units}:
        yield " ".join(
            f"{amount}{words.get(unit, unit)}" for unit, amount in amounts.items() if amount not in (0, "0")
        )
