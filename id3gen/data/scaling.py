"""What the learner sees of the numbers to predict, and the grid on which it sums that."""

import math
from enum import Enum, auto
from typing import NamedTuple

from id3gen.data.grid import Grid
from id3gen.data.table import Table

_TAIL_SHARE = 0.01
_DEVIATIONS_BETWEEN_TAILS = 3
"""With no long tail, the numbers between the two tails span more standard deviations than this."""
_FEW_ROWS_RATE = 0.25
"""This many times the square root of a table's rows are too few to learn a shape from."""


class View(Enum):
    """It decides only the cuts. A leaf's answer always comes from the numbers themselves."""

    NUMBERS = auto()
    CAPPED = auto()
    """A few numbers that lie far beyond the rest come nearer. Otherwise they would hide every other gain."""
    RANKS = auto()
    """Even numbers that differ in their last digit are then far apart on the grid."""


class Scaling(NamedTuple):
    grid: Grid
    variance: float
    """Of the offsets, less what a long tail adds. It is never 0."""
    weight: float
    lines: int
    """The table's own rows. Each is rounded once, whatever its count."""


class _Span(NamedTuple):
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low


class _Spans(NamedTuple):
    whole: _Span
    without_few: _Span
    """Of all but a few rows at each end."""
    without_tails: _Span
    median: float


def _spans(table: Table, rows: int) -> _Spans:
    last = rows - 1
    left_out = [0, math.ceil(_FEW_ROWS_RATE * math.sqrt(last)), math.ceil(_TAIL_SHARE * last), last // 2]
    places = [min(each, last // 2) for each in left_out]
    found = table.targets_at([place for each in places for place in (each, last - each)])
    whole, without_few, without_tails, middle = map(_Span, found[::2], found[1::2])
    return _Spans(whole, without_few, without_tails, median=middle.low)


def scaling_for(table: Table, view: View) -> Scaling:
    if view is View.RANKS:
        table.rank_targets()
    sums = table.sums()
    spans = _spans(table, int(sums.rows))
    whole, most = spans.whole, spans.without_few
    if view is View.CAPPED and most.width:
        whole = _Span(max(whole.low, most.low - most.width), min(whole.high, most.high + most.width))
    # The numbers that overrides take may lie far off the grid in any view.
    table.cap_targets(*whole)
    grid = Grid.around(spans.median, *whole, sums.weights)
    offsets, squares = table.target_sums(grid)
    # Each line's square may have lost up to a half.
    squares += sums.lines
    variance = squares / grid.square_scale / sums.weights - (offsets / grid.sum_scale / sums.weights) ** 2
    without_tails = (spans.without_tails.width / grid.reach / _DEVIATIONS_BETWEEN_TAILS) ** 2
    if 0 < without_tails < variance:
        variance = without_tails
    return Scaling(grid.finer(sums.weights, squares), variance, sums.weights, int(sums.lines))
