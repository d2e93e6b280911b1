"""Choosing among grown cuts: what a leaf and a cut cost, and the cheapest tree at those costs."""

import math
from dataclasses import dataclass

from id3gen.arrays import Array
from id3gen.learn.graph import Cut, TrainingNode, count_leaves, grown_nodes, stats_of
from id3gen.learn.objective import Objective

NEGLIGIBLE_COST = 1e-6
_NEGLIGIBLE_NOISE = 0.005


@dataclass
class Pruner:
    """A leaf costs its training errors, and a cut costs nothing."""

    objective: Objective
    columns: int

    def leaf_costs(self, stats: Array) -> Array:
        return self.objective.errors(stats)

    def price(self, node: TrainingNode, cut: Cut) -> float:
        return 0.0

    def margin_for_change(self, old: TrainingNode) -> float:
        """What a new subtree must save to replace an earlier model's, which has been pruned already."""
        return 2 * NEGLIGIBLE_COST * count_leaves(old)

    def naming_bits(self, cut: Cut) -> float:
        """The bits that it takes to name a column, and then the cut among its others."""
        return math.log2(self.columns) + cut.description_bits

    def prune(self, root: TrainingNode) -> None:
        """Choose, at every node, the cheapest of being a leaf and each of its cuts."""
        nodes = list(grown_nodes(root))[::-1]
        stats = stats_of(nodes)
        measures = zip(
            self.objective.rows(stats).tolist(),
            self.objective.classes_present(stats).tolist(),
            self.objective.impurity(stats).tolist(),
            self.leaf_costs(stats).tolist(),
            strict=True,
        )
        for node, measured in zip(nodes, measures, strict=True):
            node.effective_rows, node.classes, node.impurity, node.leaf_cost = measured
            node.chosen = None
            node.cost = node.leaf_cost
            for cut in node.cuts:
                cut.price = self.price(node, cut) + cut.surcharge
                cost = sum(child.cost for child in cut.children) + cut.price
                if cost < node.cost - NEGLIGIBLE_COST:
                    node.chosen, node.cost = cut, cost
                    node.impurity = sum(child.impurity for child in cut.children)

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

    def prune_for_noise(self, root: TrainingNode) -> None:
        """Prune as if the target were all noise, then for the noise that is left, until it settles."""
        self.noise = 1.0
        impurity = float(self.objective.impurity(stats_of([root]))[0])
        while True:
            self.prune(root)
            noise_left = max(root.impurity / impurity, 0.0) if root.chosen else 1.0
            if noise_left > self.noise - _NEGLIGIBLE_NOISE:
                return
            self.noise = noise_left
