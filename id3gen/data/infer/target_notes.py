"""What the summary says of how the target was read, where a user may have meant something else."""

import math

import numpy as np

from id3gen.data.infer.kinds import Profile
from id3gen.data.tally import Tally
from id3gen.errors import quoted
from id3gen.interface import option
from id3gen.model.columns import Kind
from id3gen.text import plain_number

_FEW_VALUES_RATE = 0.25
"""This many times the square root of the different values are set aside at each end."""
_WILD_SPANS = 20
"""A value is wild if it lies beyond the rest by this many times their range."""


def class_notes(tally: Tally, profile: Profile, are_amounts: bool, most_classes: float) -> list[str]:
    """Numbers with more values than `most_classes` would not have been taken for classes."""
    labels = profile.column.categories
    fact = f"The target {quoted(tally.name)} is read as {len(labels):,} classes."
    if are_amounts and len(labels) > 2:
        return [f"{fact} To predict it as a number, add {option('numeric', tally.name)}."]
    if len(labels) > most_classes and all(map(_has_a_digit, labels)):
        return [f"{fact} To predict a date or an amount, give it as a plain number."]
    return []


def _has_a_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def number_notes(tally: Tally, profile: Profile, may_be_classes: bool) -> list[str]:
    name, notes = quoted(tally.name), list(profile.notes)
    if profile.column.kind is Kind.DURATION:
        notes.append(f"The durations in {name} are predicted in seconds.")
    elif may_be_classes:
        advice = f"If each of its values is a class, add {option('categorical', tally.name)}."
        notes.append(f"The target {name} is read as a number. {advice}")
    return [*notes, *_wild_notes(tally, profile)]


def _wild_notes(tally: Tally, profile: Profile) -> list[str]:
    """Different values are counted, and not rows, since a marker such as -999 may stand in many rows."""
    values, span = profile.values, profile.span
    few = min(math.ceil(_FEW_VALUES_RATE * math.sqrt(len(values))), len(values) // 2)
    low, high = values[few], values[-1 - few]
    wildest = span.low if low - span.low > span.high - high else span.high
    if high <= low or max(low - wildest, wildest - high) <= _WILD_SPANS * (high - low):
        return []
    text = _spelling(tally, profile, float(wildest))
    return [
        f"In {quoted(tally.name)}, {quoted(text)} lies far beyond the other values, and pulls its rule's "
        f"number with it. If it is a mistake or marks a gap, add {option('missing', text)}."
    ]


def _spelling(tally: Tally, profile: Profile, value: float) -> str:
    """A number is missing however it is spelled, but a duration only by its own text."""
    if profile.column.kind is Kind.NUMBER or profile.quantiles:
        return plain_number(value)
    code = 1 + profile.values.searchsorted(value)
    return str(tally.unpadded[int(np.argmax(profile.code_of_text == code))])
