"""Pruning by squared error: a cut must save more than chance would, and enough to be worth a rule."""

import math
from dataclasses import dataclass

from id3gen.learn import tuning
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.numbers.objective import VARIANCES_FOR_A_BIT
from id3gen.learn.prune import NoisePruner


@dataclass(kw_only=True)
class SquaredErrorPruner(NoisePruner):
    least_saving: float
    table_rows: float

    def price(self, node: TrainingNode, cut: Cut) -> float:
        bit_cost = VARIANCES_FOR_A_BIT * self._chance_saving(node, cut)
        # An earlier model's cut was not picked from rivals on these rows, so nothing has to name it.
        if cut.kept:
            return tuning.KEPT_CUT_BITS * bit_cost
        # Half of the table is no small branch, however few rows that is.
        smallness = sum(max(1 / child.effective_rows - 2 / self.table_rows, 0) for child in cut.children)
        bits = (
            tuning.NUMBER_DESCRIPTION_RATE * self.naming_bits(cut)
            + tuning.CUT_BITS
            + tuning.NUMBER_SMALL_BRANCH_BITS * self.noise * smallness
        )
        return bits * bit_cost + self.least_saving

    def _chance_saving(self, node: TrainingNode, cut: Cut) -> float:
        """The squared error that a useless cut saves on average, which is the variance of the noise."""
        left_over = sum(child.leaf_cost for child in cut.children)
        # Few rows say little about their noise, so the table's counts too.
        pooled = (left_over + tuning.NOISE_ROWS * self.noise) / (node.effective_rows + tuning.NOISE_ROWS)
        unequal = self._unequal_variance(node, cut, pooled, saving=max(node.leaf_cost - left_over, 0))
        return pooled + tuning.UNEQUAL_NOISE_SHARE * (unequal - pooled)

    def _unequal_variance(self, node: TrainingNode, cut: Cut, pooled: float, saving: float) -> float:
        """As in Welch's test, the smaller branch's own noise counts most.

        A lone outlier shows no noise. So each branch also gets one error that grows with the step between the
        branches, as far as the table is noisy.
        """
        branches = [child for child in cut.children if child.effective_rows]
        squared_step = saving * sum(1 / branch.effective_rows for branch in branches)
        unseen_error = pooled + self.noise * squared_step
        total = 0.0
        for branch in branches:
            variance = (branch.leaf_cost + unseen_error) / branch.effective_rows
            total += variance * (1 - branch.effective_rows / node.effective_rows)
        return total / max(len(branches) - 1, 1)

    def margin_for_change(self, old: TrainingNode) -> float:
        """Chance moves a squared error by about itself over the square root of its rows."""
        return tuning.CHANGE_MARGIN * old.impurity / math.sqrt(old.effective_rows)
