"""Histograms from an engine's GROUP BY."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from id3gen.arrays import LARGEST, Array, finite, group_by_code
from id3gen.data.grid import Grid
from id3gen.data.prepare import Prepared, TrainingSchema
from id3gen.engines.databases import EngineError
from id3gen.engines.fetching import FETCHED_COLUMNS, fetch_coded_rows
from id3gen.engines.grid import on_grid
from id3gen.engines.relation import Aggregates, Grouping, Relation
from id3gen.engines.routing import NOWHERE, layers, route
from id3gen.engines.rows import TABLE_CHANGED, TrainingRows
from id3gen.engines.table import EngineTable, codes_of
from id3gen.learn.features import MISSING_BIN, Feature, Features
from id3gen.learn.graph import TrainingNode, stats_of
from id3gen.learn.histogram import (
    Fold,
    GroupSums,
    Histograms,
    Repeats,
    RowCounter,
    Window,
    WindowValues,
    batches,
    sum_by_channel,
)
from id3gen.learn.memory import MemoryCounter
from id3gen.learn.objective import Objective
from id3gen.options import FileOptions
from id3gen.targets.sql.spelling import number

_FETCHED_CELLS = 10_000_000
_SAMPLED_ROWS = 200_000


def engine_counter(
    table: EngineTable,
    prepared: Prepared,
    file: FileOptions,
    fetch_rows: int | None,
    features: Features,
    objective: Objective,
    *,
    grows_a_tree: bool,
) -> RowCounter:
    if fetch_rows is None:
        fetch_rows = _FETCHED_CELLS // (len(features) + 2)
    rows = TrainingRows(
        table.relation,
        table.training_rows(prepared, file),
        list(map(codes_of, prepared.inputs)),
        prepared.schema.has_counts,
    )
    is_small = prepared.schema.rows <= fetch_rows
    if grows_a_tree and not is_small:
        rows = rows.copied({feature.index: _bin(feature) for feature in features if feature.is_binned})
    counter = EngineCounter(rows, prepared.schema, features, objective, fetch_rows)
    return counter.fetch([TrainingNode(np.empty(0))]) if is_small else counter


def _binary_search(value: str, edges: Sequence[float], first_bin: int) -> str:
    if len(edges) == 1:
        return str(first_bin)
    half = len(edges) // 2
    low = _binary_search(value, edges[:half], first_bin)
    high = _binary_search(value, edges[half:], first_bin + half)
    return f"CASE WHEN {value} <= {number(edges[half - 1])} THEN {low} ELSE {high} END"


def _bin(feature: Feature) -> str:
    value = f"f{feature.index}"
    return f"CASE WHEN {value} IS NOT NULL THEN {_binary_search(value, feature.edges.tolist(), 1)} END"


@dataclass
class EngineCounter:
    rows: TrainingRows
    schema: TrainingSchema
    features: Features
    objective: Objective
    fetch_rows: int
    """Once the open nodes have no more rows than this, those are counted in memory."""
    _local: MemoryCounter | None = field(default=None, init=False)
    _fetched: set[TrainingNode] = field(default_factory=set, init=False)

    @property
    def relation(self) -> Relation:
        return self.rows.relation

    def _amounts(self, *, weighted: bool = True) -> list[str]:
        """What a row adds to its class's channel, and to each further one."""
        amounts, double = ["n * w" if weighted else "n"], self.relation.double
        if scaling := self.objective.scaling:
            amounts += on_grid("seen_y", amounts[0], map(self.relation.exactly, scaling.grid), double)
        return [*amounts, "n"] if self.objective.has_row_channel else amounts

    @property
    def _sums(self) -> Aggregates:
        names = [f"a{place}" for place in range(len(self._amounts()))]
        totals = [f"CAST(SUM({name}) AS {self.relation.double})" for name in names]
        if not self.rows.has_counts and not self.schema.weights:
            totals[0] = "COUNT(*)"
        return Aggregates(names, ", ".join(totals))

    def fold(self, fold: Fold) -> tuple[RowCounter, RowCounter]:
        training, held = self.rows.fold(fold)
        return replace(self, rows=training), replace(self, rows=held)

    def taken_by(self, override: int) -> RowCounter:
        return replace(self, rows=self.rows.taken_by(override)) if self.schema.overrides else self

    def repeats(self, *, may_sample: bool) -> Repeats:
        return self.rows.repeats(one_in=math.ceil(self.schema.rows / _SAMPLED_ROWS) if may_sample else 1)

    def group_sums(self, mean: float | None) -> GroupSums:
        return self.rows.group_sums(mean)

    def root(self) -> TrainingNode:
        node = TrainingNode(np.empty(0))
        (node.stats,) = self.totals([node])
        return node

    def _routed(self, nodes: Sequence[TrainingNode], selected: Sequence[str]) -> str:
        """All rows, each with the number of its node, these columns and its inputs."""
        counting, speller = self.relation.counting, self.relation.database.speller
        cases = [route(layer, self.rows.code_of_text, speller) for layer in layers(nodes)]
        node = cases[0] if len(cases) == 1 else counting.unnest.format(", ".join(cases))
        columns = ", ".join([f"{node} AS node", *selected, *self.rows.inputs_and_bins])
        return f"(SELECT {columns} FROM {self.rows.source}{counting.fence}) AS r"

    def _with_amounts(self, nodes: Sequence[TrainingNode], *, weighted: bool = True) -> str:
        """The routed rows, each with its class `c` and its amounts."""
        amounts = zip(self._amounts(weighted=weighted), self._sums.columns, strict=True)
        own_class = "0 AS c" if self.objective.predicts_numbers else "seen_y AS c"
        return self._routed(nodes, [own_class, *(f"{amount} AS {name}" for amount, name in amounts)])

    def _rows_of(self, nodes: Sequence[TrainingNode], *, weighted: bool = True) -> str:
        return f"{self._with_amounts(nodes, weighted=weighted)} WHERE node <> {NOWHERE}"

    def _is_local(self, node: TrainingNode | None) -> bool:
        while node and self._fetched and node not in self._fetched:
            node = node.parent
        return node in self._fetched

    def fetch(self, nodes: Sequence[TrainingNode]) -> MemoryCounter:
        """Bring the nodes' rows into memory, where all that lies below them is then counted."""
        columns = ", ".join(["node", *FETCHED_COLUMNS, *self.rows.inputs])
        sql = f"SELECT {columns} FROM {self._routed(nodes, FETCHED_COLUMNS)} WHERE node <> {NOWHERE}"
        node_of_row, rows = fetch_coded_rows(sql, self.rows, self.schema, self.features)
        self._local = MemoryCounter(rows, self.features, self.objective)
        for node, own in zip(
            nodes, group_by_code(np.arange(len(node_of_row)), node_of_row, len(nodes)), strict=True
        ):
            node.rows = own
        self._fetched = set(nodes)
        return self._local

    def count(self, nodes: Sequence[TrainingNode], only: Feature | None = None) -> Iterator[Histograms]:
        # Parents are fetched, since the learner gets a larger child by subtraction and never asks for it.
        parents = list(dict.fromkeys(node.parent or node for node in nodes))
        open_weight = self.objective.weight(stats_of(parents)).sum()
        open_rows = open_weight / self.schema.weights.mean if self.schema.weights else open_weight
        if not self._local and open_rows <= self.fetch_rows:
            self.fetch(parents)
        if remote := [node for node in nodes if not self._is_local(node)]:
            yield from batches(list(self._count_remotely(remote, [only] if only else self.features).each()))
        if self._local and len(remote) < len(nodes):
            yield from self._local.count([node for node in nodes if self._is_local(node)], only)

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
                bins = feature.bin_of_category[
                    self.rows.codes(feature.index, [texts[row] for row in own.tolist()])
                ]
            slots[own] = self.features.first_slot[feature.index] + bins
        return slots

    def _grouping(self, feature: Feature) -> Grouping:
        """A binned feature comes back as its bin, and any other as its value."""
        if feature.is_binned:
            return Grouping(self.rows.stored_bins.get(feature.index) or _bin(feature), is_text=False)
        return Grouping(f"f{feature.index}", is_text=not feature.ordered)

    def _count_remotely(self, nodes: list[TrainingNode], counted: Sequence[Feature]) -> Histograms:
        features, classes = self.features, self.objective.classes
        groupings = list(map(self._grouping, counted))
        indexes = np.array([feature.index for feature in counted])
        keys, amounts = [], []
        for batch in self.relation.grouped(self._rows_of(nodes), ["node", "c"], groupings, self._sums):
            node, label, places, numbers, texts, *totals = zip(*batch, strict=True)
            slots = self._slots(indexes.take(places), finite(numbers), texts)
            keys.append((np.array(node) * features.slots + slots) * classes + np.array(label))
            amounts.append(np.array(totals, float))
        distinct, entries = np.unique(np.concatenate(keys), return_inverse=True)
        sums = [np.bincount(entries, amount) for amount in np.concatenate(amounts, axis=1)]
        if sums[0].sum() != len(counted) * self.objective.weight(stats_of(nodes)).sum():
            raise EngineError(TABLE_CHANGED)
        return Histograms.from_sums(nodes, distinct, sums, features.slots, classes)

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
        return WindowValues(*(np.concatenate(field, axis=-1) for field in zip(*parts, strict=True)))

    def _remote_values_in(self, windows: Sequence[Window]) -> WindowValues:
        def bound(value: float) -> str:
            # The largest double also stands for infinity, so a window that ends there has no end.
            if value == -np.inf or value >= LARGEST:
                return f"CAST(NULL AS {self.relation.double})"
            return self.relation.exactly(value)

        nodes = {node: index for index, node in enumerate(dict.fromkeys(window.node for window in windows))}
        listed = ", ".join(
            f"({index}, {nodes[node]}, {feature.index}, {bound(above)}, {bound(at_most)})"
            for index, (node, feature, above, at_most) in enumerate(windows)
        )
        arms = " ".join(
            f"WHEN {index} THEN f{index}" for index in sorted({each.feature.index for each in windows})
        )
        joined = (
            f"SELECT x.id, x.low, x.high, c, {', '.join(self._sums.columns)}, "
            f"CASE x.feature {arms} END AS v FROM {self._with_amounts(list(nodes))} "
            f"JOIN (VALUES {listed}) AS x(id, node, feature, low, high) ON r.node = x.node"
        )
        rows = self.relation.database.batches(
            f"SELECT id, c, v, {self._sums.totals} FROM ({joined}) AS z WHERE v IS NOT NULL "
            "AND (low IS NULL OR v > low) AND (high IS NULL OR v <= high) GROUP BY id, c, v"
        )
        ids, labels, values, *amounts = np.concatenate(list(map(finite, rows))).T
        return WindowValues(ids.astype(int), values, labels.astype(int), np.array(amounts))

    def totals(self, nodes: Sequence[TrainingNode], *, weighted: bool = True) -> list[Array]:
        rows = self._rows_of(nodes, weighted=weighted)
        sql = f"SELECT node, c, {self._sums.totals} FROM {rows} GROUP BY node, c"
        places, labels, *amounts = self._columns_of(sql, 2 + len(self._sums.columns))
        stats = sum_by_channel(amounts, labels, self.objective.classes, places.astype(int), len(nodes))
        return list(stats.T.copy())

    def extremes(self, nodes: Sequence[TrainingNode]) -> Array:
        rows = f"{self._routed(nodes, ['y'])} WHERE node <> {NOWHERE}"
        return self._by_node(f"SELECT node, MIN(y), MAX(y) FROM {rows} GROUP BY node", 2, len(nodes))

    def deviations(self, nodes: Sequence[TrainingNode], grids: Sequence[Grid]) -> Array:
        double = self.relation.double
        listed = ", ".join(
            f"({place}, {', '.join(map(self.relation.exactly, grid))})" for place, grid in enumerate(grids)
        )
        offset, square = on_grid("y", "n * w", Grid._fields, double)
        sql = (
            f"SELECT r.node, SUM(n), SUM({offset}), SUM(ABS({offset})), SUM({square}) "
            f"FROM {self._routed(nodes, ['y', 'n', 'w'])} "
            f"JOIN (VALUES {listed}) AS x(node, {', '.join(Grid._fields)}) ON r.node = x.node GROUP BY r.node"
        )
        return self._by_node(sql, 4, len(nodes))

    def _by_node(self, sql: str, values: int, nodes: int) -> Array:
        """The query gives a node's number, and then so many values."""
        places, *found = self._columns_of(sql, 1 + values)
        if len(places) != nodes:
            raise EngineError(TABLE_CHANGED)
        result: Array = np.array(found)[:, places.argsort()] + 0.0
        return result

    def _columns_of(self, sql: str, columns: int) -> Array:
        return np.array(self.relation.database.rows(sql), float).reshape(-1, columns).T
