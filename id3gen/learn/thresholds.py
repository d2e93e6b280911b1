"""Thresholds that people can read: the shortest decimal well inside a gap."""

import math
import struct
from datetime import date
from fractions import Fraction

from id3gen.model.columns import Column, Kind
from id3gen.model.decimals import reads_alike_everywhere
from id3gen.model.tree import Threshold


def short_threshold(low: float, high: float, whole: bool) -> float:
    """A number with `low <= it < high`, in the middle half of the gap where that has room."""
    start, stop = Fraction(low), Fraction(high) - whole
    margin = (stop - start) / 4
    if whole:
        margin = Fraction(math.floor(margin))
    middle = (start + stop) / 2
    if start + margin <= 0 <= stop - margin:
        return 0.0
    power = math.floor(math.log10(max(abs(low), abs(high)))) + 1
    for digits in range(power, max(power - 19, -1 if whole else -330), -1):
        step = Fraction(10) ** digits
        nearest = math.ceil(middle / step - Fraction(1, 2)) * step
        if start + margin <= nearest <= stop - margin and low <= float(nearest) < high:
            # A decimal that some engine misreads gives way to the short one beside it.
            for candidate in () if whole else (nearest, nearest + step / 10, nearest - step / 10):
                if reads_alike_everywhere(float(candidate)) and low < float(candidate) < high:
                    return float(candidate)
            return float(nearest)
    return low


def threshold_between(column: Column, low: float, high: float) -> Threshold:
    if column.kind is Kind.DATE:
        return date.fromordinal(int(low + high - 1) // 2).isoformat()
    return short_threshold(float(low), float(high), column.whole)


def survives_float(low: float, threshold: float, high: float) -> bool:
    """Whether both neighbours stay on their sides when stored in 32 bits."""
    try:
        return bool(_single(low) <= threshold < _single(high))
    except OverflowError:
        return False


def _single(number: float) -> float:
    return float(struct.unpack("<f", struct.pack("<f", number))[0])
