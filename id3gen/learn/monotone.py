"""Making a risk, or a predicted number, move only one way in some columns, over the whole tree.

Growth avoids cuts that go the wrong way, but two leaves under different branches can still be out of order.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from id3gen.arrays import Array
from id3gen.model.bare import BareModel
from id3gen.model.branches import branches
from id3gen.model.columns import Column
from id3gen.model.conditions import Region, is_empty, narrowed
from id3gen.model.tree import ABOVE, AT_MOST, Split


def _side(split: Split, column: Column, boundary: float, is_high: bool) -> str:
    """What a split calls the value at a boundary or, if `is_high`, the next one. False comes before true."""
    if not column.kind.ordered:
        false, true = column.categories
        return true if is_high else false
    is_above = split.limit <= boundary if is_high else split.limit < boundary
    return ABOVE if is_above else AT_MOST


def _neighbours(model: BareModel, index: int) -> Iterator[tuple[int, int]]:
    """Each pair of leaves, low and high, that a row moves between when it crosses a node's split."""
    tree, crossed = model.tree, model.tree.nodes[index].split
    assert crossed
    column = model.schema.column[crossed.column]

    def past_splits_on_the_column(node: int | None, is_high: bool) -> int | None:
        while node is not None and (split := tree.nodes[node].split) and split.column == column.name:
            branch = split.branch(_side(split, column, crossed.limit, is_high), tree.abstains)
            node = None if branch is None else tree.children[node][branch]
        return node

    stack: list[tuple[int | None, int | None, Region]] = [(index, index, {})]
    while stack:
        low, high, region = stack.pop()
        low, high = past_splits_on_the_column(low, False), past_splits_on_the_column(high, True)
        if low is None or high is None or low == high:
            continue
        opened = low if tree.nodes[low].split else high
        if not tree.nodes[opened].split:
            yield low, high
            continue
        for condition, child in branches(model, opened):
            inside = narrowed(region, condition)
            if not is_empty(inside[condition.column]):
                stack.append((child, high, inside) if opened == low else (low, child, inside))


def lower_leaves(model: BareModel, directions: Mapping[str, int]) -> dict[int, set[int]]:
    """For each leaf, its neighbours whose answer may not be higher than its own."""
    result: dict[int, set[int]] = {leaf: set() for leaf in model.tree.leaves}
    for index, node in enumerate(model.tree.nodes):
        if node.split and node.split.column in directions:
            if node.split.threshold is None and model.schema.column[node.split.column].kind.ordered:
                continue
            is_increasing = directions[node.split.column] > 0
            for low, high in _neighbours(model, index):
                lower, higher = (low, high) if is_increasing else (high, low)
                result[higher].add(lower)
    return result


@dataclass(eq=False)
class _Pool:
    """Leaves that share one answer."""

    answer: float
    weight: float
    leaves: list[int]
    lower: set[int] = field(default_factory=set)

    def absorb(self, other: "_Pool") -> None:
        self.weight += other.weight
        self.answer += (other.answer - self.answer) * other.weight / self.weight
        self.leaves += other.leaves
        self.lower = (self.lower | other.lower).difference(self.leaves)


def in_order(answers: Array, weights: Array, lower: Mapping[int, set[int]]) -> Array:
    """A number for each node, with those of the leaves put in order.

    It is isotonic regression by pooling adjacent violators, in the form for partial orders (GPAV).
    """
    pool_of: dict[int, _Pool] = {}
    for leaf in TopologicalSorter({leaf: sorted(others) for leaf, others in lower.items()}).static_order():
        pool = pool_of[leaf] = _Pool(answers[leaf], weights[leaf], [leaf], set(lower[leaf]))
        while pool.lower:
            worst = max((pool_of[other] for other in sorted(pool.lower)), key=lambda other: other.answer)
            if worst.answer <= pool.answer:
                break
            pool.absorb(worst)
            pool_of.update(dict.fromkeys(worst.leaves, pool))
    result = answers.copy()
    for leaf, pool in pool_of.items():
        result[leaf] = pool.answer
    return result
