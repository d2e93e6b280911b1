"""Pruning by description length."""

import math
from dataclasses import dataclass

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.prune import NoisePruner


@dataclass(kw_only=True)
class InformationPruner(NoisePruner):
    """Costs are in bits: a leaf's labels must be described, and so must a cut."""

    majority_share: float
    """The share of the table that is in its commonest class."""

    def leaf_costs(self, stats: Array) -> Array:
        """The noisier the labels, the likelier that the errors which a cut mends are chance."""
        bits_for_an_error = tuning.BITS_FOR_AN_ERROR * (1 - self.noise)
        return self.objective.impurity(stats) + bits_for_an_error * self.objective.errors(stats)

    def price(self, node: TrainingNode, cut: Cut) -> float:
        # An earlier model's cut was not picked from rivals on these rows, so nothing has to name it.
        if cut.kept:
            return tuning.KEPT_CUT_BITS
        return (
            self.naming_bits(cut) + tuning.CUT_BITS + _extra_class_bits(node) + self._small_branch_bits(cut)
        )

    def _small_branch_bits(self, cut: Cut) -> float:
        """A few odd rows gain many bits by chance where the labels are noisy and one class is usual."""
        smallness = sum(1 / child.effective_rows for child in cut.children)
        return tuning.SMALL_BRANCH_BITS * self.noise * self.majority_share * smallness

    def margin_for_change(self, old: TrainingNode) -> float:
        return tuning.CHANGE_MARGIN * math.sqrt(max(old.impurity, 0))


def _extra_class_bits(node: TrainingNode) -> float:
    """A cut estimates one more share for each class beyond two, to a precision that grows with its rows."""
    rows_for_a_class = max(node.effective_rows / node.classes, 1)
    return tuning.EXTRA_CLASS_RATE * (node.classes - 2) * math.log2(rows_for_a_class)
