"""Trying rival cuts, and judging them by the pruned subtrees that they lead to."""

from id3gen.learn import tuning
from id3gen.learn.graph import TrainingNode
from id3gen.learn.grow import Grower
from id3gen.learn.prune import Pruner


def _is_stuck(node: TrainingNode) -> bool:
    """No column tells anything alone, though a pair might, as with XOR."""
    if not node.cuts or node.depth >= tuning.INTERACTION_DEPTH:
        return False
    return node.cuts[0].children[0].weak_cuts_above > 0


def search(grower: Grower, pruner: Pruner, root: TrainingNode, round_work: float) -> None:
    """Go down the tree a level at a time. `round_work` is what one more cut at each node may cost.

    The tree has to be pruned afterwards, since a node's choice was made before the levels below had theirs.
    """
    limit: float = grower.work + tuning.SEARCH_WORK
    if _is_stuck(root):
        limit += tuning.RIVALS_WHEN_STUCK * round_work
    level = [root]
    while level := [node for node in grower.splittable(level) if node.cuts]:
        affordable = int((limit - grower.work) * tuning.LEVEL_SHARE / round_work)
        if affordable < 1:
            break
        round_work = _try_rivals(grower, level, affordable)
        pruner.prune(*level)
        level = [child for node in level if node.chosen for child in node.chosen.children]


def _try_rivals(grower: Grower, level: list[TrainingNode], affordable: int) -> float:
    """Grow rival subtrees at each node. Returns the work that one round of them took."""
    stuck = [node for node in level if _is_stuck(node)]
    others = [node for node in level if node not in stuck]
    rivals, rivals_if_stuck = min(affordable, tuning.RIVALS), min(affordable, tuning.RIVALS_WHEN_STUCK)
    work_before = grower.work
    grower.grow(grower.add_cuts(others, rivals) + grower.add_cuts(stuck, rivals_if_stuck))
    rounds = rivals_if_stuck if stuck else rivals
    return max((grower.work - work_before) / rounds, 1)
