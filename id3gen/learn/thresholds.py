"""Thresholds that people can read: the shortest decimal well inside a gap, or the roundest time."""

import calendar
import math
from datetime import date

import numpy as np

from id3gen.arrays import Array
from id3gen.model.columns import Column, Kind
from id3gen.model.decimals import reads_alike_everywhere, survives_float
from id3gen.model.values import Threshold

_ROUND_SECONDS = (86_400, 3600, 1800, 900, 300, 60, 30, 10, 1)
_ROUND_MICROSECONDS = (*(seconds * 10**6 for seconds in _ROUND_SECONDS), 100_000, 10_000, 1000, 100, 10, 1)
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


def _roundest_microsecond(start: int, stop: int) -> int:
    """From `start` to `stop`, inclusive. Of those that are equally round, it is the nearest to the middle."""
    for step in _ROUND_MICROSECONDS:
        nearest = (start + stop + step) // (2 * step) * step
        if start <= nearest <= stop:
            return nearest
    return start


def _time_threshold(low: float, high: float) -> float:
    """The second before a round time, since shifts and opening hours start at those."""
    return _roundest_microsecond(int(low + 1) * 10**6, int(high) * 10**6) / 1e6 - 1


def _duration_threshold(low: float, high: float) -> float:
    first, last = round(low * 1e6), round(high * 1e6)
    quarter = (last - first) // 4
    return _roundest_microsecond(first + quarter, last - max(quarter, 1)) / 1e6


def _date_threshold(column: Column, low: float, high: float) -> date:
    middle = date.fromordinal(int(low + high - 1) // 2)
    end_of_month = middle.replace(day=calendar.monthrange(middle.year, middle.month)[1])
    return end_of_month if column.date_format.has_year_months and end_of_month.toordinal() < high else middle


def threshold_between(column: Column, low: float, high: float) -> Threshold:
    match column.kind:
        case Kind.DATE:
            return _date_threshold(column, low, high)
        case Kind.TIME:
            return _time_threshold(low, high)
        case Kind.DURATION:
            return _duration_threshold(low, high)
        case _:
            return short_threshold(float(low), float(high), column.whole)


def fits_float(threshold: float, values: Array) -> bool:
    """Whether these sorted values stay on their sides of a given threshold in 32 bits."""
    values = np.concatenate([[-np.inf], values, [np.inf]])
    above = int(values.searchsorted(threshold, "right"))
    return survives_float(values[above - 1], threshold, values[above])
