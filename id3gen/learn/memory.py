"""Count tables from rows in memory."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import TypeVar

import numpy as np

from id3gen.cores import on_two_cores
from id3gen.data.raw import Array
from id3gen.learn.counts import BATCH_CELLS, Counts, Window, Zoomed, batches
from id3gen.learn.features import Features
from id3gen.learn.graph import Cut, Node

_CHUNK_CELLS = 200_000
_THREADED_ROWS = 30_000
Item = TypeVar("Item")
Result = TypeVar("Result")


def _shared_out(work: Callable[[Item], Result], items: Sequence[Item], sizes: Sequence[int]) -> list[Result]:
    """Items of many rows go to both cores. For small ones, passing the interpreter's lock costs more."""
    large = [item for item, size in zip(items, sizes, strict=True) if size >= _THREADED_ROWS]
    results = iter(list(on_two_cores(work, large, len(large) > 1)))
    return [
        next(results) if size >= _THREADED_ROWS else work(item)
        for item, size in zip(items, sizes, strict=True)
    ]


class MemoryCounter:
    def __init__(
        self,
        features: Features,
        values: Sequence[Array],
        codes: Sequence[Array],
        labels: Array,
        classes: int,
        weights: Array | None,
    ) -> None:
        """For each feature, `codes` from 1 on stand for its categories or its sorted `values`."""
        self.features, self.values, self.codes = features, values, codes
        self.labels, self.classes, self.weights = labels, classes, weights
        self.all_rows = np.arange(len(labels), dtype=np.min_scalar_type(-len(labels)))
        self.width = features.slots * classes
        # Slot and class in one small number, row by row: counting a node is one gather and one bincount.
        kind = np.min_scalar_type(self.width)
        self.cells = np.empty((len(labels), len(features)), kind)
        cell_of_code = [
            ((feature.bins_of(values[index]) + features.first_slot[index]) * classes).astype(kind)
            for index, feature in enumerate(features)
        ]

        def fill(start: int) -> None:
            rows = slice(start, start + 32768)
            block = np.stack(
                [cells.take(column[rows]) for cells, column in zip(cell_of_code, codes, strict=True)]
            )
            block += labels[rows].astype(kind)
            self.cells[rows] = block.T

        if features:
            list(on_two_cores(fill, range(0, len(labels), 32768), len(labels) > 65536))

    def only(self, rows: Array) -> "MemoryCounter":
        part = copy(self)
        part.all_rows = self.all_rows.compress(rows)
        return part

    @cached_property
    def _places(self) -> Array:
        """Each row's place when sorted by class, then by a hash of its content."""
        mixed = np.zeros(len(self.labels), np.uint64)
        for column in [*self.codes, *([] if self.weights is None else [self.weights])]:
            mixed += column.astype(np.uint64)
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(29)
        places = np.empty(len(mixed), self.all_rows.dtype)
        places[np.argsort(mixed >> np.uint64(10) | self.labels.astype(np.uint64) << np.uint64(54))] = (
            self.all_rows
        )
        return places

    def fold(self, number: int, folds: int) -> tuple["MemoryCounter", "MemoryCounter"]:
        inside = self._places % np.int64(folds) == number
        return self.only(~inside), self.only(inside)

    def root(self) -> Node:
        node = Node(np.empty(0), rows=self.all_rows)
        (node.counts,) = self.totals([node])
        return node

    def _share_out(self, cut: Cut, rows: Array) -> list[Array]:
        if len(cut.children) == 1:
            return [rows]
        codes = self.codes[cut.feature.index].take(rows)
        if cut.branch_of_code is not None:
            branch = cut.branch_of_code.take(codes)
        else:
            branch = codes > int(self.values[cut.feature.index].searchsorted(cut.low, "right"))
            if cut.sides != (0, 1) or cut.missing > 1:
                branch = np.where(codes == 0, cut.missing, np.take(cut.sides, branch))
            elif cut.missing == 1 and cut.feature.profile.counts[0]:
                branch |= codes == 0
        if len(cut.children) > 8:
            stops = np.cumsum(np.bincount(branch, minlength=len(cut.children)))
            return np.split(rows[np.argsort(branch, kind="stable")], stops[:-1])
        return [rows.compress(branch == number) for number in range(len(cut.children))]

    def _rows(self, nodes: Sequence[Node]) -> list[Array]:
        def divide(item: tuple[Cut, Node]) -> None:
            cut, parent = item
            for child, rows in zip(cut.children, self._share_out(cut, parent.rows), strict=True):
                child.rows = rows

        generations = []
        unknown = nodes
        while cuts := {n.via: n.parent for n in unknown if n.rows is None and n.via and n.parent}:
            generations.append(cuts)
            unknown = list(cuts.values())
        for cuts in reversed(generations):
            _shared_out(divide, list(cuts.items()), [len(parent.rows) for parent in cuts.values()])
        return [node.rows for node in nodes]

    def _weights(self, rows: Array, repeats: int = 1) -> Array | None:
        return None if self.weights is None else self.weights.take(rows).repeat(repeats)

    def count(self, nodes: Sequence[Node]) -> Iterator[Counts]:
        columns = len(self.features)
        self._rows(nodes)
        dense = max(self.width, 8000) / columns
        large = [node for node in nodes if len(node.rows) >= dense]
        tables = _shared_out(
            self._count_large, [node.rows for node in large], [5 * len(node.rows) for node in large]
        )
        yield from batches(list(zip(large, tables, strict=True)))
        batch, cells = [], 0
        for node in nodes:
            if len(node.rows) < dense:
                batch.append(node)
                cells += min(len(node.rows) * columns, self.features.slots) * self.classes
            if batch and (cells >= BATCH_CELLS or node is nodes[-1]):
                yield self._count_small(batch)
                batch, cells = [], 0

    def _count_large(self, rows: Array) -> tuple[Array, Array]:
        columns = len(self.features)
        step = max(_CHUNK_CELLS, self.width) // columns + 1
        total = np.zeros(self.width)
        for start in range(0, len(rows), step):
            chunk = rows[start : start + step]
            total += np.bincount(self.cells.take(chunk, 0).ravel(), self._weights(chunk, columns), self.width)
        table = total.reshape(-1, self.classes).T
        slots = np.flatnonzero(table.any(axis=0))
        return slots, table.take(slots, axis=1)

    def _count_small(self, nodes: list[Node]) -> Counts:
        rows = np.concatenate([node.rows for node in nodes])
        span = len(nodes) * self.width
        starts = np.arange(0, span, self.width).astype(np.int32 if span < 2**31 else np.int64)
        keys = (self.cells.take(rows, 0) + starts.repeat([len(node.rows) for node in nodes])[:, None]).ravel()
        weights = self._weights(rows, len(self.features))
        if span <= 3 * len(keys):
            sums = np.bincount(keys, weights)
            keys = np.flatnonzero(sums > 0)
            sums = sums[keys]
        elif weights is None:
            keys, sums = np.unique(keys, return_counts=True)
        else:
            keys, places = np.unique(keys, return_inverse=True)
            sums = np.bincount(places, weights)
        return gather(nodes, keys, sums, self.features.slots, self.classes)

    def zoom(self, windows: Sequence[Window]) -> Zoomed:
        def inside(window: Window) -> tuple[Array, Array]:
            values, rows = self.values[window.feature.index], window.node.rows
            first, last = values.searchsorted((window.above, window.at_most), "right").tolist()
            codes = self.codes[window.feature.index].take(rows)
            places = ((codes > first) & (codes <= last)).nonzero()[0]
            return rows.take(places), values.take(codes.take(places) - 1)

        sizes = list(map(len, self._rows([window.node for window in windows])))
        rows, values = zip(*_shared_out(inside, windows, sizes), strict=True)
        owners, chosen = np.arange(len(windows)).repeat(list(map(len, rows))), np.concatenate(rows)
        weights = self._weights(chosen)
        return Zoomed(
            owners,
            np.concatenate(values),
            self.labels[chosen],
            np.ones(len(chosen)) if weights is None else weights,
        )

    def totals(self, nodes: Sequence[Node], *, weighted: bool = True) -> list[Array]:
        return [
            np.bincount(
                self.labels.take(rows), self._weights(rows) if weighted else None, self.classes
            ).astype(float)
            for rows in self._rows(nodes)
        ]


def gather(nodes: list[Node], keys: Array, sums: Array, slots: int, classes: int) -> Counts:
    """Count tables from the sums of sorted, distinct keys `(node * slots + slot) * classes + class`."""
    entries = keys // classes
    starts = np.empty(len(keys), bool)
    starts[0] = True
    np.not_equal(entries[1:], entries[:-1], out=starts[1:])
    distinct = entries[starts]
    table = np.zeros((classes, len(distinct)))
    table[keys - entries * classes, np.cumsum(starts) - 1] = sums
    owners = distinct // slots
    return Counts(nodes, np.bincount(owners, minlength=len(nodes)), distinct - owners * slots, table)
