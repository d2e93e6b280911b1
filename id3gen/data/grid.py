"""Numbers to predict, as whole numbers whose sums are the same in any order and in any engine."""

import math
from typing import NamedTuple

import numpy as np

from id3gen.arrays import Array

LARGEST_SUM = 2.0**46
"""Doubles are exact to 2**53, which leaves room for running sums over many nodes."""
_LEAST_REACH = 1e-200


def power_of_two_above(size: float) -> float:
    """Scaling by one rounds nothing."""
    return math.ldexp(1.0, math.frexp(size)[1])


class Grid(NamedTuple):
    """A number's *offset* is its distance from the centre, in reaches. So it lies between -1 and 1."""

    centre: float
    reach: float
    sum_scale: float
    square_scale: float
    """What weighted offsets, and their weighted squares, are multiplied by before they are rounded."""

    @classmethod
    def around(cls, centre: float, low: float, high: float, weight: float) -> "Grid":
        """For numbers from `low` to `high`, which have so much weight in all."""
        reach = power_of_two_above(max(centre - low, high - centre, _LEAST_REACH))
        scale = LARGEST_SUM / power_of_two_above(weight)
        return cls(centre, reach, scale, scale)

    def finer(self, weight: float, squares: float) -> "Grid":
        """The finest grid for numbers whose rounded squares sum to no more than `squares` on this one.

        With a long tail most offsets are tiny, and would otherwise keep few of their digits.
        """
        squared_offsets = squares / self.square_scale
        most_offsets = math.sqrt(weight * squared_offsets)  # By the Cauchy-Schwarz inequality.
        return self._replace(
            sum_scale=LARGEST_SUM / power_of_two_above(most_offsets),
            square_scale=LARGEST_SUM / power_of_two_above(squared_offsets),
        )


def on_grid(numbers: Array, weights: Array | None, grid: Grid) -> list[Array]:
    """Each weighted offset and weighted square, rounded. `engines/grid.py` takes the same steps."""
    offsets = numbers - grid.centre
    offsets /= grid.reach
    weighted = offsets if weights is None else weights * offsets
    sums, squares = weighted * grid.sum_scale, weighted * offsets
    squares *= grid.square_scale
    return [_rounded(sums), _rounded(squares)]


def _rounded(numbers: Array) -> Array:
    """In place, and in a way that SQL can repeat."""
    numbers += 0.5
    return np.floor(numbers, out=numbers)
