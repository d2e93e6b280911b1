"""What the learner optimises: the meaning of the numbers in a histogram.

`stats` is an array of channels by entries, where an entry is a bin, a side of a cut or a node. There is one
channel for each class, which holds that class's weight. Channels can be added and subtracted, and that is
all that the rest of the learner does with them.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.runs import Runs

_Z = NormalDist().inv_cdf(1 - tuning.CONFIDENCE)


def x_log_x(values: Array) -> Array:
    result: Array = values + 1e-300
    np.log2(result, out=result)
    result *= values
    return result


@dataclass(frozen=True)
class Objective:
    """Classification by information gain."""

    unit: float = 1.0
    """The weight of an average row."""
    least_weight: float = 0.5
    """The smallest weight that a branch may have."""

    @classmethod
    def for_table(cls, *, unit: float, min_rows: int) -> "Objective":
        if min_rows == 1:
            return cls(unit)
        return cls(unit, least_weight=(min_rows - 1e-6) * unit)

    def weight(self, stats: Array) -> Array:
        """The weight as it was counted, in whole numbers."""
        result: Array = stats.sum(axis=0)
        return result

    def class_rows(self, stats: Array) -> Array:
        """Each class's weight in average rows."""
        return stats if self.unit == 1 else stats / self.unit

    def rows(self, stats: Array) -> Array:
        result: Array = self.class_rows(stats).sum(axis=0)
        return result

    def impurity(self, stats: Array) -> Array:
        """Entropy times rows, in bits."""
        class_rows = self.class_rows(stats)
        result = x_log_x(class_rows.sum(axis=0))
        result -= x_log_x(class_rows).sum(axis=0)
        return result

    def impurity_after_cut(self, left: Array, whole: Array) -> Array:
        """The impurity of both sides together; infinity where a side is too small."""
        right = whole - left
        result = self.impurity(left) + self.impurity(right)
        result[np.minimum(self.weight(left), self.weight(right)) < self.least_weight] = np.inf
        return result

    def is_mixed(self, stats: Array) -> Array:
        result: Array = np.count_nonzero(stats, axis=0) > 1
        return result

    def free_parameters(self, stats: Array) -> int:
        """How many numbers a leaf estimates."""
        return len(stats) - 1

    def answers_differ(self, first: Array, second: Array) -> Array:
        result: Array = self.class_rows(first).argmax(axis=0) != self.class_rows(second).argmax(axis=0)
        return result

    def errors(self, stats: Array) -> Array:
        """The training rows that each entry would get wrong as a leaf."""
        class_rows = self.class_rows(stats)
        result: Array = class_rows.sum(axis=0) - class_rows.max(axis=0)
        return result

    def expected_errors(self, stats: Array) -> Array:
        """An upper confidence bound on those errors, as in C4.5: small leaves are trusted less."""
        rows, errors = np.maximum(self.rows(stats), 1e-6), self.errors(stats)
        rate = np.minimum((errors + 0.5) / rows, 1)
        spread = _Z * np.sqrt(rate * (1 - rate) * rows + _Z**2 / 4)
        wilson_bound = (rate * rows + _Z**2 / 2 + spread) / (1 + _Z**2 / rows)
        bound_without_errors = rows * (1 - tuning.CONFIDENCE ** (1 / rows))
        result: Array = bound_without_errors + (wilson_bound - bound_without_errors) * np.minimum(errors, 1)
        return result

    def category_positions(self, stats: Array, totals: Array, runs: Runs) -> Array:
        """Places each run's categories on a line from -1 to 1, so that a good grouping is a prefix.

        With two classes the best one always is. With more, the line is the direction in which the
        categories' class shares differ most: their first principal component. `totals` are by run.
        """
        class_rows = self.class_rows(stats)
        rows = class_rows.sum(axis=0)
        if len(stats) <= 2:
            first_class_share: Array = class_rows[0] / rows
            return first_class_share
        usual_shares = runs.spread(self.class_rows(totals) / self.rows(totals))
        deviations = (class_rows / rows - usual_shares) / np.sqrt(np.maximum(usual_shares, 1e-12))
        farthest = runs.first_least(-(deviations * deviations).sum(axis=0) * rows, tolerance=1e-6)
        positions: Array = (deviations * runs.spread(deviations.take(farthest, axis=1))).sum(axis=0)
        for _ in range(tuning.POWER_ITERATIONS - 1):
            direction = runs.sums(deviations * (positions * rows))
            positions = (deviations * runs.spread(direction)).sum(axis=0)
        positions /= runs.spread(np.maximum(runs.maxima(np.abs(positions)), 1e-12))
        return positions
