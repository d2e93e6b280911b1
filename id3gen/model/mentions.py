"""The columns in which a reader has to be told where missing or unseen values go."""

import math
from typing import NamedTuple

from id3gen.model.bare import BareModel
from id3gen.model.tree import Node


class Mentions(NamedTuple):
    """In every other column, such values take the branch with the most training rows."""

    missing: frozenset[str]
    unseen: frozenset[str]


def _size(node: Node) -> float | None:
    if node.evidence is None:
        return None
    return sum(node.evidence.weights.values()) if node.evidence.weights else node.evidence.rows


def mentions(model: BareModel) -> Mentions:
    tree = model.tree
    missing = {column.name for column in model.schema.columns if column.had_gaps}
    unseen = set()
    for node, children in zip(tree.nodes, tree.children, strict=True):
        if not (split := node.split):
            continue
        sizes = [_size(tree.nodes[child]) for child in children]
        largest = math.nan if None in sizes else max(size or 0 for size in sizes)
        if sizes[split.missing] != largest:
            missing.add(split.column)
        if sizes[split.fallback] != largest:
            unseen.add(split.column)
    return Mentions(frozenset(missing), frozenset(unseen))


def general_rule(model: BareModel) -> str:
    """The sentence that goes with rules which make only these mentions."""
    largest = (
        f"the branch with the most training {'weight' if 'weight' in model.provenance.options else 'rows'}"
    )
    rule = "learned rule" if model.overrides else "rule"
    if model.tree.abstains:
        return (
            f"Where no {rule} mentions it, a missing value takes {largest}. "
            "A category that a test never saw gets no answer."
        )
    return f"Where no {rule} mentions it, a missing value or an unseen category takes {largest}."
