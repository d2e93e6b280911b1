"""Histograms from an engine's GROUP BY."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from id3gen.arrays import LARGEST, Array, finite, group_by_code, narrow
from id3gen.data.prepare import Profiled, TrainingSchema
from id3gen.engines.databases import EngineError, ResultRow
from id3gen.engines.relation import Grouping, Relation
from id3gen.engines.routing import NOWHERE, layers, route
from id3gen.engines.table import EngineTable, codes_of
from id3gen.learn.features import MISSING_BIN, Feature, Features
from id3gen.learn.graph import TrainingNode
from id3gen.learn.histogram import Histograms, RowCounter, Window, WindowValues, batches
from id3gen.learn.memory import MemoryCounter
from id3gen.targets.sql.spelling import number

_FETCHED_CELLS = 10_000_000
_TABLE_CHANGED = "The table changed while it was being read. Train on a fixed copy."


def engine_counter(
    table: EngineTable,
    schema: TrainingSchema,
    inputs: Sequence[Profiled],
    features: Features,
    fetch_rows: int | None,
) -> RowCounter:
    if fetch_rows is None:
        fetch_rows = _FETCHED_CELLS // (len(features) + 2)
    rows, codes = table.training_rows(inputs), list(map(codes_of, inputs))
    counter = EngineCounter(table.relation, schema, rows, codes, features, fetch_rows)
    return counter.fetch([TrainingNode(np.empty(0))]) if schema.rows <= fetch_rows else counter


def _binary_search(value: str, edges: Sequence[float], first_bin: int) -> str:
    if len(edges) == 1:
        return str(first_bin)
    half = len(edges) // 2
    low = _binary_search(value, edges[:half], first_bin)
    high = _binary_search(value, edges[half:], first_bin + half)
    return f"CASE WHEN {value} <= {number(edges[half - 1])} THEN {low} ELSE {high} END"


def _grouping(feature: Feature) -> Grouping:
    """A binned feature comes back as its bin, and any other as its value."""
    value = f"f{feature.index}"
    if feature.is_binned:
        value = f"CASE WHEN {value} IS NOT NULL THEN {_binary_search(value, feature.edges.tolist(), 1)} END"
    return Grouping(value, is_text=not feature.ordered)


def _codes_of_numbers(numbers: Array) -> tuple[Array, Array]:
    """The distinct numbers in order, and each one's code."""
    is_missing = np.isnan(numbers)
    values = np.unique(numbers[~is_missing])
    return values, narrow(np.where(is_missing, 0, values.searchsorted(numbers) + 1), len(values) + 1)


