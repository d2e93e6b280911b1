"""The population stability index of two sets of counts."""

import math
from collections.abc import Sequence

_FEWEST_EXPECTED_ROWS = 5
"""The usual rule for a chi-squared test, whose statistic this index is a multiple of."""
_EMPTY_BIN_ROWS = 0.5


def _pooled(before: Sequence[float], now: Sequence[float]) -> list[tuple[float, float]]:
    """Neighbouring bins become one until the smaller sample can expect a few rows in it."""
    totals = sum(before), sum(now)
    bins = [(0.0, 0.0)]

    def is_large_enough(counts: tuple[float, float]) -> bool:
        mean_share = (counts[0] / totals[0] + counts[1] / totals[1]) / 2
        return mean_share * min(totals) >= _FEWEST_EXPECTED_ROWS

    for was, new in zip(before, now, strict=True):
        if is_large_enough(bins[-1]):
            bins.append((0.0, 0.0))
        bins[-1] = bins[-1][0] + was, bins[-1][1] + new
    if len(bins) > 1 and not is_large_enough(bins[-1]):
        was, new = bins.pop()
        bins[-1] = bins[-1][0] + was, bins[-1][1] + new
    return bins


def stability_index(before: Sequence[float], now: Sequence[float]) -> float:
    """The sum of `(q - p) * ln(q / p)` over the bins' shares, less what it is on average by chance alone.

    Without that, a small sample of the same population would seem to have drifted.
    """
    rows_before, rows_now = sum(before), sum(now)
    if not rows_before or not rows_now:
        return 0.0
    bins, index = _pooled(before, now), 0.0
    for was, new in bins:
        p, q = (was or _EMPTY_BIN_ROWS) / rows_before, (new or _EMPTY_BIN_ROWS) / rows_now
        index += (q - p) * math.log(q / p)
    return max(index - (len(bins) - 1) * (1 / rows_before + 1 / rows_now), 0.0)
