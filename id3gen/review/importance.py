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


def gains_in_tree(model: BareModel) -> dict[str, float]:
    """The bits that each column's splits gain on the training rows."""
    tree = model.tree
    gains: dict[str, float] = defaultdict(float)
    for node, children in zip(tree.nodes, tree.children, strict=True):
        if node.split:
            gain = _bits(node) - sum(_bits(tree.nodes[child]) for child in children)
            gains[model.schema.column[node.split.column].name_in_table] += max(gain, 0.0)
    return gains
