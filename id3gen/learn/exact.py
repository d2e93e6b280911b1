"""The smallest tree that can be found that reproduces every row."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.graph import Cut, TrainingNode, chosen_nodes, count_leaves, grown_nodes, stats_of
from id3gen.learn.grow import Grower
from id3gen.learn.objective import Objective
from id3gen.learn.prune import Pruner
from id3gen.learn.search import search
from id3gen.limits import MAX_NODES

_TIE_BREAKING_RATE = 1e-4
"""Among trees of one size, that with the shortest description wins."""


@dataclass
class ExactPruner(Pruner):
    """The cheapest tree has no mixed leaf, if there is such a tree, and then the fewest leaves."""

    def leaf_costs(self, stats: Array) -> Array:
        errors = self.objective.errors(stats)
        result: Array = 1 + MAX_NODES * self.objective.is_mixed(stats) * (1 + errors)
        return result

    def price(self, node: TrainingNode, cut: Cut) -> float:
        return _TIE_BREAKING_RATE * cut.description_bits

    def margin_for_change(self, old: TrainingNode) -> float:
        """Keeping a rule matters more than saving one."""
        return count_leaves(old)


def mixed_leaves(root: TrainingNode, objective: Objective) -> Sequence[TrainingNode]:
    leaves = [node for node in chosen_nodes(root) if not node.chosen]
    return list(compress(leaves, objective.is_mixed(stats_of(leaves)).tolist()))


def fit_exactly(grower: Grower, root: TrainingNode) -> ExactPruner:
    """The tree is exact unless rows contradict each other, or a limit stops its growth."""
    grower, pruner = replace(grower, stops_early=False), ExactPruner(grower.objective, grower.columns)
    grower.grow([node for node in grown_nodes(root) if not node.cuts])
    round_work = max(grower.work, 1)
    pruner.prune(root)
    if mixed_leaves(root, grower.objective) and grower.is_unlimited:
        # Unpruned, the mixed leaves hold just the rows that contradict each other.
        pruner.keep_all(root)
    else:
        search(grower, pruner, root, round_work)
    return pruner


def _description_length(root: TrainingNode, pruner: Pruner) -> float:
    """The bits that describe the chosen tree, and then the labels in its leaves."""
    cuts = [node.chosen for node in chosen_nodes(root) if node.chosen]
    return root.impurity + sum(pruner.naming_bits(cut) + tuning.EXACT_CUT_BITS for cut in cuts)


def fit_exactly_if_short(
    grower: Grower, root: TrainingNode, usual: Pruner, max_rules: int | None
) -> ExactPruner | None:
    """Swap the `usual` pruner's tree for an exact one that is about as short, which in noise none is."""
    exact, objective = ExactPruner(grower.objective, grower.columns), grower.objective
    if not mixed_leaves(root, objective):
        return None
    usual_bits = _description_length(root, usual)
    allowance = tuning.EXACT_ALLOWANCE_BITS / grower.table_rows

    def is_exact_within(extra_bits: float) -> bool:
        return (
            not mixed_leaves(root, objective) and _description_length(root, exact) <= usual_bits + extra_bits
        )

    exact.prune(root)
    # A search can only shorten the tree so far, and would be wasted on most tables.
    if is_exact_within(2 * allowance):
        fit_exactly(grower, root)
        if is_exact_within(allowance) and count_leaves(root) <= (max_rules or math.inf):
            return exact
    usual.prune(root)
    return None
