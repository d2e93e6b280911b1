"""What the learner optimises: the meaning of the numbers in a histogram.

`stats` is an array of channels by entries, where an entry is a bin, a side of a cut or a node. There is one
channel for each class, which holds that class's weight. Where rows have weights and a rule needs several
rows, a last channel counts them. Channels can be added and subtracted, and that is all that the rest of the
learner does with them.
"""

from dataclasses import dataclass

import numpy as np

from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.learn.runs import Runs


def x_log_x(values: Array) -> Array:
    result: Array = values + 1e-300
    np.log2(result, out=result)
    result *= values
    return result


@dataclass(frozen=True)
class Objective:
    """Classification by information gain."""

    classes: int
    unit: float = 1.0
    """The weight that is as much evidence as one row."""
    min_rows: int = 1
    has_row_channel: bool = False
    positive: int | None = None

    @classmethod
    def for_table(cls, schema: TrainingSchema, min_rows: int) -> "Objective":
        if not schema.weights:
            return cls(len(schema.labels), min_rows=min_rows)
        return cls(len(schema.labels), schema.weights.evidence, min_rows, has_row_channel=min_rows > 1)

    @property
    def channels(self) -> int:
        return self.classes + self.has_row_channel

    def class_weights(self, stats: Array) -> Array:
        """As they were counted, in whole numbers."""
        return stats[: self.classes]

    def weight(self, stats: Array) -> Array:
        result: Array = self.class_weights(stats).sum(axis=0)
        return result

    def has_rows_for(self, stats: Array, rules: int = 1) -> Array:
        """Whether each entry may have enough real rows for so many rules. Each row weighs 1 or more."""
        most_rows = stats[-1] if self.has_row_channel else self.weight(stats)
        result: Array = most_rows >= rules * self.min_rows
        return result

    def class_rows(self, stats: Array) -> Array:
        """Each class's weight, as rows of evidence."""
        weights = self.class_weights(stats)
        return weights if self.unit == 1 else weights / self.unit

    def rows(self, stats: Array) -> Array:
        result: Array = self.class_rows(stats).sum(axis=0)
        return result

    def impurity(self, stats: Array) -> Array:
        """Entropy times rows, in bits."""
        class_rows = self.class_rows(stats)
        result = x_log_x(class_rows.sum(axis=0))
        result -= x_log_x(class_rows).sum(axis=0)
        return result

    def impurity_after_cut(self, left: Array, whole: Array, directions: Array | None = None) -> Array:
        """The impurity of both sides together. Infinity where a side is too small, or the risk moves
        from left to right against a direction of 1 or -1."""
        right = whole - left
        result = self.impurity(left) + self.impurity(right)
        result[~(self.has_rows_for(left) & self.has_rows_for(right))] = np.inf
        if directions is not None:
            result[directions * self.rise_in_risk(left, right) < 0] = np.inf
        return result

    def rise_in_risk(self, low: Array, high: Array) -> Array:
        """Only its sign has meaning."""
        result: Array = high[self.positive] * self.weight(low) - low[self.positive] * self.weight(high)
        return result

    def classes_present(self, stats: Array) -> Array:
        result: Array = np.count_nonzero(self.class_weights(stats), axis=0)
        return result

    def is_mixed(self, stats: Array) -> Array:
        return self.classes_present(stats) > 1

    def majority_share(self, stats: Array) -> float:
        """Of one entry."""
        return float(self.class_weights(stats).max() / self.weight(stats))

    @property
    def free_parameters(self) -> int:
        """How many numbers a leaf estimates."""
        return self.classes - 1

    def answers_differ(self, first: Array, second: Array) -> Array:
        result: Array = self.class_rows(first).argmax(axis=0) != self.class_rows(second).argmax(axis=0)
        return result

    def errors(self, stats: Array) -> Array:
        """The training rows that each entry would get wrong as a leaf."""
        class_rows = self.class_rows(stats)
        result: Array = class_rows.sum(axis=0) - class_rows.max(axis=0)
        return result

    def category_positions(self, stats: Array, totals: Array, runs: Runs) -> Array:
        """Places each run's categories on a line from -1 to 1, so that a good grouping is a prefix.

        With two classes the best one always is. With more, the line points toward the category whose
        class shares differ most from the usual ones. `totals` are by run.
        """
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
