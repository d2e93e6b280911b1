"""A program's inputs as the fields of a C struct."""

import dataclasses
import math
from dataclasses import dataclass
from datetime import date

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.lower.program import Input
from id3gen.model.columns import Column, Kind
from id3gen.model.decimals import LARGEST_SINGLE
from id3gen.model.sentences import spoken
from id3gen.model.values import Threshold
from id3gen.targets.c import text as c_text
from id3gen.targets.c.symbols import LONGEST_NOTE, Member, Symbols
from id3gen.targets.code import Code

_LARGEST_INT = 2**31 - 1
_INT = Code("int32_t")


@dataclass
class Field:
    column: Column
    name: Code
    type: Code
    note: Code
    missing: Code
    """The constant that means missing."""
    thresholds: list[float] = dataclasses.field(default_factory=list)
    is_sentinel: Code | None = None
    """The test for numbers that mean missing. Such a field is first copied to a local variable."""
    unseen: Code | None = None
    from_text: Code | None = None
    members: dict[str, Member] = dataclasses.field(default_factory=dict)

    @property
    def is_floating(self) -> bool:
        return self.type in ("double", "float")

    @property
    def value(self) -> str:
        return self.name if self.is_sentinel else f"row->{self.name}"

    def literal(self, bound: Threshold) -> str:
        """For every value that the field can hold, `<=` this is the same as `<=` the bound."""
        if isinstance(bound, date):
            return str(bound.year * 10000 + bound.month * 100 + bound.day)
        if self.type == "float":
            return c_text.float_literal(c_text.floats_around(bound)[0])
        return repr(bound) if self.type == "double" else str(math.floor(bound))


def field_for(source: Input, symbols: Symbols, numbers: str) -> Field:
    column = source.column
    name = symbols.field(column.name)
    note = c_text.comment("" if name == column.name else spoken(column.name)[:LONGEST_NOTE])
    if column.kind is Kind.DATE:
        note = Code(f"{note}: a day as YYYYMMDD" if note else "a day as YYYYMMDD")
        return Field(column, name, _INT, note, symbols.own["NO_DATE"])
    if column.kind is Kind.NUMBER:
        field = Field(column, name, _INT if numbers == "int" else Code(numbers), note, symbols.own["MISSING"])
        field.thresholds = [bound for bound in source.thresholds if isinstance(bound, float)]
        _refuse_inexact(field)
        field.is_sentinel = _sentinel_test(field)
        return field
    group = name.rstrip("_")
    return Field(
        column,
        name,
        type=symbols.lower(group),
        note=note,
        missing=symbols.upper(f"{group}_missing"),
        unseen=symbols.upper(f"{group}_unseen"),
        from_text=symbols.lower(f"{group}_from_text"),
        members={category: symbols.member(group, category) for category in column.categories},
    )


def _sentinel_test(field: Field) -> Code | None:
    sentinels = list(field.column.sentinels)
    if not field.is_floating:
        sentinels = [number for number in sentinels if number.is_integer() and abs(number) <= _LARGEST_INT]
    return Code(" || ".join(f"row->{field.name} == {field.literal(number)}" for number in sentinels)) or None


def _floats_are_exact(field: Field) -> bool:
    below_thresholds = {c_text.floats_around(bound)[0] for bound in field.thresholds}
    return (
        field.column.fits_float
        and len(below_thresholds) == len(field.thresholds)
        and all(abs(bound) < LARGEST_SINGLE for bound in field.thresholds)
        and all(c_text.single(number) == number for number in field.column.sentinels)
    )


def _refuse_inexact(field: Field) -> None:
    column = quoted(field.column.name)
    if field.type == _INT and not field.column.whole:
        numbers, reason = "int", f"column {column} has fractions"
    elif field.type == _INT and any(abs(bound) >= _LARGEST_INT for bound in field.thresholds):
        numbers, reason = "int", f"column {column} needs more than 32 bits"
    elif field.type == "float" and not _floats_are_exact(field):
        numbers, reason = "float", f"32 bits do not tell the values of column {column} apart"
    else:
        return
    raise InputError(
        f"{option('numbers', numbers)} cannot be exact: {reason}. Use {option('numbers', 'double')}."
    )
