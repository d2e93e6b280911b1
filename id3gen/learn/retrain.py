"""Retraining that keeps an earlier tree wherever the new rows do not clearly favour a change."""

import math

import numpy as np

from id3gen.learn import tuning
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.grow import Grower
from id3gen.learn.histogram import RowCounter
from id3gen.learn.prune import NEGLIGIBLE_COST, Pruner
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
    weights = [float(grower.objective.weight(child.stats)) for child in cut.children]
    answering, abstaining = weights[: len(cut.kept.groups)], weights[len(cut.kept.groups) :]
    is_shallow_enough = grower.max_depth is None or node.depth < grower.max_depth
    return is_shallow_enough and min(answering) >= grower.objective.least_weight and not any(abstaining)


def _grow_rivals(
    nodes: list[TrainingNode], grower: Grower, pruner: Pruner
) -> dict[TrainingNode, TrainingNode]:
    rivals = {node: node.twin(grower.counter.features[0]) for node in nodes if node.has_rows}
    grower.nodes = 0
    grower.grow(list(rivals.values()))
    for rival in rivals.values():
        if pruner.pessimistic:
            pruner.prune(rival)
        else:
            pruner.keep_all(rival)
    return rivals


def retrain(
    old: BareModel, fresh: TrainingNode, grower: Grower, pruner: Pruner, abstains: bool
) -> TrainingNode:
    """Each old subtree meets a rival grown from its rows alone; the root's is the `fresh` tree."""
    places = replay(old, grower.counter, abstains)
    root, *others = places
    rivals = {root: fresh} | _grow_rivals(others, grower, pruner)
    for node, leaf_errors, leaf_cost in pruner.as_leaves(list(places)):
        if cut := node.chosen:
            # A kept cut was not picked from rivals on these rows, so it pays for no bits of its own.
            node.cost = sum(child.cost for child in cut.children) + pruner.description_cost(0)
            node.errors = sum(child.errors for child in cut.children)
            must_go = node.errors >= leaf_errors - NEGLIGIBLE_COST or not _is_allowed(node, cut, grower)
        else:
            node.cost, node.errors = leaf_cost, leaf_errors
            index = places[node]
            # An old split that could not be replayed.
            must_go = index is not None and old.tree.nodes[index].split is not None
        if rival := rivals.get(node):
            margin = (
                tuning.CLEAR_MARGIN + math.sqrt(min(node.errors, rival.errors)) if pruner.pessimistic else 0.0
            )
            if must_go or rival.cost < node.cost - margin - NEGLIGIBLE_COST:
                node.chosen, node.errors = rival.chosen, rival.errors
                node.cost = min(node.cost, rival.cost + margin)
    return root
