"""Pruning by description length."""

import math
from dataclasses import dataclass

import numpy as np

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.graph import TrainingNode
from id3gen.learn.grown import Grown
from id3gen.learn.prune import NoisePruner


@dataclass(kw_only=True)
class InformationPruner(NoisePruner):
    """Costs are in bits: a leaf's labels must be described, and so must a cut."""

    majority_share: float
    """The share of the table that is in its commonest class."""

    def leaf_costs(self, grown: Grown) -> Array:
        """The noisier the labels, the likelier that the errors which a cut mends are chance."""
        bits_for_an_error = tuning.BITS_FOR_AN_ERROR * (1 - self.noise)
        return grown.impurity + bits_for_an_error * grown.errors

    def prices(self, grown: Grown) -> Array:
        naming_bits = self.column_bits + grown.description_bits
        bits = naming_bits + tuning.CUT_BITS + _extra_class_bits(grown) + self._small_branch_bits(grown)
        # An earlier model's cut was not picked from rivals on these rows, so nothing has to name it.
        return np.where(grown.is_kept, tuning.KEPT_CUT_BITS, bits)

    def _small_branch_bits(self, grown: Grown) -> Array:
        """A few odd rows gain many bits by chance where the labels are noisy and one class is usual."""
        smallness = grown.branches.sums(grown.inverse_branch_rows)
        return tuning.SMALL_BRANCH_BITS * self.noise * self.majority_share * smallness

    def margin_for_change(self, old: TrainingNode) -> float:
        return tuning.CHANGE_MARGIN * math.sqrt(max(old.impurity, 0))


def _extra_class_bits(grown: Grown) -> Array:
    """A cut estimates one more share for each class beyond two, to a precision that grows with its rows."""
    classes = np.maximum(grown.of_parents(grown.classes), 1)
    rows_for_a_class = np.maximum(grown.of_parents(grown.rows) / classes, 1)
    result: Array = tuning.EXTRA_CLASS_RATE * (classes - 2) * np.log2(rows_for_a_class)
    return result
