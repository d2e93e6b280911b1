"""Histograms from rows in memory."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import chain

import numpy as np

from id3gen.arrays import Array, in_batches
from id3gen.cores import core_count, large_ones_on_threads, on_all_cores
from id3gen.data.grid import Grid, on_grid
from id3gen.data.memory import total_weights
from id3gen.learn.dividing import FEWEST_ROWS_TO_DIVIDE_ON_THREADS, Divider, known_rows
from id3gen.learn.features import Feature, Features
from id3gen.learn.folds import Dealer
from id3gen.learn.graph import Histogram, TrainingNode
from id3gen.learn.histogram import (
    BATCH_CELLS,
    Amounts,
    Fold,
    GroupSums,
    Histograms,
    Repeats,
    Window,
    WindowValues,
    batches,
)
from id3gen.learn.objective import Objective
from id3gen.learn.rows import CodedRows

# These sizes affect only speed.
_BLOCK_CELLS = 700_000
_FEWEST_BLOCK_ROWS = 1000
_CHUNK_CELLS = 200_000
_FEWEST_DENSE_CELLS = 8000
_FEWEST_ROWS_TO_COUNT_ON_THREADS = 6000
_MOST_ROWS_FOR_A_THREAD = 100_000


def _for_threads(rows: Array) -> list[Array]:
    if len(rows) <= _MOST_ROWS_FOR_A_THREAD:
        return [rows]
    return np.array_split(rows, min(core_count(), math.ceil(len(rows) / _MOST_ROWS_FOR_A_THREAD)))


def _of_rows(amounts: Amounts, rows: Array, times: int = 1) -> Amounts:
    """Those of the rows, each so many times over."""
    taken = [None if amount is None else amount.take(rows) for amount in amounts]
    return taken if times == 1 else [None if amount is None else amount.repeat(times) for amount in taken]


def _total(amount: Array | None, rows: Array) -> float:
    return float(len(rows) if amount is None else amount.sum())


def _sums_by_key(keys: Array, span: int, amounts: Amounts) -> tuple[Array, list[Array]]:
    """The distinct keys in order, and each amount's sums. Keys are below `span`."""
    if span <= 3 * len(keys):
        sums = [np.bincount(keys, amount) for amount in amounts]
        distinct = np.flatnonzero(sums[0] > 0)
        return distinct, [each[distinct] for each in sums]
    if amounts[0] is None and len(amounts) == 1:
        distinct, counts = np.unique(keys, return_counts=True)
        return distinct, [counts]
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, [np.bincount(places, amount) for amount in amounts]


