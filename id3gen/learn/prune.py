"""Choosing among grown cuts: what a leaf and a cut cost, counted in expected errors."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from id3gen.data.raw import Array
from id3gen.learn.gain import Scale
from id3gen.learn.graph import Cut, Node, below

_CONFIDENCE = 0.25
_Z = NormalDist().inv_cdf(1 - _CONFIDENCE)
_EPSILON = 1e-6
_LUCK = 2.0
"""Errors charged for each bit of a cut's description, times the table's error rate."""


def expected_errors(size: Array, errors: Array) -> Array:
    """An upper confidence bound on a leaf's errors, as in C4.5: small leaves are trusted less."""
    size = np.maximum(size, _EPSILON)
    rate = np.minimum((errors + 0.5) / size, 1)
    wilson = (rate * size + _Z**2 / 2 + _Z * np.sqrt(rate * (1 - rate) * size + _Z**2 / 4)) / (
        1 + _Z**2 / size
    )
    flawless = size * (1 - _CONFIDENCE ** (1 / size))
    result: Array = flawless + (wilson - flawless) * np.minimum(errors, 1)
    return result


@dataclass
class Pruner:
    scale: Scale
    columns: int
    pessimistic: bool = True
    noise: float = 0.0
    """The table's error rate. In noise, a cut picked from many rivals wins some rows by luck."""
    leaf_price: float = 0.0

    def _price(self, node: Node, cut: Cut) -> float:
        """`node.errors` must be those of the best choice before this cut."""
        # Searching finds lucky subtrees too, so a rival has to beat the greedy cut clearly.
        margin = 0.0 if cut is node.cuts[0] else math.sqrt(node.errors)
        return self.luck(cut.bits) + margin

    def luck(self, bits: float) -> float:
        return _LUCK * self.noise * (bits + math.log2(self.columns))

    def as_leaves(self, nodes: Sequence[Node]) -> Iterator[tuple[Node, float, float]]:
        """The nodes from last to first, each with its errors and its cost if it were a leaf."""
        rows = self.scale.rows(np.array([node.counts for node in nodes]).T)
        errors = rows.sum(axis=0) - rows.max(axis=0)
        costs = expected_errors(rows.sum(axis=0), errors) if self.pessimistic else errors
        return zip(reversed(nodes), errors[::-1].tolist(), costs[::-1].tolist(), strict=True)

    def settle(self, root: Node) -> None:
        """Choose, at every node, the cheapest of being a leaf and each of its cuts."""
        for node, wrong, cost in self.as_leaves(list(below(root))):
            node.leaf_cost, node.cost, node.errors, node.chosen = cost, cost + self.leaf_price, wrong, None
            for cut in node.cuts:
                below_cost = sum(child.cost for child in cut.children)
                below_errors = sum(child.errors for child in cut.children)
                cut.price = self._price(node, cut)
                total = below_cost + cut.price
                if total < node.cost - _EPSILON and below_errors < wrong - _EPSILON:
                    node.chosen, node.cost, node.errors = cut, total, below_errors

    def measure_noise(self, root: Node) -> None:
        self.noise = 0.0
        self.settle(root)
        self.noise = root.errors / float(self.scale.rows(root.counts[:, None]).sum())
        self.settle(root)

    def price_leaves(self, root: Node, most: int) -> None:
        """Raise the price of a leaf until there are at most so many."""
        low, high = 0.0, root.leaf_cost
        for _ in range(12):
            self.leaf_price = math.sqrt(max(low, 0.05) * high)
            self.settle(root)
            low, high = (self.leaf_price, high) if count_leaves(root) > most else (low, self.leaf_price)
        self.leaf_price = low
        self.settle(root)

    def fit_within(self, root: Node, most: int) -> None:
        """Choose the cheapest tree of at most so many leaves, exactly, among all the cuts grown."""
        best: dict[Node, Array] = {}  # the least cost with 0, 1, 2, ... leaves
        partial: dict[Cut, list[Array]] = {}
        for node in reversed(list(below(root))):
            costs = np.array([np.inf, node.leaf_cost] if node.counts.any() else [0.0])
            for cut in node.cuts:
                partial[cut] = [np.array([cut.price])]
                for child in cut.children:
                    partial[cut].append(_combined(partial[cut][-1], best[child], most))
                longer, shorter = sorted((partial[cut][-1].copy(), costs), key=len, reverse=True)
                np.minimum(longer[: len(shorter)], shorter, out=longer[: len(shorter)])
                costs = longer
            best[node] = costs
        stack = [(root, int(np.argmax(best[root] <= best[root].min() + _EPSILON)))]
        while stack:
            node, leaves = stack.pop()
            node.chosen = None
            if leaves == 0 or (leaves == 1 and node.leaf_cost <= best[node][1]):
                continue
            fitting = [cut for cut in node.cuts if leaves < len(partial[cut][-1])]
            node.chosen = min(fitting, key=lambda cut: partial[cut][-1][leaves])
            for child, before in zip(node.chosen.children[::-1], partial[node.chosen][-2::-1], strict=True):
                shares = np.arange(max(0, leaves - len(before) + 1), min(leaves, len(best[child]) - 1) + 1)
                share = int(shares[np.argmin(best[child][shares] + before[leaves - shares])])
                stack.append((child, share))
                leaves -= share


def _combined(first: Array, second: Array, most: int) -> Array:
    shorter, longer = sorted((first, second), key=len)
    result = np.full(len(first) + len(second) - 1, np.inf)
    for leaves, cost in enumerate(shorter.tolist()):
        window = result[leaves : leaves + len(longer)]
        np.minimum(window, longer + cost, out=window)
    return result[: most + 1]


def count_leaves(root: Node) -> int:
    return sum(not node.chosen and bool(node.counts.any()) for node in below(root, chosen_only=True))
