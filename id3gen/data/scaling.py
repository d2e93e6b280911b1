"""What the learner sees of the numbers to predict, and the grid on which it sums that."""

import math
from enum import Enum, auto
from typing import NamedTuple

from id3gen.data.grid import Grid
from id3gen.data.table import Table
from id3gen.errors import quoted
from id3gen.interface import option
from id3gen.text import plain_number

_TAIL_SHARE = 0.01
_DEVIATIONS_BETWEEN_TAILS = 3
"""With no long tail, the numbers between the two tails span more standard deviations than this."""
_FEW_ROWS_RATE = 0.25
"""This many times the square root of a table's rows are too few to learn a shape from."""
_WILD_SPANS = 20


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


def _spans(table: Table, rows: int) -> list[_Span]:
    """That of all numbers, of all but a few at each end, of all but the tails, and the median alone."""
    last = rows - 1
    left_out = [0, math.ceil(_FEW_ROWS_RATE * math.sqrt(last)), math.ceil(_TAIL_SHARE * last), last // 2]
    places = [min(each, last // 2) for each in left_out]
    found = table.targets_at([place for each in places for place in (each, last - each)])
    return list(map(_Span, found[::2], found[1::2]))


def _wild_notes(name: str, whole: _Span, most: _Span) -> list[str]:
    wildest = max(whole, key=lambda number: max(most.low - number, number - most.high))
    if max(most.low - wildest, wildest - most.high) <= _WILD_SPANS * most.width:
        return []
    return [
        f"In {quoted(name)}, {plain_number(wildest)} lies far beyond the other values, and pulls its rule's "
        f"number with it. If it is a mistake or marks a gap, add {option('missing', plain_number(wildest))}."
    ]


def scaling_for(table: Table, name: str, view: View, notes: list[str]) -> Scaling:
    if view is View.RANKS:
        table.rank_targets()
    sums = table.sums()
    whole, most, body, middle = _spans(table, int(sums.rows))
    if view is View.CAPPED and most.width:
        notes += _wild_notes(name, whole, most)
        whole = _Span(max(whole.low, most.low - most.width), min(whole.high, most.high + most.width))
        table.cap_targets(*whole)
    grid = Grid.around(middle.low, *whole, sums.weights)
    offsets, squares = table.target_sums(grid)
    # Each line's square may have lost up to a half.
    squares += sums.lines
    variance = squares / grid.square_scale / sums.weights - (offsets / grid.sum_scale / sums.weights) ** 2
    without_tails = (body.width / grid.reach / _DEVIATIONS_BETWEEN_TAILS) ** 2
    if 0 < without_tails < variance:
        variance = without_tails
    return Scaling(grid.finer(sums.weights, squares), variance, sums.weights, int(sums.lines))
