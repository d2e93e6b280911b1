"""What the learner optimises: the meaning of the numbers in a histogram.

`stats` is an array of channels by entries, where an entry is a bin, a side of a cut or a node. The first
channels hold the weight of each class. Numbers to predict are all in one class, and two more channels sum
them and their squares. Where rows have weights and a rule needs several rows, a last channel counts them. The
rest of the learner only adds and subtracts channels.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from id3gen.arrays import Array
from id3gen.data.scaling import Scaling
from id3gen.learn.runs import Runs


def x_log_x(values: Array) -> Array:
    result: Array = values + 1e-300
    np.log2(result, out=result)
    result *= values
    return result


@dataclass(frozen=True, kw_only=True)
class Objective(ABC):
    classes: int
    unit: float = 1.0
    """The weight that is as much evidence as one row."""
    min_rows: int = 1
    has_row_channel: bool = False
    scaling: Scaling | None = None
    """For a number to predict."""

    @property
    def predicts_numbers(self) -> bool:
        return self.scaling is not None

    @property
    def channels(self) -> int:
        return self.classes + (2 if self.predicts_numbers else 0) + self.has_row_channel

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

    def classes_present(self, stats: Array) -> Array:
        result: Array = np.count_nonzero(self.class_weights(stats), axis=0)
        return result

    def on_these_rows(self) -> Self:
        """The objective for reporting what a cut gains, with no thought for new rows."""
        return self

    def bits_after_cut(self, left: Array, whole: Array, directions: Array | None = None) -> Array:
        """The impurity of both sides together, in bits. Infinity where a side is too small, or the answer
        moves from left to right against a direction of 1 or -1."""
        right = whole - left
        result = self._bits_in_sides(left, right, whole)
        result[~(self.has_rows_for(left) & self.has_rows_for(right))] = np.inf
        if directions is not None:
            result[directions * self._rise(left, right) < 0] = np.inf
        return result

    @abstractmethod
    def _bits_in_sides(self, left: Array, right: Array, whole: Array) -> Array: ...

    @abstractmethod
    def _rise(self, low: Array, high: Array) -> Array:
        """Of what a direction is about. Only its sign has meaning."""

    @abstractmethod
    def impurity(self, stats: Array) -> Array:
        """What each entry leaves unexplained as a leaf. A tree's is the sum over its leaves."""

    @abstractmethod
    def bit_cost(self, whole: Array) -> Array | float:
        """The impurity that is worth one bit, when cuts of these entries are compared."""

    @abstractmethod
    def is_mixed(self, stats: Array) -> Array:
        """Whether each entry's rows have different targets."""

    @property
    @abstractmethod
    def free_parameters(self) -> int:
        """How many numbers a leaf estimates."""

    @property
    @abstractmethod
    def description_rate(self) -> float:
        """Bits of gain charged for each bit that it takes to name a cut among its rivals."""

    @abstractmethod
    def least_gain(self, whole: Array) -> Array | float:
        """The bits that a cut must gain to be worth growing below, beyond those that name it."""

    @abstractmethod
    def answers_differ(self, first: Array, second: Array) -> Array:
        """Whether the answers differ in a way that matters even if little is gained."""

    @abstractmethod
    def errors(self, stats: Array) -> Array:
        """How wrong each entry would be on its training rows, as a leaf."""

    @abstractmethod
    def category_positions(self, stats: Array, totals: Array, runs: Runs) -> Array:
        """Places each run's categories on a line from -1 to 1, so that a good grouping is a prefix.

        `totals` are by run.
        """
