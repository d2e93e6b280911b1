"""Thresholds that people can read: the shortest decimal well inside a gap."""

import math
from datetime import date

from id3gen.model.columns import Column, Kind
from id3gen.model.decimals import nearest_single, reads_alike_everywhere
from id3gen.model.values import Threshold

_DOUBLE_DIGITS = 17
_FEWEST_PLACES = -307
"""Rounding to fewer places could overflow."""


def _middle_half(low: float, high: float, whole: bool) -> tuple[float, float]:
    # Dividing before subtracting cannot overflow.
    top = high - 1 if whole and high - 1 >= low else high
    quarter = top / 4 - low / 4
    margin = float(math.floor(quarter)) if whole else quarter * (1 + 1e-9)
    return low + margin, top - margin


def _safe_to_print(number: float, places: int, low: float, high: float) -> float:
    """A decimal that some engine misreads gives way to a short one beside it."""
    for side in (0, 1, -1):
        beside = round(number + side * 10.0 ** -(places + 1), places + 1)
        if low < beside < high and reads_alike_everywhere(beside):
            return beside
    return number


def short_threshold(low: float, high: float, whole: bool) -> float:
    """A number with `low <= it < high`, in the middle half of the gap where that has room."""
    start, stop = _middle_half(low, high, whole)
    if start <= 0 <= stop and high > 0:
        return 0.0
    middle = low / 2 + high / 2
    places_for_one_digit = -math.floor(math.log10(max(abs(low), abs(high))))
    most_places = places_for_one_digit + _DOUBLE_DIGITS - 1
    if whole:
        middle, most_places = float(math.floor(middle)), min(most_places, 0)
    for places in range(max(places_for_one_digit, _FEWEST_PLACES), most_places + 1):
        nearest = round(middle, places)
        if start <= nearest <= stop and nearest < high:
            return nearest if whole else _safe_to_print(nearest, places, low, high)
    return low


def threshold_between(column: Column, low: float, high: float) -> Threshold:
    if column.kind is Kind.DATE:
        return date.fromordinal(int(low + high - 1) // 2)
    return short_threshold(float(low), float(high), column.whole)


def survives_float(low: float, threshold: float, high: float) -> bool:
    """Whether both neighbours stay on their sides when stored in 32 bits."""
    try:
        return bool(nearest_single(low) <= threshold < nearest_single(high))
    except OverflowError:
        return False
