"""The default algorithm: grow greedily, prune, then try rival cuts by the trees that they lead to."""

from dataclasses import replace

from id3gen.learn.graph import Node
from id3gen.learn.grow import STUCK_DEPTH, Grower
from id3gen.learn.prune import Pruner, count_leaves

_SEARCH_WORK = 5_000_000
_RIVALS = 4
_RIVALS_WHEN_STUCK = 40
_STUCK_ROWS = 100
_TINY_ROWS = 30


def _stuck(node: Node, unit: float) -> bool:
    """No column tells anything alone, though a pair might, as with XOR."""
    return bool(node.cuts and node.cuts[0].children[0].idle and node.counts.sum() >= _STUCK_ROWS * unit)


def search(grower: Grower, pruner: Pruner, root: Node, round_work: float) -> None:
    """Go down the tree a level at a time. `round_work` is what one more cut at each node may cost."""
    unit = grower.scale.unit
    limit = grower.work + _SEARCH_WORK + _stuck(root, unit) * _RIVALS_WHEN_STUCK * round_work
    level, work = [root], grower.work
    while level := [node for node in grower.splittable(level) if node.cuts]:
        affordable = int((limit - grower.work) / (2 * round_work))
        if affordable < 1:
            break
        stuck = [node for node in level if _stuck(node, unit) and node.depth < STUCK_DEPTH]
        others = [node for node in level if node not in stuck]
        rivals = min(affordable, _RIVALS)
        before = grower.work
        grower.grow(
            grower.add_cuts(others, rivals) + grower.add_cuts(stuck, min(affordable, _RIVALS_WHEN_STUCK))
        )
        round_work = max(
            (grower.work - before) / (min(affordable, _RIVALS_WHEN_STUCK) if stuck else rivals), 1
        )
        for node in level:
            pruner.settle(node)
        level = [child for node in level if node.chosen for child in node.chosen.children]
    if grower.work > work:
        pruner.settle(root)


def grow_compact(grower: Grower, pruner: Pruner, root: Node, max_rules: int | None) -> None:
    grower.grow([root])
    greedy_work = max(grower.work, 1)
    if grower.rows <= _TINY_ROWS:
        # So few rows allow no statistics, and are usually a specification: keep a short exact tree.
        exact = replace(pruner, pessimistic=False, leaf_price=0.01)
        top = grower.splittable([root])
        for _ in range(2):
            grower.grow(grower.add_cuts(top, _RIVALS))
            top = grower.splittable([child for node in top for cut in node.cuts for child in cut.children])
        exact.settle(root)
        search(grower, exact, root, greedy_work)
        if not root.errors and count_leaves(root) <= min(grower.rows / 2, max_rules or grower.rows):
            return
    pruner.measure_noise(root)
    search(grower, pruner, root, greedy_work)
    if max_rules and count_leaves(root) > max_rules:
        pruner.price_leaves(root, max_rules)
        search(grower, pruner, root, greedy_work)
        pruner.leaf_price = 0.0
        pruner.fit_within(root, max_rules)
