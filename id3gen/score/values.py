"""Columns of typed values, as arrays."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from id3gen.arrays import Array, look_up
from id3gen.data.meeting import meeting
from id3gen.model.columns import Kind
from id3gen.model.conditions import Region
from id3gen.model.values import Value, as_number


class TypedColumn(NamedTuple):
    """A column of typed values."""

    numbers: Array
    """Numbers, day numbers, or places in `categories`. NaN is missing."""
    categories: Sequence[str] = ()

    @classmethod
    def of(cls, values: Sequence[Value]) -> "TypedColumn":
        places: dict[str, int] = {}

        def number(value: Value) -> float:
            if isinstance(value, str):
                return places.setdefault(value, len(places))
            return math.nan if value is None else as_number(value)

        return cls(np.array(list(map(number, values)), float), list(places))

    @property
    def is_all_missing(self) -> bool:
        return bool(np.isnan(self.numbers).all())

    def recoded(self, codes: Sequence[float], missing: float) -> Array:
        """Each row's code, from one for each of the categories."""
        # Of NaN and a number, fmax gives the number.
        return np.array([*codes, missing]).take(np.fmax(self.numbers, -1).astype(np.intp))

    def value(self, kind: Kind, number: float) -> Value:
        if math.isnan(number):
            return None
        if kind is Kind.DATE:
            return date.fromordinal(int(number))
        return float(number) if kind.ordered else self.categories[int(number)]

    def as_values(self, kind: Kind) -> list[Value]:
        return [self.value(kind, number) for number in self.numbers.tolist()]


class CodedColumn(NamedTuple):
    """A column whose rows may share their values, which spares making one for each."""

    values: TypedColumn
    codes: Array | None = None
    """Each row's place among the values. With None, each has its own."""

    def of_rows(self, rows: Array | slice = slice(None)) -> TypedColumn:
        numbers, categories = self.values
        return TypedColumn(
            numbers[rows] if self.codes is None else look_up(numbers, self.codes[rows]), categories
        )


def rows_in(region: Region, values: Mapping[str, CodedColumn], rows: Array) -> Array:
    """Those of the rows that meet every condition."""
    for name, condition in region.items():
        rows = rows[meeting(condition, *values[name].of_rows(rows))]
    return rows
