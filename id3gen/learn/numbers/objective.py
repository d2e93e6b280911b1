"""Regression by squared error."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from id3gen.arrays import Array
from id3gen.data.scaling import Scaling
from id3gen.learn import tuning
from id3gen.learn.objective import Objective
from id3gen.learn.runs import Runs

VARIANCES_FOR_A_BIT = 2 * math.log(2)
"""Under normal noise, saving this many variances of squared error describes the numbers in one bit less."""
_WEIGHT, _SUM, _SQUARES = 0, 1, 2
_DOUBLE_ROUNDING = 2.0**-50


def least_share(max_rules: int | None) -> float:
    """A user who allows many rules has said that smaller gains are worth one."""
    return min(tuning.LEAST_SHARE, tuning.SHARE_FOR_ALL_RULES / (max_rules or 1))


@dataclass(frozen=True, kw_only=True)
class SquaredError(Objective):
    """Squared errors are in the table's variances, so that no setting depends on the target's unit."""

    scaling: Scaling
    classes: int = 1
    least_share: float
    """The share of the table's variance that a cut must explain to be worth a rule."""
    doubts_small_sides: bool
    """Whether cuts are compared by what they may save on new rows, and not on these."""

    @property
    def least_saving(self) -> float:
        return self.least_share * self.scaling.weight / self.unit

    def on_these_rows(self) -> Self:
        return replace(self, doubts_small_sides=False)

    def _mean_offsets(self, stats: Array) -> Array:
        """0 where there are no rows."""
        result: Array = stats[_SUM] / (np.maximum(stats[_WEIGHT], 1) * self.scaling.grid.sum_scale)
        return result

    def seen_means(self, stats: Array) -> Array:
        """Of the numbers as the learner sees them."""
        return self.scaling.grid.centre + self.scaling.grid.reach * self._mean_offsets(stats)

    def _in_variances(self, squared_offsets: Array) -> Array:
        return squared_offsets / (self.scaling.variance * self.unit)

    def impurity(self, stats: Array) -> Array:
        """The squared error about the mean. It is 0 where rounding the rows could explain it."""
        grid, means = self.scaling.grid, self._mean_offsets(stats)
        squares = stats[_SQUARES] / grid.square_scale
        result = squares - stats[_WEIGHT] * means * means
        most_lines = np.minimum(stats[_WEIGHT], self.scaling.lines)
        rounding = most_lines * (1 / grid.square_scale + 2 * np.abs(means) / grid.sum_scale)
        return self._in_variances(np.where(result > rounding + _DOUBLE_ROUNDING * squares, result, 0.0))

    def bit_cost(self, whole: Array) -> Array:
        return self._bit_cost(whole, self.impurity(whole))

    def _bit_cost(self, whole: Array, impurity: Array) -> Array:
        """By each node's own variance, since noise often grows with the numbers."""
        variance = impurity / self.rows(whole)
        return VARIANCES_FOR_A_BIT * np.where(variance > 0, variance, 1.0)

    def _bits_in_sides(self, left: Array, right: Array, whole: Array) -> Array:
        rise = self._rise(left, right)
        # This is nearly the smaller side's weight.
        weight = left[_WEIGHT] * right[_WEIGHT] / whole[_WEIGHT]
        saving = self._in_variances(rise * rise * weight)
        if self.doubts_small_sides:
            saving *= weight / (weight + tuning.DOUBTED_ROWS * self.unit)
        impurity = self.impurity(whole)
        result: Array = (impurity - saving) / self._bit_cost(whole, impurity)
        return result

    def _rise(self, low: Array, high: Array) -> Array:
        result: Array = self._mean_offsets(high) - self._mean_offsets(low)
        return result

    def is_mixed(self, stats: Array) -> Array:
        return self.impurity(stats) > 0

    @property
    def free_parameters(self) -> int:
        return 1

    @property
    def description_rate(self) -> float:
        return tuning.NUMBER_DESCRIPTION_RATE

    def least_gain(self, whole: Array) -> Array:
        """Where much error is left, even a small gain may open the way to a large one.

        The bar falls with the square of that room, so that it is soon negligible in the large nodes.
        """
        impurity = self.impurity(whole)
        room = np.maximum(impurity / (tuning.ROOM_FOR_INTERACTIONS * self.least_saving), 1)
        result: Array = self.free_parameters + self.least_saving / room**2 / self._bit_cost(whole, impurity)
        return result

    def answers_differ(self, first: Array, second: Array) -> Array:
        """Two means always differ a little, and the gain says whether that matters."""
        return np.zeros(first.shape[1:], bool)

    def errors(self, stats: Array) -> Array:
        return self.impurity(stats)

    def category_positions(self, stats: Array, totals: Array, runs: Runs) -> Array:
        """By their means, for which the best grouping is always a prefix."""
        means = self._mean_offsets(stats)
        means -= runs.spread(runs.minima(means))
        result: Array = means / runs.spread(np.maximum(runs.maxima(means), np.finfo(float).tiny))
        return result
