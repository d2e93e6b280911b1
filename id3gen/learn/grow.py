"""Growing nodes a level at a time, so that passes over the data follow depth and not size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from id3gen.cores import on_two_cores
from id3gen.data.raw import Array
from id3gen.errors import InputError
from id3gen.learn.counts import BATCH_CELLS, Counter, Counts, Window, count_level
from id3gen.learn.gain import TIE, Scale, first_least, two_way_bits
from id3gen.learn.graph import Cut, Node
from id3gen.learn.scan import Scan
from id3gen.limits import MAX_NODES

_NODE_WORK = 1500
"""What a node costs besides its count table, in table cells."""
_ROW_CELLS_PER_WORK = 8
_PATIENCE = 4
"""Cuts in a row that may gain less than they cost. With many rows, a real signal would have shown."""
_LARGE_NODE, _LARGE_TABLE = 500, 50_000
STUCK_DEPTH = 3
"""Down to here, even a large table looks one cut further, for pairs of columns that tell only together."""


@dataclass
class Grower:
    counter: Counter
    scale: Scale
    textbook: bool
    max_depth: int | None
    progress: Callable[[str], None]
    rows: float
    work: int = 0
    """Table cells scored so far. Search is bounded by this and never by the clock."""
    nodes: int = 0

    def _patience(self, depths: Array, sizes: Array) -> Array:
        """How many cuts in a row, just above a node, may have gained less than they cost."""
        if self.rows > _LARGE_TABLE:
            return depths <= STUCK_DEPTH
        return np.where(sizes > _LARGE_NODE, 1, _PATIENCE)

    def splittable(self, nodes: Sequence[Node]) -> list[Node]:
        if not nodes or not self.counter.features:
            return []
        counts = np.array([node.counts for node in nodes]).T
        depths = np.array([node.depth for node in nodes])
        fit = (np.count_nonzero(counts, axis=0) > 1) & (counts.sum(axis=0) >= 2 * self.scale.least)
        if self.max_depth is not None:
            fit &= depths < self.max_depth
        if not self.textbook:
            rows = self.scale.rows(counts)
            fit &= rows.sum(axis=0) - rows.max(axis=0) > 0.5
            fit &= np.array([node.idle for node in nodes]) <= self._patience(depths, rows.sum(axis=0))
        return list(compress(nodes, fit.tolist()))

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

        def scanned(counts: Counts) -> tuple[Counts, Scan]:
            return counts, Scan(counts, features, self.scale, textbook=self.textbook)

        tables = count_level(self.counter, nodes, self.scale.unit, keep=wanted == 1)
        large = bool(nodes) and len(nodes) * len(nodes[0].counts) * features.slots > 2 * BATCH_CELLS
        for counts, scan in on_two_cores(scanned, tables, large):
            self.work += counts.table.size + _NODE_WORK * len(counts.nodes)
            weight += scan.totals.sum() * len(features)
            added += self._best_cuts(counts.nodes, scan, min(wanted, len(features)))
        self.work += int(weight / self.scale.unit) // _ROW_CELLS_PER_WORK
        self._sharpen([(node, cut) for node, cut in added if not cut.feature.exact and cut.low < np.inf])
        return self.children_of([cut for _, cut in added])

    def _best_cuts(self, nodes: Sequence[Node], scan: Scan, wanted: int) -> Iterator[tuple[Node, Cut]]:
        features, scores, everyone = self.counter.features, scan.scores(), np.arange(len(nodes))
        for index, node in enumerate(nodes):
            for cut in node.cuts:
                scores[index, cut.feature.index] = -np.inf
        child_depths = np.array([node.depth + 1 for node in nodes])
        last_level = (self._patience(child_depths, scan.weight) == 0) & (not self.textbook)
        for _ in range(wanted):
            top = scores.max(axis=1)
            columns = np.argmax(scores >= top[:, None] - TIE, axis=1)
            scores[everyone, columns] = -np.inf
            telling = scan.surplus[everyone, columns] > np.log2(len(features)) + len(scan.totals) - 1
            # Nothing will grow below such a cut, so pruning would remove it unless it changes a label.
            useless = last_level & ~telling
            if useless.any():
                useless &= ~scan.changes_label(columns)
            for index in np.flatnonzero((top > -np.inf) & ~useless).tolist():
                node = nodes[index]
                cut, branches = scan.cut(index, features[columns[index]], node.counts)
                yield node, node.add(cut, branches, 0 if telling[index] else node.idle + 1)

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
        if not cuts:
            return
        windows = []
        for node, cut in cuts:
            edges = cut.feature.edges
            lower = int(edges.searchsorted(cut.low))
            windows.append(Window(node, cut.feature, edges[lower - 1] if lower else -np.inf, cut.high))
        found = self.counter.zoom(windows)
        order = np.lexsort((found.values, found.windows))
        owner, values = found.windows[order], found.values[order]
        new = np.append(True, (owner[1:] != owner[:-1]) | (values[1:] != values[:-1]))
        owner, values, classes = owner[new], values[new], len(cuts[0][0].counts)
        cells = found.labels[order].astype(int) * len(values) + np.cumsum(new) - 1
        left = (
            np.bincount(cells, found.weights[order], classes * len(values))
            .reshape(classes, -1)
            .cumsum(axis=1)
        )
        starts = np.searchsorted(owner, np.arange(len(cuts)))
        # The running sum is anchored at the cut between the bins, whose left side is known.
        below = values <= np.array([cut.low for _, cut in cuts])[owner]
        anchors = starts + np.add.reduceat(below.astype(int), starts) - 1
        left += (np.array([cut.children[0].counts for _, cut in cuts]).T - left[:, anchors])[:, owner]
        whole = np.array([node.counts for node, _ in cuts]).T[:, owner]
        remaining = two_way_bits(left, whole, self.scale)
        remaining[starts - 1] = np.inf
        best = first_least(remaining, starts, TIE * self.scale.rows(whole[:, starts]).sum(axis=0))
        sides = zip(left[:, best].T.copy(), (whole[:, best] - left[:, best]).T.copy(), strict=True)
        for (_, cut), low, high, counts in zip(
            cuts, values[best].tolist(), values[best + 1].tolist(), sides, strict=True
        ):
            cut.low, cut.high, (cut.children[0].counts, cut.children[1].counts) = low, high, counts
