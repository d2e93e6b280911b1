"""Choosing among grown cuts: what a leaf and a cut cost, counted in expected errors."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from id3gen.learn import tuning
from id3gen.learn.graph import Cut, TrainingNode, count_leaves, grown_nodes, stats_of
from id3gen.learn.objective import Objective

NEGLIGIBLE_COST = 1e-6


@dataclass
class Pruner:
    objective: Objective
    columns: int
    pessimistic: bool
    """Whether a leaf costs the errors to be expected of it, and not just those that it makes in training."""
    noise: float = 0.0
    """The table's error rate."""
    leaf_price: float = 0.0

    def description_cost(self, bits: float) -> float:
        """The price of naming a column, and then a cut of so many bits."""
        return tuning.ERRORS_FOR_A_BIT * self.noise * (bits + math.log2(self.columns))

    def _price(self, node: TrainingNode, cut: Cut) -> float:
        """`node.errors` must be those of the best choice before this cut."""
        # Some of the subtrees searched are good by chance, so a rival has to beat the greedy cut clearly.
        margin = 0.0 if cut is node.cuts[0] else math.sqrt(node.errors)
        return self.description_cost(cut.description_bits) + margin

    def as_leaves(self, nodes: Sequence[TrainingNode]) -> Iterator[tuple[TrainingNode, float, float]]:
        """The nodes from last to first, each with its errors and its cost if it were a leaf."""
        stats = stats_of(nodes)
        errors = self.objective.errors(stats)
        costs = self.objective.expected_errors(stats) if self.pessimistic else errors
        return zip(reversed(nodes), errors[::-1].tolist(), costs[::-1].tolist(), strict=True)

    def prune(self, root: TrainingNode) -> None:
        """Choose, at every node, the cheapest of being a leaf and each of its cuts."""
        for node, leaf_errors, leaf_cost in self.as_leaves(list(grown_nodes(root))):
            node.chosen = None
            node.errors = leaf_errors
            node.leaf_cost = leaf_cost
            node.cost = leaf_cost + self.leaf_price
            for cut in node.cuts:
                cut.price = self._price(node, cut)
                cost = sum(child.cost for child in cut.children) + cut.price
                errors = sum(child.errors for child in cut.children)
                if cost < node.cost - NEGLIGIBLE_COST and errors < leaf_errors - NEGLIGIBLE_COST:
                    node.chosen, node.cost, node.errors = cut, cost, errors

    def keep_all(self, root: TrainingNode) -> None:
        """Work out the costs, but choose every node's first cut."""
        self.prune(root)
        for node in grown_nodes(root):
            node.chosen = node.cuts[0] if node.cuts else None

    def measure_noise(self, root: TrainingNode) -> None:
        self.noise = 0.0
        self.prune(root)
        self.noise = root.errors / float(self.objective.rows(stats_of([root]))[0])
        self.prune(root)

    def price_leaves(self, root: TrainingNode, most: int) -> None:
        """Raise the price of a leaf to just under that at which there are at most so many."""
        too_low, high_enough = 0.0, root.leaf_cost
        for _ in range(tuning.PRICE_STEPS):
            self.leaf_price = math.sqrt(max(too_low, tuning.LOWEST_LEAF_PRICE) * high_enough)
            self.prune(root)
            if count_leaves(root) > most:
                too_low = self.leaf_price
            else:
                high_enough = self.leaf_price
        self.leaf_price = too_low
        self.prune(root)