class MemoryCounter:
    def __init__(self, rows: CodedRows, features: Features, objective: Objective) -> None:
        self.features, self.values, self.codes = features, rows.values, rows.codes
        self.labels = np.zeros(len(rows.labels), np.uint8) if objective.predicts_numbers else rows.labels
        """Each row's class. Numbers to predict are all in one."""
        self._objective, self._classes = objective, objective.classes
        self._source, self._dealer = rows, Dealer(rows)
        self._divider = Divider(rows.values, rows.codes)
        self._set_counts(rows.counts)
        self.all_rows = np.arange(len(rows.labels), dtype=np.min_scalar_type(-len(rows.labels)))
        self.width = features.slots * self._classes
        """The cells of a histogram that has every slot."""
        self.cells = self._histogram_cells()

    def _set_counts(self, counts: Array | None) -> None:
        self._counts, self._weights = counts, total_weights(counts, self._source.weights)
        self._amounts = self._amounts_of_all(self._weights)

    def _amounts_of_all(self, weights: Array | None) -> Amounts:
        amounts = [weights]
        if scaling := self._objective.scaling:
            assert self._source.seen_targets is not None
            amounts += on_grid(self._source.seen_targets, weights, scaling.grid)
        return [*amounts, self._counts] if self._objective.has_row_channel else amounts

    @property
    def _targets(self) -> Array:
        assert self._source.targets is not None
        return self._source.targets

    def _histogram_cells(self) -> Array:
        """By row and feature, slot and class in one small number: a node is one gather and one scatter."""
        features, kind = self.features, np.min_scalar_type(self.width)
        cells = np.empty((len(self.labels), len(features)), kind)
        cell_of_code = []
        for feature in features:
            slots = feature.bins_of(self.values[feature.index]) + features.first_slot[feature.index]
            cell_of_code.append((slots * self._classes).astype(kind))

        block_rows = max(_BLOCK_CELLS // max(len(features), 1), _FEWEST_BLOCK_ROWS)

        def fill(start: int) -> None:
            rows = slice(start, start + block_rows)
            pairs = zip(cell_of_code, self.codes, strict=True)
            block = np.stack([cell_of.take(codes[rows]) for cell_of, codes in pairs])
            block += self.labels[rows].astype(kind)
            cells[rows] = block.T

        if features:
            starts = range(0, len(cells), block_rows)
            list(on_all_cores(fill, starts, len(starts) > 2))
        return cells

    def _only(self, counts: Array) -> "MemoryCounter":
        """A counter in which each row stands for so many."""
        part = copy(self)
        part.all_rows = self.all_rows.compress(counts > 0)
        if self._counts is not None:
            part._set_counts(counts)
        return part

    def fold(self, fold: Fold) -> tuple["MemoryCounter", "MemoryCounter"]:
        training, held = self._dealer.counts(fold)
        return self._only(training), self._only(held)

    def taken_by(self, override: int) -> "MemoryCounter":
        if self._source.overrides is None:
            return self
        part = copy(self)
        part.all_rows = self.all_rows.compress(self._source.overrides.take(self.all_rows) == override)
        return part

    def repeats(self, *, may_sample: bool) -> Repeats:
        return self._dealer.repeats

    def group_sums(self, mean: float | None) -> GroupSums:
        return self._dealer.group_sums(mean)

    def root(self) -> TrainingNode:
        node = TrainingNode(np.empty(0), rows=self.all_rows)
        (node.stats,) = self.totals([node])
        return node

    def count(self, nodes: Sequence[TrainingNode], only: Feature | None = None) -> Iterator[Histograms]:
        if only is None:
            return self._count(nodes)
        one_column = copy(self)
        one_column.cells = self.cells[:, only.index, None].copy()
        return one_column._count(nodes)

    @property
    def _columns(self) -> int:
        """Those that are counted."""
        return int(self.cells.shape[1])

    def _count(self, nodes: Sequence[TrainingNode]) -> Iterator[Histograms]:
        fewest_dense_rows = max(self.width, _FEWEST_DENSE_CELLS) / self._columns
        dense, sparse = [], []
        for node, rows in zip(nodes, self._divider.find_rows(nodes), strict=True):
            if len(rows) >= fewest_dense_rows:
                dense.append(node)
            else:
                sparse.append(node)
        yield from batches(list(zip(dense, self._count_dense(dense), strict=True)))
        columns, slots, channels = self._columns, self.features.slots, self._objective.channels
        cells = [min(len(known_rows(node)) * columns, slots) * channels for node in sparse]
        for batch in in_batches(cells, BATCH_CELLS):
            yield self._count_sparse(sparse[batch])

    def _count_dense(self, nodes: list[TrainingNode]) -> Iterator[Histogram]:
        """Nodes that have rows enough to fill much of a whole histogram. Threads share the largest."""
        pieces = [_for_threads(known_rows(node)) for node in nodes]
        all_pieces = list(chain.from_iterable(pieces))
        is_large = [len(rows) >= _FEWEST_ROWS_TO_COUNT_ON_THREADS for rows in all_pieces]
        counted = iter(large_ones_on_threads(self._count_rows, all_pieces, is_large))
        for own in pieces:
            stats = np.sum([next(counted) for _ in own], axis=0)
            slots = np.flatnonzero(stats.any(axis=0))
            yield Histogram(slots, stats.take(slots, axis=1))

    def _count_rows(self, rows: Array) -> Array:
        """The stats of every slot."""
        columns = self._columns
        step = max(_CHUNK_CELLS, self.width) // columns + 1
        totals = np.zeros((len(self._amounts), self.width))
        for start in range(0, len(rows), step):
            chunk = rows[start : start + step]
            cells = self.cells.take(chunk, 0).ravel().astype(np.intp)
            for total, amount in zip(totals, _of_rows(self._amounts, chunk, columns), strict=True):
                np.add.at(total, cells, 1.0 if amount is None else amount)  # This is quicker than bincount.
        by_class = totals.reshape(len(totals), -1, self._classes)
        return np.vstack([by_class[0].T, by_class[1:].sum(axis=2)])

    def _count_sparse(self, nodes: list[TrainingNode]) -> Histograms:
        """Many small nodes together, by the cells that they really have."""
        rows_of_nodes = [known_rows(node) for node in nodes]
        rows = np.concatenate(rows_of_nodes)
        span = len(nodes) * self.width
        offsets = np.arange(0, span, self.width).astype(np.int32 if span < 2**31 else np.int64)
        keys = (self.cells.take(rows, 0) + offsets.repeat(list(map(len, rows_of_nodes)))[:, None]).ravel()
        keys, sums = _sums_by_key(keys, span, _of_rows(self._amounts, rows, self._columns))
        return Histograms.from_sums(nodes, keys, sums, self.features.slots, self._classes)

    def values_in(self, windows: Sequence[Window]) -> WindowValues:
        def rows_and_values(window: Window) -> tuple[Array, Array]:
            values, rows = self.values[window.feature.index], known_rows(window.node)
            first, last = values.searchsorted((window.above, window.at_most), "right").tolist()
            codes = self.codes[window.feature.index].take(rows)
            (inside,) = ((codes > first) & (codes <= last)).nonzero()
            return rows.take(inside), values.take(codes.take(inside) - 1)

        node_rows = self._divider.find_rows([window.node for window in windows])
        is_large = [len(rows) >= FEWEST_ROWS_TO_DIVIDE_ON_THREADS for rows in node_rows]
        found = large_ones_on_threads(rows_and_values, windows, is_large)
        rows = np.concatenate([rows for rows, _ in found])
        amounts = [np.ones(len(rows)) if each is None else each for each in _of_rows(self._amounts, rows)]
        return WindowValues(
            windows=np.arange(len(windows)).repeat([len(rows) for rows, _ in found]),
            values=np.concatenate([values for _, values in found]),
            labels=self.labels.take(rows),
            amounts=np.array(amounts, float),
        )

    def totals(self, nodes: Sequence[TrainingNode], *, weighted: bool = True) -> list[Array]:
        amounts, result = self._amounts if weighted else self._amounts_of_all(self._counts), []
        for rows in self._divider.find_rows(nodes):
            weights, *others = _of_rows(amounts, rows)
            by_class = np.array([_total(weights, rows)])
            if self._classes > 1:
                by_class = np.bincount(self.labels.take(rows), weights, self._classes)
            result.append(np.append(by_class, [_total(each, rows) for each in others]))
        return result

    def extremes(self, nodes: Sequence[TrainingNode]) -> Array:
        by_node = map(self._targets.take, self._divider.find_rows(nodes))
        return np.array([(targets.min(), targets.max()) for targets in by_node]).T

    def deviations(self, nodes: Sequence[TrainingNode], grids: Sequence[Grid]) -> Array:
        sums = []
        for rows, grid in zip(self._divider.find_rows(nodes), grids, strict=True):
            weights, counts = _of_rows([self._weights, self._counts], rows)
            offsets, squares = on_grid(self._targets.take(rows), weights, grid)
            sums.append([_total(counts, rows), offsets.sum(), np.abs(offsets).sum(), squares.sum()])
        return np.array(sums).T
