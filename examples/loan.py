"""Predicts approve: no or yes.

predict(row) returns the label. The row maps these names to values or to raw CSV
text. None, NaN and empty text are missing.
    has_job     no or yes
    owns_house  no or yes

Learned by id3gen from 15 rows. Beside each answer: how many of the
training rows that end there had that label. Do not edit; regenerate with:
    id3gen compile loan.csv --lang python
"""

from collections.abc import Mapping, Sized
from enum import Enum
from typing import Any


def predict(row: Mapping[str, Any]) -> str:
    has_job = _boolean(row, "has_job", "yes", "no")
    owns_house = _boolean(row, "owns_house", "yes", "no")

    if owns_house == "yes":
        return "yes"  # 6 of 6 rows
    if has_job == "yes":
        return "yes"  # 3 of 3 rows
    return "no"  # 6 of 6 rows


_MISSING = {"", "?", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan"}


def _cell(row: Mapping[str, Any], column: str) -> Any:
    """Text without the spaces around it, or a typed value. A null is empty text."""
    value = row[column]
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, str):
        return value.strip(" ")
    if not isinstance(value, Sized):
        try:
            return "" if value is None or value != value else value  # noqa: PLR0124 (NaN)
        except TypeError:  # pandas.NA
            return ""
    raise ValueError(f"Column {column!r} needs one value, not {value!r}.")


def _category(row: Mapping[str, Any], column: str) -> str | None:
    value = row[column]
    text = value.strip(" ") if type(value) is str else str(_cell(row, column))
    return None if text in _MISSING else text


def _boolean(row: Mapping[str, Any], column: str, true: str, false: str) -> str | None:
    text = _category(row, column)
    if text and text.lower() in {"true", "t", "yes", "1", "1.0"}:
        return true
    if text and text.lower() in {"false", "f", "no", "0", "0.0"}:
        return false
    return text
