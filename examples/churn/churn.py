"""Predicts churn: no or yes.

predict(row) returns the label. The row is a mapping, or an object with
attributes, that holds these as values or as raw CSV text:
    segment        business, home or staff
    contract       annual, monthly or two-year
    months         number
    support_calls  number
    monthly_fee    number
None, NaN and the texts in _MISSING are missing. Spaces around a value do not
count, and junk raises ValueError. A missing value fails every comparison, and a
missing or unseen category equals none of those named.

The overrides were written by hand, and are tried first.
Learned by id3gen from 1,500 rows. Beside each answer: how many of the
training rows that end there had that label. Do not edit; regenerate with:
    id3gen build
"""

from __future__ import annotations

from enum import Enum
from math import nan
from typing import Any, Literal

Label = Literal["no", "yes"]
COLUMNS = ("segment", "contract", "months", "support_calls", "monthly_fee")


def predict(row: Any) -> Label:
    if hasattr(row, "_fields") or not hasattr(row, "__getitem__"):
        row = {column: getattr(row, column) for column in COLUMNS}
    segment = _category(row, "segment")
    contract = _category(row, "contract")
    months = _number(row, "months")
    support_calls = _number(row, "support_calls")
    monthly_fee = _number(row, "monthly_fee")

    # Override: Staff are never flagged
    if segment == "staff":
        return "no"  # 66 of 69 rows
    if support_calls > 3:
        return "yes"  # 66 of 115 rows
    if contract in {"annual", "two-year"}:
        return "no"  # 570 of 582 rows
    if months <= 12:
        return "yes"  # 58 of 113 rows
    if monthly_fee > 86.6:
        return "yes"  # 57 of 161 rows
    return "no"  # 414 of 460 rows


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
