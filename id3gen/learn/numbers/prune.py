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
        bit_cost = VARIANCES_FOR_A_BIT * self._noise_variance(node, cut)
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

    def _noise_variance(self, node: TrainingNode, cut: Cut) -> float:
        """What the cut's branches leave. Few rows say little about that, so the table's noise counts too."""
        left_over = sum(child.leaf_cost for child in cut.children)
        return (left_over + tuning.NOISE_ROWS * self.noise) / (node.effective_rows + tuning.NOISE_ROWS)

    def margin_for_change(self, old: TrainingNode) -> float:
        """Chance moves a squared error by about itself over the square root of its rows."""
        return tuning.CHANGE_MARGIN * old.impurity / math.sqrt(old.effective_rows)
