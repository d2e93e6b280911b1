"""The typed values on which a model is defined."""

from collections.abc import Sized
from datetime import date
from enum import Enum

from id3gen.text import plain_number

Value = str | float | date | None
"""An input: a category, a double, a day, or None for missing. A time or a duration is its seconds."""
Threshold = float | date
Label = str | int | bool
"""All of a model's labels have one of these types."""
Prediction = Label | float
"""A class's label or, from a regression tree, a number."""


def as_number(value: Threshold) -> float:
    """A number or day on the one scale in which both are compared."""
    return float(value.toordinal()) if isinstance(value, date) else value


def label_text(label: Prediction) -> str:
    if isinstance(label, float):
        return plain_number(label)
    return str(label).lower() if isinstance(label, bool) else str(label)


def is_null(value: object) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA has no truth value
        return True


def scalar(value: object) -> object:
    """An enum member's value, or the value itself. Raises TypeError for bytes, lists and the like."""
    if type(value) in (str, float, int):  # The checks below take longer than all the rest of reading.
        return value
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, Sized) and not isinstance(value, str):
        raise TypeError(value)
    return value