@dataclass
class EngineCounter:
    relation: Relation
    schema: TrainingSchema
    rows: str
    """The query of `EngineTable.training_rows`."""
    code_of_text: list[dict[str, int]]
    features: Features
    fetch_rows: int
    """Once the open nodes have no more rows than this, those are counted in memory."""
    fold_filter: str = ""
    _local: MemoryCounter | None = field(default=None, init=False)
    _fetched: set[TrainingNode] = field(default_factory=set, init=False)

    @property
    def _classes(self) -> int:
        return len(self.schema.labels)

    @property
    def _total_weight(self) -> str:
        return "COUNT(*)" if self.schema.weight_unit is None else f"CAST(SUM(w) AS {self.relation.double})"

    @property
    def _selected(self) -> str:
        return ", ".join(["label", "w", *(f"f{feature.index}" for feature in self.features)])

    def fold(self, number: int, folds: int) -> tuple[RowCounter, RowCounter]:
        outside = replace(self, fold_filter=f" WHERE row_hash % {folds} <> {number}")
        inside = replace(self, fold_filter=f" WHERE row_hash % {folds} = {number}")
        return outside, inside

    def root(self) -> TrainingNode:
        node = TrainingNode(np.empty(0))
        (node.stats,) = self.totals([node])
        return node

    def _routed(self, nodes: Sequence[TrainingNode]) -> str:
        """All rows, each with the number of its node."""
        counting, speller = self.relation.counting, self.relation.database.speller
        cases = [route(layer, self.code_of_text, speller) for layer in layers(nodes)]
        node = cases[0] if len(cases) == 1 else counting.unnest.format(", ".join(cases))
        rows = f"({self.rows}{counting.fence}) AS u{self.fold_filter}"
        return f"(SELECT {node} AS node, {self._selected} FROM {rows}{counting.fence}) AS r"

    def _rows_of(self, nodes: Sequence[TrainingNode]) -> str:
        return f"{self._routed(nodes)} WHERE node <> {NOWHERE}"

    def _is_local(self, node: TrainingNode | None) -> bool:
        while node and self._fetched and node not in self._fetched:
            node = node.parent
        return node in self._fetched

    def _codes(self, feature: Feature, texts: Sequence[str]) -> Array:
        code_of = self.code_of_text[feature.index]
        try:
            return np.array([code_of[text] for text in texts], np.int32)
        except KeyError:
            raise EngineError(_TABLE_CHANGED) from None

    def _as_arrays(self, batch: list[ResultRow]) -> list[Array]:
        nodes, labels, weights, *columns = zip(*batch, strict=True)
        arrays = [np.array(nodes), np.array(labels), np.array(weights, float)]
        for feature, cells in zip(self.features, columns, strict=True):
            arrays.append(finite(cells) if feature.ordered else self._codes(feature, cells))
        return arrays

    def fetch(self, nodes: Sequence[TrainingNode]) -> MemoryCounter:
        """Bring the nodes' rows into memory, where all that lies below them is then counted."""
        sql = f"SELECT node, {self._selected} FROM {self._rows_of(nodes)}"
        pieces = map(self._as_arrays, self.relation.database.batches(sql))
        node_of_row, labels, weights, *columns = map(np.concatenate, zip(*pieces, strict=True))
        coded = [
            _codes_of_numbers(column) if feature.ordered else (np.empty(0), column)
            for feature, column in zip(self.features, columns, strict=True)
        ]
        self._local = MemoryCounter(
            self.features,
            values=[values for values, _ in coded],
            codes=[codes for _, codes in coded],
            labels=labels,
            classes=self._classes,
            weights=None if self.schema.weight_unit is None else weights,
        )
        groups = group_by_code(np.arange(len(labels)), node_of_row, len(nodes))
        for node, rows in zip(nodes, groups, strict=True):
            node.rows = rows
        self._fetched = set(nodes)
        return self._local

    def count(self, nodes: Sequence[TrainingNode]) -> Iterator[Histograms]:
        # Parents are fetched, since the learner gets a larger child by subtraction and never asks for it.
        parents = list(dict.fromkeys(node.parent or node for node in nodes))
        open_rows = sum(parent.stats.sum() for parent in parents) / (self.schema.weight_unit or 1)
        if not self._local and open_rows <= self.fetch_rows:
            self.fetch(parents)
        if remote := [node for node in nodes if not self._is_local(node)]:
            yield from batches(list(self._count_remotely(remote).each()))
        if self._local and len(remote) < len(nodes):
            yield from self._local.count([node for node in nodes if self._is_local(node)])

    def _slots(self, indexes: Array, numbers: Array, texts: Sequence[str]) -> Array:
        """The slot of each result row, from its feature's index and its number or text."""
        slots = np.empty(len(indexes), int)
        for feature in (self.features[index] for index in np.unique(indexes)):
            own = np.flatnonzero(indexes == feature.index)
            if feature.ordered:
                values = numbers[own]
                bins = values if feature.is_binned else feature.edges.searchsorted(values) + 1
                bins = np.where(np.isnan(values), MISSING_BIN, bins)
            else:
                bins = feature.bin_of_category[self._codes(feature, [texts[row] for row in own.tolist()])]
            slots[own] = self.features.first_slot[feature.index] + bins
        return slots

    def _count_remotely(self, nodes: list[TrainingNode]) -> Histograms:
        features, keys, weights = self.features, [], []
        groupings = list(map(_grouping, features))
        for batch in self.relation.grouped(
            self._rows_of(nodes), ["node", "label"], groupings, self._total_weight
        ):
            node, label, index, numbers, texts, weight = zip(*batch, strict=True)
            slots = self._slots(np.array(index), finite(numbers), texts)
            keys.append((np.array(node) * features.slots + slots) * self._classes + np.array(label))
            weights.append(np.array(weight, float))
        distinct, places = np.unique(np.concatenate(keys), return_inverse=True)
        sums = np.bincount(places, np.concatenate(weights))
        if sums.sum() != len(features) * sum(node.stats.sum() for node in nodes):
            raise EngineError(_TABLE_CHANGED)
        return Histograms.from_sums(nodes, distinct, sums, features.slots, self._classes)

    def values_in(self, windows: Sequence[Window]) -> WindowValues:
        is_local = np.array([self._is_local(window.node) for window in windows])
        parts = []
        if self._local and is_local.any():
            places = np.flatnonzero(is_local)
            found = self._local.values_in([windows[place] for place in places.tolist()])
            parts.append(found._replace(windows=places[found.windows]))
        if not is_local.all():
            places = np.flatnonzero(~is_local)
            found = self._remote_values_in([windows[place] for place in places.tolist()])
            parts.append(found._replace(windows=places[found.windows]))
        return WindowValues(*map(np.concatenate, zip(*parts, strict=True)))

    def _remote_values_in(self, windows: Sequence[Window]) -> WindowValues:
        def bound(value: float) -> str:
            # The largest double also stands for infinity, so a window that ends there has no end.
            spelled = "NULL" if value == -np.inf or value >= LARGEST else f"'{float(value)!r}'"
            return f"CAST({spelled} AS {self.relation.double})"

        nodes = {node: index for index, node in enumerate(dict.fromkeys(window.node for window in windows))}
        listed = ", ".join(
            f"({index}, {nodes[node]}, {feature.index}, {bound(above)}, {bound(at_most)})"
            for index, (node, feature, above, at_most) in enumerate(windows)
        )
        arms = " ".join(
            f"WHEN {index} THEN f{index}" for index in sorted({each.feature.index for each in windows})
        )
        joined = (
            f"SELECT x.id, x.low, x.high, label, w, CASE x.feature {arms} END AS v "
            f"FROM {self._routed(list(nodes))} "
            f"JOIN (VALUES {listed}) AS x(id, node, feature, low, high) ON r.node = x.node"
        )
        rows = self.relation.database.batches(
            f"SELECT id, label, v, {self._total_weight} FROM ({joined}) AS z WHERE v IS NOT NULL "
            "AND (low IS NULL OR v > low) AND (high IS NULL OR v <= high) GROUP BY id, label, v"
        )
        ids, labels, values, weights = np.concatenate(list(map(finite, rows))).T
        return WindowValues(ids.astype(int), values, labels.astype(int), weights)

    def totals(self, nodes: Sequence[TrainingNode], *, weighted: bool = True) -> list[Array]:
        result = np.zeros((len(nodes), self._classes))
        total = self._total_weight if weighted else "COUNT(*)"
        sql = f"SELECT node, label, {total} FROM {self._rows_of(nodes)} GROUP BY node, label"
        for node, label, weight in self.relation.database.rows(sql):
            result[node, label] = weight
        return list(result)
