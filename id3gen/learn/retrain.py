"""Retraining that keeps an earlier tree wherever the new rows do not clearly favour a change."""

import math

import numpy as np

from id3gen.learn import tuning
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.grow import Grower
from id3gen.learn.histogram import RowCounter
from id3gen.learn.prune import Pruner
from id3gen.learn.splits import to_cut
from id3gen.model.columns import Column, Kind
from id3gen.model.tree import Tree


def _same_kind(old: Column, new: Column) -> bool:
    return old.kind is new.kind and (old.kind is not Kind.BOOLEAN or old.categories == new.categories)


def replay(tree: Tree, counter: RowCounter, abstain: bool) -> dict[TrainingNode, int | None]:
    """A tree's nodes with a counter's rows in them, in preorder, and their places in the tree.

    None is a node that abstains. A split on a column that is gone, or has changed kind, is left uncut.
    """
    features = {feature.profile.column.name: feature for feature in counter.features}
    places: dict[TrainingNode, int | None] = {}
    stack: list[tuple[TrainingNode, int | None]] = [(counter.root(), 0)]
    while stack:
        node, index = stack.pop()
        places[node] = index
        if index is None or not (split := tree.nodes[index].split):
            continue
        feature = features.get(split.column)
        if feature and _same_kind(tree.column[split.column], feature.profile.column):
            children = [*tree.children[index], *[None] * abstain]
            node.chosen = node.add(to_cut(split, feature, abstain), [np.empty(0)] * len(children))
            stack += reversed(list(zip(node.chosen.children, children, strict=True)))
    leaves = [node for node in places if not node.chosen]
    for leaf, counts in zip(leaves, counter.totals(leaves), strict=True):
        leaf.stats = counts
    for node in reversed(places):
        if node.chosen:
            node.stats = np.sum([child.stats for child in node.chosen.children], axis=0)
    return places


def _still_fits(node: TrainingNode, cut: Cut, grower: Grower) -> bool:
    """Whether every branch has enough rows, no row abstains, and the depth is allowed."""
    assert cut.kept
    sizes = [child.stats.sum() for child in cut.children]
    branches = len(cut.kept.groups)
    allowed = grower.max_depth is None or node.depth < grower.max_depth
    return allowed and min(sizes[:branches]) >= grower.objective.least_weight and not any(sizes[branches:])


def retrain(old: Tree, fresh: TrainingNode, grower: Grower, pruner: Pruner, abstain: bool) -> TrainingNode:
    """Each old subtree meets a rival grown from its rows alone; the root's is the `fresh` tree."""
    places = replay(old, grower.counter, abstain)
    root, *others = places
    rivals = {node: node.twin(grower.counter.features[0]) for node in others if node.stats.any()}
    grower.nodes = 0
    grower.grow(list(rivals.values()))
    for rival in rivals.values():
        if pruner.pessimistic:
            pruner.prune(rival)
        else:
            pruner.keep_all(rival)
    rivals[root] = fresh
    for node, errors, leaf_cost in pruner.as_leaves(list(places)):
        index, cut = places[node], node.chosen
        node.cost, node.errors = leaf_cost, errors
        untenable = index is not None and old.nodes[index].split is not None
        if cut:
            # A kept cut was not picked from rivals on these rows, so it pays for no bits of its own.
            node.cost = sum(child.cost for child in cut.children) + pruner.description_cost(0)
            node.errors = sum(child.errors for child in cut.children)
            untenable = node.errors >= errors - 1e-6 or not _still_fits(node, cut, grower)
        if node in rivals:
            rival = rivals[node]
            margin = (
                tuning.CLEAR_MARGIN + math.sqrt(min(node.errors, rival.errors)) if pruner.pessimistic else 0.0
            )
            if untenable or rival.cost < node.cost - margin - 1e-6:
                node.chosen, node.errors = rival.chosen, rival.errors
                node.cost = min(node.cost, rival.cost + margin)
    return root
