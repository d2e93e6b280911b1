"""Each node's class probabilities, and the label that they lead to. Arrays are by class, and then by node."""

from collections.abc import Sequence

import numpy as np

from id3gen.arrays import Array, group_by_code
from id3gen.learn import tuning
from id3gen.learn.graph import TrainingNode, parent_places, stats_of
from id3gen.learn.objective import Objective

CLASS_TIE = 1e-12
"""Class weights that differ by less than this share differ only by rounding."""
_PLACES = 6
"""Integer-only C gives probabilities in millionths, so it loses nothing."""


def leading_classes(scores: Array, totals: Array) -> Array:
    """Ties go to the class that is commoner in the table's `totals`, and then to the first."""
    is_tied = scores >= scores.max(axis=0) * (1 - CLASS_TIE)
    classes: Array = np.where(is_tied, totals[:, None], -1).argmax(axis=0)
    return classes


def _pull_that_keeps_the_lead(class_rows: Array, parents: Array, totals: Array) -> Array:
    """The most rows of the parents' probabilities that leave each node's leading class half of its lead."""
    leaders = leading_classes(class_rows, totals), np.arange(class_rows.shape[1])
    lead = np.maximum(class_rows[leaders] - class_rows, 0)
    lost_for_a_row = parents - parents[leaders]
    limits = np.divide(lead / 2, lost_for_a_row, out=np.full(lead.shape, np.inf), where=lost_for_a_row > 0)
    result: Array = limits.min(axis=0)
    return result


def _pull(nodes: Sequence[TrainingNode], objective: Objective) -> float:
    """Chance explains more of a node's shares where the tree leaves more of the labels' entropy."""
    impurity = objective.impurity(stats_of(nodes))
    in_leaves = impurity[[node.chosen is None for node in nodes]].sum()
    noise = float(in_leaves / impurity[0]) if impurity[0] > 0 else 0.0
    return tuning.LEAST_PULL + tuning.PULL_IN_PURE_NOISE * noise


def shares(nodes: Sequence[TrainingNode], objective: Objective) -> Array:
    class_rows = objective.class_rows(stats_of(nodes))
    result: Array = class_rows / class_rows.sum(axis=0)
    return result


def shrunk_shares(nodes: Sequence[TrainingNode], objective: Objective) -> Array:
    """Each node gets some imagined rows with its parent's probabilities. `nodes` are a tree in preorder."""
    class_rows, pull = objective.class_rows(stats_of(nodes)), _pull(nodes, objective)
    parent_of = parent_places(nodes)
    depths = np.array([node.depth for node in nodes])
    result = shares(nodes, objective)
    for level in group_by_code(np.arange(len(nodes)), depths, depths.max() + 1)[1:]:
        own, parents = class_rows[:, level], result[:, parent_of[level]]
        pulls = np.minimum(pull, _pull_that_keeps_the_lead(own, parents, class_rows[:, 0]))
        result[:, level] = (own + pulls * parents) / (own.sum(axis=0) + pulls)
    return result


def rounded(probabilities: Array, positive: int | None) -> Array:
    """Running sums are rounded, so the total stays 1. The risk comes first, so risks keep their order."""
    order = np.roll(np.arange(len(probabilities)), -(positive or 0))
    steps = np.rint(probabilities[order].cumsum(axis=0) * 10**_PLACES)
    result = np.empty_like(probabilities)
    result[order] = np.diff(steps, axis=0, prepend=0) / 10**_PLACES
    return result
