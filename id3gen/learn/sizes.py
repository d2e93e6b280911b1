"""The best trees of fewer rules among a fold's cuts, which show what a limit on rules would cost."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from id3gen.learn.budget import trees_within
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.histogram import LEFT_TO_THE_TREE, RowCounter
from id3gen.learn.objective import Objective
from id3gen.learn.splits import to_cut, to_split

_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)


class Twins(NamedTuple):
    """A node with its training rows, and the same node with the rows that were held out."""

    training: TrainingNode
    held: TrainingNode


class SmallerTrees(NamedTuple):
    counter: RowCounter
    """That of the held-out rows which no override takes."""
    leaves: dict[int, list[Twins]]
    """By the limit on rules: the leaves that have any of those rows."""


def sizes_below(rules: int) -> list[int]:
    return [size for size in _SIZES if size < rules]


def smaller_trees(
    root: TrainingNode, objective: Objective, held: RowCounter, sizes: Sequence[int]
) -> SmallerTrees:
    """The trees share their nodes, so one pass counts the held-out rows of all."""
    held = held.taken_by(LEFT_TO_THE_TREE)
    if not sizes:
        return SmallerTrees(held, {})
    held_root = held.root()
    children_of: dict[Cut, list[Twins]] = {}

    def children(node: Twins, cut: Cut) -> list[Twins]:
        if cut not in children_of:
            split, trained = to_split(node.training, cut, objective)
            copy = node.held.add(to_cut(split, cut.feature, abstains=False), [np.empty(0) for _ in trained])
            children_of[cut] = list(map(Twins, trained, copy.children))
        return children_of[cut]

    leaves: dict[int, list[Twins]] = {}
    for size, cut_at in trees_within(root, sizes):
        leaves[size], stack = [], [Twins(root, held_root)]
        while stack:
            node = stack.pop()
            if cut := cut_at[node.training]:
                stack += children(node, cut)
            else:
                leaves[size].append(node)
    distinct = list(dict.fromkeys(leaf.held for tree in leaves.values() for leaf in tree))
    for each, stats in zip(distinct, held.totals(distinct), strict=True):
        each.stats = stats
    return SmallerTrees(
        held, {size: [leaf for leaf in leaves[size] if leaf.held.has_rows] for size in leaves}
    )
