"""Predicts approve: no or yes.

predict(row) returns the label. The row is a mapping, or an object with
attributes, that holds these as values or as raw CSV text:
    has_job     no or yes
    owns_house  no or yes
Spaces around a value do not count. Any usual word or digit for true or false
will do, in any letter case. A missing or unseen category equals none of those
named.

Learned by id3gen from 15 rows. Beside each answer: how many of the
training rows that end there had that label. Do not edit; regenerate with:
    id3gen compile loan.csv --lang python
"""

from enum import Enum
from typing import Any, Literal

Label = Literal["no", "yes"]
COLUMNS = ("has_job", "owns_house")


def predict(row: Any) -> Label:
    if hasattr(row, "_fields") or not hasattr(row, "__getitem__"):
        row = {column: getattr(row, column) for column in COLUMNS}
    has_job = _text(row, "has_job").lower()
    owns_house = _text(row, "owns_house").lower()

    if owns_house in _YES:
        return "yes"  # 6 of 6 rows
    if has_job in _YES:
        return "yes"  # 3 of 3 rows
    return "no"  # 6 of 6 rows


_YES = {"true", "t", "yes", "1", "1.0"}


def _text(row: Any, column: str) -> str:
    value = row[column].value if isinstance(row[column], Enum) else row[column]
    if callable(value) or (hasattr(value, "__len__") and not isinstance(value, str)):
        raise ValueError(f"Column {column!r} needs one value, not {value!r}.")
    return str(value).strip(" ")
