"""How much each column matters to a tree."""

import math
from collections import defaultdict

from id3gen.model.bare import BareModel
from id3gen.model.tree import Node


def _bits(node: Node) -> float:
    """The entropy of the node's training labels, times their weight."""
    assert node.evidence and node.evidence.weights
    weights = node.evidence.weights.values()
    total = sum(weights)
    return sum(weight * math.log2(total / weight) for weight in weights)


def _squared_error_saved(node: Node, children: list[Node]) -> float:
    assert node.evidence and node.evidence.moments
    saved = 0.0
    for child in children:
        assert child.evidence and child.evidence.moments
        saved += child.evidence.weight * (child.evidence.moments.mean - node.evidence.moments.mean) ** 2
    return saved


def gains_in_tree(model: BareModel) -> dict[str, float]:
    """The bits, or the squared error, that each column's splits save on the training rows."""
    tree = model.tree
    gains: dict[str, float] = defaultdict(float)
    for node, places in zip(tree.nodes, tree.children, strict=True):
        if not node.split:
            continue
        children = [tree.nodes[place] for place in places]
        if model.schema.predicts_numbers:
            gain = _squared_error_saved(node, children)
        else:
            gain = _bits(node) - sum(map(_bits, children))
        gains[model.schema.column[node.split.column].name_in_table] += max(gain, 0.0)
    return gains
