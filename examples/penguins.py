"""Predicts species: Adelie, Chinstrap or Gentoo.

predict(row) returns the label. The row is a mapping, or an object with
attributes, that holds these as values or as raw CSV text:
    island             Biscoe, Dream or Torgersen
    bill_length_mm     number
    flipper_length_mm  number
    sex                female or male
None, NaN and the texts in _MISSING are missing. Spaces around a value do not
count, and junk raises ValueError. A missing value fails every comparison, and a
missing or unseen category equals none of those named.

Learned by id3gen from 344 rows. Beside each answer: how many of the
training rows that end there had that label. Do not edit; regenerate with:
    id3gen compile penguins.csv --lang python
"""

from __future__ import annotations

from enum import Enum
from math import nan
from typing import Any, Literal

Label = Literal["Adelie", "Chinstrap", "Gentoo"]
COLUMNS = ("island", "bill_length_mm", "flipper_length_mm", "sex")


def predict(row: Any) -> Label:
    if hasattr(row, "_fields") or not hasattr(row, "__getitem__"):
        row = {column: getattr(row, column) for column in COLUMNS}
    island = _category(row, "island")
    bill_length_mm = _number(row, "bill_length_mm")
    flipper_length_mm = _number(row, "flipper_length_mm")
    sex = _category(row, "sex")

    if island == "Biscoe":
        if flipper_length_mm <= 205:  # missing fails
            return "Adelie"  # 44 of 45 rows
        return "Gentoo"  # 123 of 123 rows
    if island == "Torgersen":
        return "Adelie"  # 52 of 52 rows
    if bill_length_mm <= 42.35:  # missing fails
        return "Adelie"  # 54 of 55 rows
    if sex == "female":
        return "Chinstrap"  # 33 of 33 rows
    if bill_length_mm <= 46:  # missing fails
        return "Adelie"  # 2 of 2 rows
    return "Chinstrap"  # 34 of 34 rows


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
