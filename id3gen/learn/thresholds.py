"""Thresholds that people can read: the shortest decimal well inside a gap."""

import math
from datetime import date

from id3gen.model.columns import Column, Kind
from id3gen.model.decimals import nearest_single, reads_alike_everywhere
from id3gen.model.tree import Threshold


def short_threshold(low: float, high: float, whole: bool) -> float:
    """A number with `low <= it < high`, in the middle half of the gap where that has room."""
    top = high - 1 if whole and high - 1 >= low else high
    quarter = top / 4 - low / 4
    margin = float(math.floor(quarter)) if whole else quarter * (1 + 1e-9)
    start, stop, middle = low + margin, top - margin, low / 2 + high / 2
    middle = float(math.floor(middle)) if whole else middle
    if start <= 0 <= stop and high > 0:
        return 0.0
    first = -math.floor(math.log10(max(abs(low), abs(high))))
    for places in range(max(first, -307), min(first + 17, 1) if whole else first + 17):
        nearest = round(middle, places)
        if start <= nearest <= stop and nearest < high:
            # A decimal that some engine misreads gives way to a short one beside it.
            beside = (round(nearest + side * 10.0 ** -(places + 1), places + 1) for side in (0, 1, -1))
            safe = (each for each in beside if low < each < high and reads_alike_everywhere(each))
            return nearest if whole else next(safe, nearest)
    return low


def threshold_between(column: Column, low: float, high: float) -> Threshold:
    if column.kind is Kind.DATE:
        return date.fromordinal(int(low + high - 1) // 2).isoformat()
    return short_threshold(float(low), float(high), column.whole)


def survives_float(low: float, threshold: float, high: float) -> bool:
    """Whether both neighbours stay on their sides when stored in 32 bits."""
    try:
        return bool(nearest_single(low) <= threshold < nearest_single(high))
    except OverflowError:
        return False
