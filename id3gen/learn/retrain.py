"""Retraining that keeps an earlier tree wherever the new rows do not clearly favour a change."""

from id3gen.learn.budget import fit_within
from id3gen.learn.graph import Cut, TrainingNode, count_leaves, grown_nodes, stats_of
from id3gen.learn.grow import Grower
from id3gen.learn.prune import Pruner
from id3gen.learn.replay import replay
from id3gen.model.bare import BareModel


def _is_allowed(node: TrainingNode, cut: Cut, grower: Grower) -> bool:
    """Whether every branch has enough rows, no row abstains, and the depth is allowed."""
    assert cut.kept
    answering, abstaining = cut.children[: len(cut.kept.groups)], cut.children[len(cut.kept.groups) :]
    if grower.max_depth is not None and node.depth >= grower.max_depth:
        return False
    return all(grower.objective.has_rows_for(stats_of(answering))) and not any(
        child.has_rows for child in abstaining
    )


def _grow_rivals(nodes: list[TrainingNode], grower: Grower) -> dict[TrainingNode, TrainingNode]:
    rivals = {node: node.twin(grower.counter.features[0]) for node in nodes}
    grower.nodes = 0
    grower.grow(list(rivals.values()))
    return rivals


def retrain(
    old: BareModel, fresh: TrainingNode, grower: Grower, pruner: Pruner, abstains: bool, max_rules: int | None
) -> TrainingNode:
    """Each old subtree meets a rival grown from its rows alone; the root's is the `fresh` tree."""
    places = replay(old, grower.counter, abstains)
    root = next(iter(places))
    for node in places:
        if node.chosen and not _is_allowed(node, node.chosen, grower):
            node.cuts = []
    nodes = [node for node in grown_nodes(root) if node.has_rows]
    rivals = {root: fresh} | _grow_rivals(nodes[1:], grower)
    pruner.prune(root)
    for node in nodes:
        place = places[node]
        is_intact = place is not None and bool(node.chosen) == bool(old.tree.nodes[place].split)
        margin = pruner.margin_for_change(node) if is_intact else 0.0
        for cut in rivals[node].cuts:
            cut.surcharge = margin
            node.cuts.append(cut)
    pruner.prune(root)
    if max_rules and count_leaves(root) > max_rules:
        fit_within(root, max_rules)
    return root
