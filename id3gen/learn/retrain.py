"""Retraining that keeps an earlier tree wherever the new rows do not clearly favour a change."""

import numpy as np

from id3gen.learn.budget import fit_within
from id3gen.learn.graph import Cut, TrainingNode, count_leaves, grown_nodes, stats_of
from id3gen.learn.grow import Grower
from id3gen.learn.histogram import RowCounter
from id3gen.learn.prune import Pruner
from id3gen.learn.splits import to_cut
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column, Kind


def _is_same_kind(old: Column, new: Column) -> bool:
    return old.kind is new.kind and (old.kind is not Kind.BOOLEAN or old.categories == new.categories)


def replay(model: BareModel, counter: RowCounter, abstains: bool) -> dict[TrainingNode, int | None]:
    """A model's nodes with a counter's rows in them, in preorder, and their places in its tree.

    None is a node that abstains. A split on a column that is gone, or has changed kind, is left uncut.
    """
    features = {feature.profile.column.name: feature for feature in counter.features}
    places: dict[TrainingNode, int | None] = {}
    stack: list[tuple[TrainingNode, int | None]] = [(counter.root(), 0)]
    while stack:
        node, index = stack.pop()
        places[node] = index
        if index is None or not (split := model.tree.nodes[index].split):
            continue
        feature = features.get(split.column)
        if feature and _is_same_kind(model.schema.column[split.column], feature.profile.column):
            children: list[int | None] = list(model.tree.children[index])
            if abstains:
                children.append(None)
            node.chosen = node.add(to_cut(split, feature, abstains), [np.empty(0) for _ in children])
            stack += reversed(list(zip(node.chosen.children, children, strict=True)))
    leaves = [node for node in places if not node.chosen]
    for leaf, stats in zip(leaves, counter.totals(leaves), strict=True):
        leaf.stats = stats
    for node in reversed(places):
        if node.chosen:
            node.stats = np.sum([child.stats for child in node.chosen.children], axis=0)
    return places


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
