"""The seam between the learner and the data: the learner sees only these count tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from id3gen.data.raw import Array
from id3gen.learn.features import Feature, Features
from id3gen.learn.graph import Node

_SUBTRACT_FROM_ROWS = 3000
BATCH_CELLS = 300_000


@dataclass
class Counts:
    """One entry for each node and slot that has rows, sorted by node and then by slot."""

    nodes: list[Node]
    sizes: Array
    """How many entries each node has."""
    slots: Array
    table: Array
    """Weight by class and entry. Always whole numbers, so that every counter gives the same sums."""

    def each(self) -> Iterator[tuple[Node, tuple[Array, Array]]]:
        stops = np.cumsum(self.sizes).tolist()
        for node, start, stop in zip(self.nodes, [0, *stops], stops, strict=False):
            yield node, (self.slots[start:stop], self.table[:, start:stop])

    @staticmethod
    def join(parts: Sequence[tuple[Node, tuple[Array, Array]]]) -> "Counts":
        slots = [slots for _, (slots, _) in parts]
        table = np.concatenate([table for _, (_, table) in parts], axis=1)
        return Counts(
            [node for node, _ in parts], np.array(list(map(len, slots))), np.concatenate(slots), table
        )


def batches(parts: Sequence[tuple[Node, tuple[Array, Array]]]) -> Iterator[Counts]:
    """Nodes' tables, joined into batches that bound the memory of scanning them."""
    start = cells = 0
    for stop, (_, (_, table)) in enumerate(parts, 1):
        cells += table.size
        if cells >= BATCH_CELLS or stop == len(parts):
            yield Counts.join(parts[start:stop])
            start, cells = stop, 0


class Window(NamedTuple):
    """A node's rows with `above < value <= at_most` in an ordered column."""

    node: Node
    feature: Feature
    above: float
    at_most: float


class Zoomed(NamedTuple):
    """Weight by window, value and class, in any order. A combination may come more than once."""

    windows: Array
    values: Array
    labels: Array
    weights: Array


class Counter(Protocol):
    features: Features

    def root(self) -> Node:
        """A new node that holds all rows."""

    def fold(self, number: int, folds: int) -> tuple["Counter", "Counter"]:
        """Counters of the rows outside and inside one fold. Folds do not depend on row order."""

    def count(self, nodes: Sequence[Node]) -> Iterator[Counts]:
        """Count tables of the nodes, in any order, in one pass over the data."""

    def zoom(self, windows: Sequence[Window]) -> Zoomed:
        """The exact values inside the windows, in one pass over the data."""

    def totals(self, nodes: Sequence[Node], *, weighted: bool = True) -> list[Array]:
        """Weight, or rows, by class."""


def count_level(counter: Counter, nodes: Sequence[Node], unit: float, keep: bool) -> Iterator[Counts]:
    """Count tables of the nodes, in any order. Of a large node's children, the largest costs nothing."""
    parts = [(node, node.table) for node in nodes if node.table]
    nodes = [node for node in nodes if not node.table]
    wanted = set(nodes)
    derived, extra = [], []
    for cut in dict.fromkeys(node.via for node in nodes if node.via and node.parent and node.parent.table):
        largest = max(cut.children, key=lambda child: child.counts.sum())
        if largest in wanted and len(cut.children) == 2:
            derived.append(largest)
            extra += [child for child in cut.children if child not in wanted]
    skipped = set(derived)
    siblings = {
        child: node for node in derived if node.via for child in node.via.children if child is not node
    }

    def kept(counts: Counts) -> Counts:
        for node, (slots, table) in counts.each() if keep else ():
            if table.sum() >= _SUBTRACT_FROM_ROWS * unit * len(counter.features):
                node.table = slots, table
        return counts

    asked = [node for node in nodes if node not in skipped] + extra
    for counts in counter.count(asked) if asked else ():
        if not siblings or siblings.keys().isdisjoint(counts.nodes):
            yield kept(counts)
            continue
        for node, table in counts.each():
            if node in wanted:
                parts.append((node, table))
            if node in siblings and node.parent and node.parent.table:
                parts.append((siblings[node], _minus(node.parent.table, table)))
    for node in nodes:
        if node.parent:
            node.parent.table = None
    yield from map(kept, batches(parts))


def _minus(whole: tuple[Array, Array], part: tuple[Array, Array]) -> tuple[Array, Array]:
    slots, table = whole[0], whole[1].copy()
    table[:, np.searchsorted(slots, part[0])] -= part[1]
    occupied = np.flatnonzero(table.any(axis=0))
    return slots[occupied], table.take(occupied, axis=1)
