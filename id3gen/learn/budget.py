"""The cheapest tree of at most so many leaves, exactly, among all the cuts that were grown.

This is a knapsack over the tree. A cost curve is an array of the least cost with 0, 1, 2, ... leaves.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.prune import NEGLIGIBLE_COST


def _both(first: Array, second: Array, most: int) -> Array:
    """The cost curve of two subtrees that share the leaves."""
    shorter, longer = sorted((first, second), key=len)
    if len(shorter) == 1:
        result: Array = longer + shorter
        return result
    result = np.full(len(first) + len(second) - 1, np.inf)
    for leaves, cost in enumerate(shorter.tolist()):
        if cost < math.inf:
            window = result[leaves : leaves + len(longer)]
            np.minimum(window, longer + cost, out=window)
    return result[: most + 1]


def _either(first: Array, second: Array) -> Array:
    """The cost curve of a choice between two subtrees."""
    shorter, longer = sorted((first, second), key=len)
    result = longer.copy()
    result[: len(shorter)] = np.minimum(longer[: len(shorter)], shorter)
    return result


def _worthwhile_cuts(root: TrainingNode) -> dict[TrainingNode, list[Cut]]:
    """With parents first. A cut that costs more than a leaf, however many leaves it gets, is never chosen."""
    cuts_of, stack = {}, [root]
    while stack:
        node = stack.pop()
        cuts_of[node] = [
            cut for cut in node.cuts if cut.price + sum(child.cost for child in cut.children) < node.leaf_cost
        ]
        stack += (child for cut in cuts_of[node] for child in cut.children)
    return cuts_of


class _Curves:
    def __init__(self, root: TrainingNode, most: int) -> None:
        self._root, self._cuts_of = root, _worthwhile_cuts(root)
        self.of_node: dict[TrainingNode, Array] = {}
        self.of_cut: dict[Cut, list[Array]] = {}
        """A cut's curve with none of its children, with the first, with the first two, and so on."""
        for node, cuts in reversed(self._cuts_of.items()):
            curve = np.array([np.inf, node.leaf_cost] if node.has_rows else [0.0])
            for cut in cuts:
                partial = self.of_cut[cut] = [np.array([cut.price])]
                for child in cut.children:
                    partial.append(_both(partial[-1], self.of_node[child], most))
                curve = _either(curve, partial[-1])
            self.of_node[node] = curve

    def best_cut(self, node: TrainingNode, leaves: int) -> Cut | None:
        if leaves == 0 or (leaves == 1 and node.leaf_cost <= self.of_node[node][1]):
            return None
        large_enough = [cut for cut in self._cuts_of[node] if leaves < len(self.of_cut[cut][-1])]
        return min(large_enough, key=lambda cut: self.of_cut[cut][-1][leaves])

    def share_out(self, cut: Cut, leaves: int) -> Iterator[tuple[TrainingNode, int]]:
        """Each child, with the leaves that it gets."""
        for place in reversed(range(len(cut.children))):
            own, earlier = self.of_node[cut.children[place]], self.of_cut[cut][place]
            shares = np.arange(max(0, leaves - len(earlier) + 1), min(leaves, len(own) - 1) + 1)
            share = int(shares[np.argmin(own[shares] + earlier[leaves - shares])])
            yield cut.children[place], share
            leaves -= share

    def best_tree(self, most: int) -> dict[TrainingNode, Cut | None]:
        costs = self.of_node[self._root][: most + 1]
        fewest_at_least_cost = int(np.argmax(costs <= costs.min() + NEGLIGIBLE_COST))
        cut_at, stack = {}, [(self._root, fewest_at_least_cost)]
        while stack:
            node, leaves = stack.pop()
            cut = cut_at[node] = self.best_cut(node, leaves)
            if cut:
                stack += self.share_out(cut, leaves)
        return cut_at


def trees_within(
    root: TrainingNode, limits: Sequence[int]
) -> Iterator[tuple[int, dict[TrainingNode, Cut | None]]]:
    """For each limit, the cut at each node. A pruner must have set the costs and the prices."""
    curves = _Curves(root, max(limits))
    return ((most, curves.best_tree(most)) for most in limits)


def fit_within(root: TrainingNode, most: int) -> None:
    """Choose the cuts."""
    ((_, cut_at),) = trees_within(root, [most])
    for node, cut in cut_at.items():
        node.chosen = cut
