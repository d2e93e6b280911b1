"""Pruning by squared error: a cut must save more than chance would, and enough to be worth a rule."""

import math
from dataclasses import dataclass

import numpy as np

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.graph import TrainingNode
from id3gen.learn.grown import Grown
from id3gen.learn.numbers.objective import VARIANCES_FOR_A_BIT
from id3gen.learn.prune import NoisePruner


@dataclass(kw_only=True)
class SquaredErrorPruner(NoisePruner):
    least_saving: float
    table_rows: float

    def prices(self, grown: Grown) -> Array:
        bit_cost = VARIANCES_FOR_A_BIT * self._chance_saving(grown)
        # Half of the table is no small branch, however few rows that is.
        smallness = grown.branches.sums(np.maximum(grown.inverse_branch_rows - 2 / self.table_rows, 0))
        bits = (
            tuning.NUMBER_DESCRIPTION_RATE * (self.column_bits + grown.description_bits)
            + tuning.CUT_BITS
            + tuning.NUMBER_SMALL_BRANCH_BITS * self.noise * smallness
        )
        # An earlier model's cut was not picked from rivals on these rows, so nothing has to name it.
        return np.where(grown.is_kept, tuning.KEPT_CUT_BITS * bit_cost, bits * bit_cost + self.least_saving)

    def _chance_saving(self, grown: Grown) -> Array:
        """The squared error that a useless cut saves on average, which is the variance of the noise."""
        left_over = grown.branches.sums(grown.of_branches(grown.errors))
        # Few rows say little about their noise, so the table's counts too.
        pooled = (left_over + tuning.NOISE_ROWS * self.noise) / (
            grown.of_parents(grown.rows) + tuning.NOISE_ROWS
        )
        saving = np.maximum(grown.of_parents(grown.errors) - left_over, 0)
        result: Array = pooled + tuning.UNEQUAL_NOISE_SHARE * (
            self._unequal_variance(grown, pooled, saving) - pooled
        )
        return result

    def _unequal_variance(self, grown: Grown, pooled: Array, saving: Array) -> Array:
        """As in Welch's test, the smaller branch's own noise counts most.

        A lone outlier shows no noise. So each branch also gets one error that grows with the step between the
        branches, as far as the table is noisy.
        """
        branches, rows = grown.branches, grown.of_branches(grown.rows)
        squared_step = saving * branches.sums(grown.inverse_branch_rows)
        unseen_error = branches.spread(pooled + self.noise * squared_step)
        variances = (grown.of_branches(grown.errors) + unseen_error) * grown.inverse_branch_rows
        node_rows = branches.spread(grown.of_parents(grown.rows))
        shares = np.divide(rows, node_rows, out=np.zeros(len(rows)), where=rows > 0)
        branches_with_rows = branches.sums(np.sign(rows))
        result: Array = branches.sums(variances * (1 - shares)) / np.maximum(branches_with_rows - 1, 1)
        return result

    def margin_for_change(self, old: TrainingNode) -> float:
        """Chance moves a squared error by about itself over the square root of its rows."""
        return tuning.CHANGE_MARGIN * old.impurity / math.sqrt(self.objective.rows(old.stats))
