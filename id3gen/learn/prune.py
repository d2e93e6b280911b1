"""Choosing among grown cuts: what a leaf and a cut cost, and the cheapest tree at those costs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.graph import Cut, TrainingNode, count_leaves, grown_nodes
from id3gen.learn.grown import Grown
from id3gen.learn.objective import Objective

NEGLIGIBLE_COST = 1e-6
_NEGLIGIBLE_NOISE = 0.005


class Pruning:
    """At every node, the cheapest of being a leaf and each of its cuts. It changes no node until applied."""

    def __init__(self, grown: Grown, leaf_costs: Array, prices: Array) -> None:
        self._grown = grown
        self._leaf_costs: list[float] = leaf_costs.tolist()
        self._prices: list[float] = (prices + grown.surcharges).tolist()
        self._costs = costs = self._leaf_costs.copy()
        self.impurities: list[float] = grown.impurity.tolist()
        """For each node, that of the leaves of its subtree."""
        self._chosen: list[int | None] = [None] * len(costs)
        for cut in grown.from_the_leaves_up:
            node, first, stop = grown.parents[cut], grown.first_children[cut], grown.first_children[cut + 1]
            cost = sum(costs[first:stop]) + self._prices[cut]
            if cost < costs[node] - NEGLIGIBLE_COST:
                self._chosen[node], costs[node] = cut, cost
                self.impurities[node] = sum(self.impurities[first:stop])

    def tree(self) -> Iterator[tuple[TrainingNode, Cut | None]]:
        """The first root and the nodes below its chosen cuts, each with its own."""
        grown, stack = self._grown, [0]
        while stack:
            node = stack.pop()
            cut = self._chosen[node]
            yield grown.nodes[node], None if cut is None else grown.cuts[cut]
            if cut is not None:
                stack += range(grown.first_children[cut], grown.first_children[cut + 1])

    def apply(self) -> None:
        cuts = self._grown.cuts
        for cut, price in zip(cuts, self._prices, strict=True):
            cut.price = price
        results = zip(
            self._grown.nodes, self._chosen, self._leaf_costs, self._costs, self.impurities, strict=True
        )
        for node, chosen, leaf_cost, cost, impurity in results:
            node.chosen = None if chosen is None else cuts[chosen]
            node.leaf_cost, node.cost, node.impurity = leaf_cost, cost, impurity


@dataclass
class Pruner:
    """A leaf costs its training errors, and a cut costs nothing."""

    objective: Objective
    columns: int

    def leaf_costs(self, grown: Grown) -> Array:
        return grown.errors

    def prices(self, grown: Grown) -> Array:
        return np.zeros(len(grown.cuts))

    def margin_for_change(self, old: TrainingNode) -> float:
        """What a new subtree must save to replace an earlier model's, which has been pruned already."""
        return 2 * NEGLIGIBLE_COST * count_leaves(old)

    @property
    def column_bits(self) -> float:
        """What it takes to name a cut's column. Its description then names it among that column's others."""
        return math.log2(self.columns)

    def pruning(self, grown: Grown) -> Pruning:
        return Pruning(grown, self.leaf_costs(grown), self.prices(grown))

    def prune(self, *roots: TrainingNode) -> None:
        self.pruning(Grown(roots, self.objective)).apply()

    def keep_all(self, root: TrainingNode) -> None:
        """Work out the costs, but choose every node's first cut."""
        self.prune(root)
        for node in grown_nodes(root):
            node.chosen = node.cuts[0] if node.cuts else None


@dataclass
class NoisePruner(Pruner):
    """Its prices depend on how noisy the table is."""

    noise: float = 1.0
    """The share of the root's impurity that the tree cannot explain."""

    def prune_for_noise(self, grown: Grown) -> None:
        """Prune as if the target were all noise, then for the noise that is left, until it settles."""
        self.noise = 1.0
        impurity = float(grown.impurity[0])
        while True:
            pruning = self.pruning(grown)
            noise_left = max(pruning.impurities[0] / impurity, 0.0) if impurity else 1.0
            if noise_left > self.noise - _NEGLIGIBLE_NOISE:
                pruning.apply()
                return
            self.noise = noise_left
