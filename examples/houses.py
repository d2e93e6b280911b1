"""Predicts price: a number.

predict(row) returns the number. The row is a mapping, or an object with
attributes, that holds these as values or as raw CSV text:
    area_m2     number
    bedrooms    number
    district    centre, harbour, north or outskirts
    year_built  number
    garden      no or yes
None, NaN and the texts in _MISSING are missing. Spaces around a value do not
count, and junk raises ValueError. Any usual word or digit for true or false
will do, in any letter case. A missing value fails every comparison, and a
missing or unseen category equals none of those named.

Learned by id3gen from 500 rows. Beside each answer: how many of the
training rows end there, and their root mean squared error. Do not edit;
regenerate with:
    id3gen compile houses.csv --lang python
"""

from __future__ import annotations

from enum import Enum
from math import isnan, nan
from typing import Any

COLUMNS = ("area_m2", "bedrooms", "district", "year_built", "garden")


def predict(row: Any) -> float:
    if hasattr(row, "_fields") or not hasattr(row, "__getitem__"):
        row = {column: getattr(row, column) for column in COLUMNS}
    area_m2 = _number(row, "area_m2")
    bedrooms = _number(row, "bedrooms")
    district = _category(row, "district")
    year_built = _number(row, "year_built")
    garden = _boolean(row, "garden")

    if district in {"centre", "harbour"}:
        if garden in _YES:
            if bedrooms > 4:
                return 610000.0  # 7 rows, typically within 250,000
            if area_m2 > 76:
                return 425000.0  # 17 rows, typically within 83,000
            return 291000.0  # 22 rows, typically within 65,000
        if area_m2 > 133:
            return 567000.0  # 14 rows, typically within 110,000
        if area_m2 > 107:
            return 442000.0  # 18 rows, typically within 79,000
        if area_m2 <= 67:
            return 254000.0  # 26 rows, typically within 50,000
        if area_m2 > 86:
            return 374000.0  # 26 rows, typically within 48,000
        return 330000.0  # 29 rows, typically within 63,000
    if isnan(area_m2) or area_m2 <= 102:
        if area_m2 <= 52:
            return 149000.0  # 25 rows, typically within 33,000
        if area_m2 <= 73:
            return 174000.0  # 86 rows, typically within 36,000
        if district != "north":
            return 220000.0  # 65 rows, typically within 43,000
        if year_built > 1995:
            return 274000.0  # 9 rows, typically within 53,000
        return 235000.0  # 53 rows, typically within 48,000
    if district == "north":
        if area_m2 <= 137:
            return 315000.0  # 36 rows, typically within 64,000
        return 371000.0  # 13 rows, typically within 87,000
    if area_m2 <= 170:
        return 298000.0  # 50 rows, typically within 66,000
    return 429000.0  # 4 rows, typically within 59,000


_YES = {"true", "t", "yes", "1", "1.0"}
_MISSING = {"", "?", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan"}


def _cell(row: Any, column: str) -> Any:
    """Text without the spaces around it, or a typed value. A null is empty text."""
    value = row[column]
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, str):
        return value.strip(" ")
    if callable(value) or hasattr(value, "__len__"):
        raise ValueError(f"Column {column!r} needs one value, not {value!r}.")
    try:
        return "" if value is None or value != value else value  # noqa: PLR0124 (NaN)
    except TypeError:  # pandas.NA
        return ""


def _category(row: Any, column: str) -> str | None:
    value = row[column]
    text = value.strip(" ") if type(value) is str else str(_cell(row, column))
    return None if text in _MISSING else text


def _boolean(row: Any, column: str) -> str | None:
    text = _category(row, column)
    return text and text.lower()


def _number(row: Any, column: str) -> float:
    """Missing becomes NaN, which fails both <= and >."""
    value = row[column]
    if type(value) is float:
        return value
    if type(value) is not int:
        value = value.strip(" ") if type(value) is str else _cell(row, column)
    try:
        if not isinstance(value, str):
            return float(value)
        if value in _MISSING:
            return nan
        if value.isascii() and value.isprintable() and "_" not in value:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"Column {column!r} needs a number, not {row[column]!r}.")
