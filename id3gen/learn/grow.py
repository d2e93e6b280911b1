"""Growing nodes a level at a time, so that passes over the data follow depth and not size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from id3gen.errors import InputError
from id3gen.learn.counts import Counter, Window, count_level
from id3gen.learn.gain import TIE, Scale, Scan, bits, first_best, two_way_gain
from id3gen.learn.graph import Cut, Node
from id3gen.limits import MAX_NODES

_NODE_WORK = 1500
"""What a node costs besides its count table, in table cells."""
_ROW_CELLS_PER_WORK = 8
# Cuts in a row that may gain less than they cost. In a large node, a real signal would have shown.
_PATIENCE, _PATIENCE_WHEN_LARGE, _LARGE_ROWS = 4, 1, 500


@dataclass
class Grower:
    counter: Counter
    scale: Scale
    textbook: bool
    max_depth: int | None
    progress: Callable[[str], None]
    work: int = 0
    """Table cells scored so far. Search is bounded by this and never by the clock."""
    nodes: int = 0

    def splittable(self, nodes: Sequence[Node]) -> list[Node]:
        if not nodes or not self.counter.features:
            return []
        counts = np.array([node.counts for node in nodes]).T
        mixed = (np.count_nonzero(counts, axis=0) > 1) & (counts.sum(axis=0) >= 2 * self.scale.least)
        if not self.textbook:
            rows = self.scale.rows(counts)
            size = rows.sum(axis=0)
            mixed &= size - rows.max(axis=0) > 0.5
            patience = np.where(size > _LARGE_ROWS, _PATIENCE_WHEN_LARGE, _PATIENCE)
            mixed &= np.array([node.idle for node in nodes]) <= patience
        deep = np.inf if self.max_depth is None else self.max_depth
        return [node for node, go in zip(nodes, mixed.tolist(), strict=True) if go and node.depth < deep]

    def grow(self, nodes: Sequence[Node]) -> None:
        """Grow each node greedily to its full size."""
        while level := self.splittable(nodes):
            self.progress(f"depth {level[0].depth + 1}, {self.nodes:,} nodes")
            nodes = self.add_cuts(level, 1)

    def add_cuts(self, nodes: Sequence[Node], wanted: int) -> list[Node]:
        """Give each node its best cuts on up to `wanted` more columns. Returns the new children."""
        features = self.counter.features
        added: list[tuple[Node, Cut]] = []
        weight = 0.0
        for counts in count_level(self.counter, nodes, self.scale.unit, keep=wanted == 1):
            scan = Scan(counts, features, self.scale, textbook=self.textbook)
            self.work += counts.table.size + _NODE_WORK * len(counts.nodes)
            weight += counts.table.sum()
            scores = scan.scores()
            for index, node in enumerate(counts.nodes):
                for cut in node.cuts:
                    scores[index, cut.feature.index] = -np.inf
            everyone = np.arange(len(scores))
            for _ in range(min(wanted, len(features))):
                top = scores.max(axis=1)
                columns = np.argmax(scores >= top[:, None] - TIE, axis=1)
                telling = (
                    scan.surplus[everyone, columns] > np.log2(len(features)) + len(counts.table) - 1
                ).tolist()
                scores[everyone, columns] = -np.inf
                for index in np.flatnonzero(top > -np.inf).tolist():
                    node = counts.nodes[index]
                    cut, branches = scan.cut(index, features[columns[index]], node.counts)
                    added.append((node, node.add(cut, branches, 0 if telling[index] else node.idle + 1)))
        self.work += int(weight / self.scale.unit) // _ROW_CELLS_PER_WORK
        self._sharpen([(node, cut) for node, cut in added if not cut.feature.exact and cut.low < np.inf])
        return self.children_of([cut for _, cut in added])

    def children_of(self, cuts: Sequence[Cut]) -> list[Node]:
        children = [child for cut in cuts for child in cut.children]
        self.nodes += len(children)
        if self.nodes > MAX_NODES:
            raise InputError(
                f"The tree is over the limit of {MAX_NODES:,} nodes. Use --max-depth or --min-rows."
            )
        return children

    def _sharpen(self, cuts: Sequence[tuple[Node, Cut]]) -> None:
        """Move cuts found between two bins to the best place between two values of those bins."""
        windows = []
        for node, cut in cuts:
            edges = cut.feature.edges
            lower = int(edges.searchsorted(cut.low))
            windows.append(Window(node, cut.feature, edges[lower - 1] if lower else -np.inf, cut.high))
        for (node, cut), (values, table) in zip(
            cuts, self.counter.zoom(windows) if cuts else (), strict=True
        ):
            before = cut.children[0].counts - table[:, values <= cut.low].sum(axis=1)
            left = np.cumsum(table[:, :-1], axis=1) + before[:, None]
            whole = node.counts[:, None]
            weighted = self.scale.rows(whole)
            best = first_best(two_way_gain(left, whole, bits(weighted), self.scale), TIE * weighted.sum())
            cut.low, cut.high = values[best], values[best + 1]
            cut.children[0].counts, cut.children[1].counts = left[:, best].copy(), node.counts - left[:, best]
