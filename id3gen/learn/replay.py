"""Counting rows through a finished model."""

from typing import NamedTuple

import numpy as np

from id3gen.learn.graph import TrainingNode
from id3gen.learn.histogram import LEFT_TO_THE_TREE, RowCounter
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


class Arrivals(NamedTuple):
    """Nodes of one counter that have rows, and the model's leaf that answers each. None abstains."""

    counter: RowCounter
    nodes: list[TrainingNode]
    leaves: list[int | None]


def arrivals(model: BareModel, counter: RowCounter) -> list[Arrivals]:
    """Where all of the counter's rows end."""
    left = counter.taken_by(LEFT_TO_THE_TREE)
    ends = [(left, replay(model, left, model.tree.abstains))]
    for number, leaf in enumerate(model.override_at, 1):
        taken = counter.taken_by(number)
        ends.append((taken, {taken.root(): leaf}))
    result = []
    for part, places in ends:
        if nodes := [node for node in places if not node.chosen and node.has_rows]:
            result.append(Arrivals(part, nodes, [places[node] for node in nodes]))
    return result
