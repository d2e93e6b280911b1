"""The tree while it is being learned. A node may hold several rival cuts until one is chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.features import Feature
from id3gen.model.tree import Split

NO_BRANCH = -1
"""Stands for the branch of a value that the node has no rows of."""


class Histogram(NamedTuple):
    """A node's slots that have rows, in order, and their statistics by channel and slot."""

    slots: Array
    stats: Array


@dataclass(eq=False, slots=True)
class Cut:
    feature: Feature
    missing: int
    """The branch of missing values."""
    low: float = float("inf")
    """Ordered columns: values up to this take the first side. Infinity only asks if a value is there."""
    high: float = float("inf")
    """The nearest training value above `low`."""
    branch_of_code: Array | None = None
    """Category columns: the branch of each code."""
    sides: tuple[int, int] = (0, 1)
    """Ordered columns: the branches of the low and of the high values."""
    description_bits: float = 0.0
    """How much it takes to say which of its column's cuts this is."""
    price: float = 0.0
    """What pruning charges for it."""
    surcharge: float = 0.0
    """The part of the price that is for changing an earlier model."""
    kept: Split | None = None
    """The split of an earlier model that this cut repeats."""
    children: list["TrainingNode"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class TrainingNode:
    stats: Array
    """The objective's statistics of the node's rows."""
    parent: "TrainingNode | None" = None
    via: Cut | None = None
    """The parent's cut that leads here."""
    depth: int = 0
    weak_cuts_above: int = 0
    """How many cuts in a row, just above, gained no more than chance would."""
    cuts: list[Cut] = field(default_factory=list)
    chosen: Cut | None = None
    leaf_cost: float = 0.0
    cost: float = 0.0
    """The cost of the subtree as it is now pruned."""
    impurity: float = 0.0
    """The impurity of that subtree's leaves."""
    histogram: Histogram | None = None
    """Held until the children's are known, since the larger child's comes by subtraction."""
    rows: Array | None = None
    """The node's rows, once a counter in memory has worked them out."""

    @property
    def has_rows(self) -> bool:
        return bool(np.count_nonzero(self.stats))

    def add(self, cut: Cut, branches: Sequence[Array], weak_cuts_above: int = 0) -> Cut:
        cut.children = [TrainingNode(stats, self, cut, self.depth + 1, weak_cuts_above) for stats in branches]
        self.cuts.append(cut)
        return cut

    def twin(self, any_feature: Feature) -> "TrainingNode":
        """A node with the same rows, to grow apart from this one. It hangs from a cut of one branch."""
        cut = Cut(any_feature, missing=0)
        cut.children = [TrainingNode(self.stats, self, cut, self.depth)]
        return cut.children[0]


def stats_of(nodes: Sequence[TrainingNode]) -> Array:
    """By channel and node."""
    return np.array([node.stats for node in nodes]).T


def parent_places(nodes: Sequence[TrainingNode]) -> Array:
    """For the nodes of a chosen tree, the place of each one's parent among them. The root's is 0."""
    parent_of = {
        child: place for place, node in enumerate(nodes) if node.chosen for child in node.chosen.children
    }
    return np.array([parent_of.get(node, 0) for node in nodes])


def grown_nodes(root: TrainingNode) -> Iterator[TrainingNode]:
    """The root and the nodes below all of its cuts, parents first."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        for cut in node.cuts:
            stack += reversed(cut.children)


def chosen_nodes(root: TrainingNode) -> Iterator[TrainingNode]:
    """The root and the nodes below its chosen cuts, parents first."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if node.chosen:
            stack += reversed(node.chosen.children)


def count_leaves(root: TrainingNode) -> int:
    return sum(not node.chosen and node.has_rows for node in chosen_nodes(root))
