"""The smallest tree that can be found that reproduces every row."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.graph import Cut, TrainingNode, chosen_nodes, count_leaves, grown_nodes, stats_of
from id3gen.learn.grow import Grower
from id3gen.learn.grown import Grown
from id3gen.learn.objective import Objective
from id3gen.learn.prune import Pruner
from id3gen.learn.search import search
from id3gen.limits import MAX_NODES

_TIE_BREAKING_RATE = 1e-4
"""Among trees of one size, that with the shortest description wins."""


@dataclass
class ExactPruner(Pruner):
    """The cheapest tree has no mixed leaf, if there is such a tree, and then the fewest leaves."""

    def leaf_costs(self, grown: Grown) -> Array:
        result: Array = 1 + MAX_NODES * self.objective.is_mixed(grown.stats) * (1 + grown.errors)
        return result

    def prices(self, grown: Grown) -> Array:
        return _TIE_BREAKING_RATE * grown.description_bits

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
        pruner.prune(root)
    return pruner


def _description_length(cuts: Iterable[Cut | None], pruner: Pruner) -> float:
    return sum(pruner.column_bits + cut.description_bits + tuning.EXACT_CUT_BITS for cut in cuts if cut)


def fit_exactly_if_short(
    grower: Grower, grown: Grown, usual: Pruner, max_rules: int | None
) -> ExactPruner | None:
    """Swap the `usual` pruner's tree for an exact one that is about as short, which in noise none is."""
    root, objective = grown.nodes[0], grower.objective
    if not mixed_leaves(root, objective):
        return None
    # The pruned tree also has to describe the labels in its leaves.
    usual_bits = root.impurity + _description_length((node.chosen for node in chosen_nodes(root)), usual)
    allowance = tuning.EXACT_ALLOWANCE_BITS / grower.table_rows

    def is_exact_within(cut_at: Mapping[TrainingNode, Cut | None], extra_bits: float) -> bool:
        leaves = [node for node, cut in cut_at.items() if not cut]
        is_short = _description_length(cut_at.values(), usual) <= usual_bits + extra_bits
        return is_short and not objective.is_mixed(stats_of(leaves)).any()

    most_exact_so_far = ExactPruner(objective, grower.columns).pruning(grown)
    # A search can only shorten the tree so far, and would be wasted on most tables.
    if not is_exact_within(dict(most_exact_so_far.tree()), 2 * allowance):
        return None
    exact = fit_exactly(grower, root)
    is_small_enough = count_leaves(root) <= (max_rules or math.inf)
    if is_small_enough and is_exact_within({node: node.chosen for node in chosen_nodes(root)}, allowance):
        return exact
    usual.prune(root)
    return None
