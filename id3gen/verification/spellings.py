"""Typed values as text: the inverse of a column's format, for probe rows."""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal

from id3gen.errors import InputError
from id3gen.model.columns import Column
from id3gen.model.formats import DateFormat, NumberFormat
from id3gen.model.values import Value
from id3gen.text import plain_number

_LARGEST_GROUPED = 1e15


def as_text(column: Column, value: object) -> str:
    """The simplest text that the column reads as this value."""
    if isinstance(value, float):
        return plain_number(value).replace(".", column.number_format.decimal)
    return "" if value is None else str(value)


def other_spellings(column: Column, value: Value) -> list[str]:
    """The ways in which the training file could have written a number or a date."""
    if isinstance(value, date):
        texts = list(_date_spellings(column.date_format, value))
    elif isinstance(value, float) and math.isfinite(value) and not column.number_format.is_plain:
        texts = list(_number_spellings(column.number_format, value))
    else:
        return []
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
