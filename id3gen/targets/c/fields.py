"""A program's inputs as the fields of a C struct."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.lower.program import Input
from id3gen.model.columns import Column, Kind
from id3gen.model.decimals import LARGEST_SINGLE
from id3gen.model.provenance import Order
from id3gen.model.sentences import spoken
from id3gen.model.times import hours_minutes_seconds
from id3gen.model.values import Threshold
from id3gen.targets.c import text as c_text
from id3gen.targets.c.symbols import LONGEST_NOTE, Enumeration, Member, Symbols
from id3gen.targets.code import Code

INTEGER_BITS = {"int8": 8, "int16": 16, "int": 32}
"""By the value of `--numbers`."""
_DAY_OR_TIME, _AFTER_EVERY_DAY_AND_TIME = Code("int32_t"), Code(99999999)
_MEANINGS = {
    Kind.DATE: "a day as YYYYMMDD",
    Kind.TIME: "whole seconds since midnight",
    Kind.DURATION: "seconds",
}
_EXACT_IN_A_FLOAT = 2**24
_LARGEST_WHOLE_LITERAL = 2**31 - 1


def number_type(numbers: str) -> Code:
    return Code(f"int{INTEGER_BITS[numbers]}_t" if numbers in INTEGER_BITS else numbers)


def largest_integer(numbers: str) -> int:
    """Its negative is the smallest, since the one below that means missing."""
    return int(2 ** (INTEGER_BITS[numbers] - 1)) - 1


@dataclass
class Field:
    column: Column
    name: Code
    type: Code
    note: Code
    missing: Code
    """The constant that means missing."""
    thresholds: list[float] = dataclasses.field(default_factory=list)
    sentinel_test: Code | None = None
    """The test for numbers that mean missing. Such a field is first copied to a local variable."""
    largest: Code | None = None
    """What stands for missing in `or_max`, if some test needs that copy."""
    from_text: Code | None = None
    categories: Enumeration | None = None
    hms: Code | None = None
    """For a time or a duration, the macro that makes seconds of hours, minutes and seconds."""

    def member(self, category: str | None) -> Member:
        """None is missing."""
        assert self.categories
        return (
            Member(self.missing, 0, Code('""'), None)
            if category is None
            else self.categories.members[category]
        )

    @property
    def is_floating(self) -> bool:
        return self.type in ("double", "float")

    @property
    def value(self) -> Code:
        return Code(f"{self.name}_value" if self.sentinel_test else f"row->{self.name}")

    @property
    def or_max(self) -> Code:
        """A copy saves a guard at each test, which is a fifth of a large tree's code."""
        return Code(f"{self.name}_or_max")

    def literal(self, bound: Threshold) -> str:
        """For every value that the field can hold, `<=` this is the same as `<=` the bound."""
        if isinstance(bound, date):
            return str(bound.year * 10000 + bound.month * 100 + bound.day)
        if self.hms and bound.is_integer() and 0 <= bound < _EXACT_IN_A_FLOAT:
            hours, minutes, seconds = hours_minutes_seconds(bound)
            return f"{self.hms}({hours}, {minutes}, {seconds:.0f})"
        if self.type == "float":
            return c_text.float_literal(c_text.floats_around(bound)[0])
        is_whole = bound.is_integer() and abs(bound) <= _LARGEST_WHOLE_LITERAL
        return repr(bound) if self.type == "double" and not is_whole else str(math.floor(bound))


def field_for(source: Input, symbols: Symbols, numbers: str, orders: Mapping[str, Order]) -> Field:
    column = source.column
    name = symbols.field(column.name)
    note = c_text.comment("" if name == column.name else spoken(column.name)[:LONGEST_NOTE])
    if meaning := _MEANINGS.get(column.kind):
        note = Code(f"{note}: {meaning}" if note else meaning)
    hms = symbols.own["HMS"] if column.kind.is_seconds else None
    if column.kind in (Kind.DATE, Kind.TIME):
        missing = symbols.own["NO_DATE" if column.kind is Kind.DATE else "NO_TIME"]
        largest = _AFTER_EVERY_DAY_AND_TIME if source.needs_missing_as_largest else None
        return Field(column, name, _DAY_OR_TIME, note, missing, largest=largest, hms=hms)
    if column.kind.is_amount:
        field = Field(column, name, number_type(numbers), note, symbols.own["MISSING"], hms=hms)
        field.thresholds = [bound for bound in source.thresholds if isinstance(bound, float)]
        _refuse_inexact(field, numbers)
        field.largest = Code(largest_integer(numbers)) if source.needs_missing_as_largest else None
        field.sentinel_test = _sentinel_test(field, numbers)
        return field
    group = name.rstrip("_")
    return Field(
        column,
        name,
        type=symbols.lower(group),
        note=note,
        missing=symbols.upper(f"{group}_missing"),
        from_text=symbols.lower(f"{group}_from_text"),
        categories=symbols.enumeration(group, column.categories, orders[column.name], "unseen", first=1),
    )


def sentinels_that_fit(column: Column, numbers: str) -> list[float]:
    """Of the numbers that mean missing, those that a field can hold."""
    if numbers not in INTEGER_BITS:
        return list(column.sentinels)
    return [each for each in column.sentinels if each.is_integer() and abs(each) <= largest_integer(numbers)]


def _sentinel_test(field: Field, numbers: str) -> Code | None:
    sentinels = sentinels_that_fit(field.column, numbers)
    return Code(" || ".join(f"row->{field.name} == {field.literal(number)}" for number in sentinels)) or None


def _floats_are_exact(field: Field) -> bool:
    below_thresholds = {c_text.floats_around(bound)[0] for bound in field.thresholds}
    return (
        field.column.fits_float
        and len(below_thresholds) == len(field.thresholds)
        and all(abs(bound) < LARGEST_SINGLE for bound in field.thresholds)
        and all(c_text.single(number) == number for number in field.column.sentinels)
    )


def _fits_integers(field: Field, numbers: str) -> bool:
    largest, source = largest_integer(numbers), field.column.source
    values_fit = not (source and source.bits) or source.bits <= INTEGER_BITS[numbers]
    return values_fit and all(-largest <= bound < largest for bound in field.thresholds)


def _refuse_inexact(field: Field, numbers: str) -> None:
    column, wider = quoted(field.column.name), "double"
    if numbers in INTEGER_BITS and not field.column.whole:
        reason = f"column {column} has fractions"
    elif numbers in INTEGER_BITS and not _fits_integers(field, numbers):
        reason = f"column {column} needs more than {INTEGER_BITS[numbers]} bits"
        wider = next((each for each in INTEGER_BITS if _fits_integers(field, each)), wider)
    elif numbers == "float" and not _floats_are_exact(field):
        reason = f"32 bits do not tell the values of column {column} apart"
    else:
        return
    raise InputError(
        f"{option('numbers', numbers)} cannot be exact: {reason}. Use {option('numbers', wider)}."
    )
