"""The default algorithm: grow greedily, prune, then try rival cuts by the trees that they lead to."""

import math
from dataclasses import replace

from id3gen.learn import tuning
from id3gen.learn.budget import fit_within
from id3gen.learn.graph import TrainingNode, count_leaves
from id3gen.learn.grow import Grower
from id3gen.learn.prune import Pruner


def grow_compact(grower: Grower, pruner: Pruner, root: TrainingNode, max_rules: int | None) -> None:
    grower.grow([root])
    greedy_work = max(grower.work, 1)
    if grower.table_rows <= tuning.MOST_SPECIFICATION_ROWS:
        _fit_exactly(grower, pruner, root, greedy_work)
        most_rules = min(grower.table_rows / tuning.FEWEST_SPECIFICATION_ROWS_A_RULE, max_rules or math.inf)
        if count_leaves(root) <= most_rules and not root.errors:
            return
    pruner.measure_noise(root)
    _search(grower, pruner, root, greedy_work)
    if max_rules and count_leaves(root) > max_rules:
        pruner.price_leaves(root, max_rules)
        _search(grower, pruner, root, greedy_work)
        pruner.leaf_price = 0.0
        fit_within(root, max_rules)


def _fit_exactly(grower: Grower, pruner: Pruner, root: TrainingNode, greedy_work: float) -> None:
    level = [root]
    for _ in range(tuning.SPECIFICATION_LEVELS):
        level = grower.splittable(level)
        grower.grow(grower.add_cuts(level, tuning.RIVALS))
        level = [child for node in level for cut in node.cuts for child in cut.children]
    exact = replace(pruner, pessimistic=False, leaf_price=tuning.SPECIFICATION_LEAF_PRICE)
    exact.prune(root)
    _search(grower, exact, root, greedy_work)


def _is_stuck(node: TrainingNode, grower: Grower) -> bool:
    """No column tells anything alone, though a pair might, as with XOR."""
    if not node.cuts or node.depth >= tuning.INTERACTION_DEPTH:
        return False
    best_cut_is_weak = node.cuts[0].children[0].weak_cuts_above > 0
    least_weight = tuning.FEWEST_STUCK_ROWS * grower.objective.unit
    return best_cut_is_weak and bool(grower.objective.weight(node.stats) >= least_weight)


def _search(grower: Grower, pruner: Pruner, root: TrainingNode, round_work: float) -> None:
    """Go down the tree a level at a time. `round_work` is what one more cut at each node may cost."""
    work_at_start = grower.work
    limit: float = work_at_start + tuning.SEARCH_WORK
    if _is_stuck(root, grower):
        limit += tuning.RIVALS_WHEN_STUCK * round_work
    level = [root]
    while level := [node for node in grower.splittable(level) if node.cuts]:
        affordable = int((limit - grower.work) * tuning.LEVEL_SHARE / round_work)
        if affordable < 1:
            break
        round_work = _try_rivals(grower, level, affordable)
        for node in level:
            pruner.prune(node)
        level = [child for node in level if node.chosen for child in node.chosen.children]
    if grower.work > work_at_start:
        pruner.prune(root)


def _try_rivals(grower: Grower, level: list[TrainingNode], affordable: int) -> float:
    """Grow rival subtrees at each node. Returns the work that one round of them took."""
    stuck = [node for node in level if _is_stuck(node, grower)]
    others = [node for node in level if node not in stuck]
    rivals, rivals_if_stuck = min(affordable, tuning.RIVALS), min(affordable, tuning.RIVALS_WHEN_STUCK)
    work_before = grower.work
    grower.grow(grower.add_cuts(others, rivals) + grower.add_cuts(stuck, rivals_if_stuck))
    rounds = rivals_if_stuck if stuck else rivals
    return max((grower.work - work_before) / rounds, 1)
