"""Classification by information gain."""

from dataclasses import dataclass

import numpy as np

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.objective import Objective, x_log_x
from id3gen.learn.runs import Runs


@dataclass(frozen=True, kw_only=True)
class Entropy(Objective):
    positive: int | None = None

    def impurity(self, stats: Array) -> Array:
        """Entropy times rows, in bits."""
        class_rows = self.class_rows(stats)
        result = x_log_x(class_rows.sum(axis=0))
        result -= x_log_x(class_rows).sum(axis=0)
        return result

    def bit_cost(self, whole: Array) -> float:
        return 1.0

    def _bits_in_sides(self, left: Array, right: Array, whole: Array) -> Array:
        result: Array = self.impurity(left) + self.impurity(right)
        return result

    def _rise(self, low: Array, high: Array) -> Array:
        result: Array = high[self.positive] * self.weight(low) - low[self.positive] * self.weight(high)
        return result

    @property
    def description_rate(self) -> float:
        return tuning.DESCRIPTION_RATE

    def least_gain(self, whole: Array) -> float:
        return self.free_parameters

    def is_mixed(self, stats: Array) -> Array:
        return self.classes_present(stats) > 1

    def majority_share(self, stats: Array) -> float:
        """Of one entry."""
        return float(self.class_weights(stats).max() / self.weight(stats))

    @property
    def free_parameters(self) -> int:
        return self.classes - 1

    def answers_differ(self, first: Array, second: Array) -> Array:
        result: Array = self.class_rows(first).argmax(axis=0) != self.class_rows(second).argmax(axis=0)
        return result

    def errors(self, stats: Array) -> Array:
        """The rows that are not in the commonest class."""
        class_rows = self.class_rows(stats)
        result: Array = class_rows.sum(axis=0) - class_rows.max(axis=0)
        return result

    def category_positions(self, stats: Array, totals: Array, runs: Runs) -> Array:
        """With two classes the best grouping is always a prefix. With more, the line points toward the
        category whose class shares differ most from the usual ones."""
        class_rows = self.class_rows(stats)
        rows = class_rows.sum(axis=0)
        if self.classes <= 2:
            first_class_share: Array = class_rows[0] / rows
            return first_class_share
        usual_shares = runs.spread(self.class_rows(totals) / self.rows(totals))
        deviations = (class_rows / rows - usual_shares) / np.sqrt(np.maximum(usual_shares, 1e-12))
        farthest = runs.first_least(-(deviations * deviations).sum(axis=0) * rows, tolerance=1e-6)
        positions: Array = (deviations * runs.spread(deviations.take(farthest, axis=1))).sum(axis=0)
        positions /= runs.spread(np.maximum(runs.maxima(np.abs(positions)), 1e-12))
        return positions
