"""Count tables from an engine's GROUP BY."""

from collections.abc import Iterator, Sequence

import numpy as np

from id3gen.data.infer.numbers import LARGEST, finite
from id3gen.data.raw import Array, narrow
from id3gen.engines.databases import EngineError
from id3gen.engines.relation import Relation
from id3gen.engines.routing import layers, route
from id3gen.engines.survey import Survey
from id3gen.learn.features import Feature, Features
from id3gen.learn.graph import TrainingNode
from id3gen.learn.histogram import Histograms, RowCounter, Window, WindowValues, batches
from id3gen.learn.memory import MemoryCounter
from id3gen.targets.sql.values import number

_FETCHED_CELLS = 10_000_000


def engine_counter(relation: Relation, survey: Survey, *, exact: bool, fetch_rows: int | None) -> RowCounter:
    features = Features(survey.schema.inputs, may_merge_values=not exact)
    limit = _FETCHED_CELLS // (len(features) + 2) if fetch_rows is None else fetch_rows
    counter = EngineCounter(relation, survey, features, limit)
    return counter.fetch([TrainingNode(np.empty(0))]) if survey.schema.rows <= limit else counter


def _bin(value: str, edges: Sequence[float], first: int) -> str:
    """A binary search among the edges, as nested CASEs."""
    if len(edges) == 1:
        return str(first)
    half = len(edges) // 2
    low, high = _bin(value, edges[:half], first), _bin(value, edges[half:], first + half)
    return f"CASE WHEN {value} <= {number(edges[half - 1])} THEN {low} ELSE {high} END"


def _binned(feature: Feature) -> str:
    value = f"f{feature.index}"
    return f"CASE WHEN {value} IS NOT NULL THEN {_bin(value, feature.edges.tolist(), 1)} END"


class EngineCounter:
    def __init__(
        self, relation: Relation, survey: Survey, features: Features, fetch_rows: int, fold: str = ""
    ) -> None:
        self.relation, self.survey, self.features, self.fetch_rows = relation, survey, features, fetch_rows
        self.classes = len(survey.schema.labels)
        self.total = (
            "COUNT(*)" if survey.schema.weight_unit is None else f"CAST(SUM(w) AS {relation.flavour.double})"
        )
        self._fold = fold
        self._local: MemoryCounter | None = None
        self._fetched: set[TrainingNode] = set()

    def fold(self, number: int, folds: int) -> tuple[RowCounter, RowCounter]:
        outside, inside = (
            EngineCounter(
                self.relation,
                self.survey,
                self.features,
                self.fetch_rows,
                f" WHERE mix % {folds} {sign} {number}",
            )
            for sign in ("<>", "=")
        )
        return outside, inside

    def root(self) -> TrainingNode:
        node = TrainingNode(np.empty(0))
        (node.stats,) = self._totals([node], self.total)
        return node

    def _routed(self, nodes: Sequence[TrainingNode]) -> str:
        """All rows, each with the number of its node, or NULL."""
        flavour, speller = self.relation.flavour, self.relation.database.speller
        root, trees = layers(nodes)
        cases = [route(root, layer, self.survey.code_of_text, speller) for layer in trees]
        node = cases[0] if len(cases) == 1 else flavour.each.format(", ".join(cases))
        inputs = "".join(f", f{feature.index}" for feature in self.features)
        rows = f"({self.survey.rows}{flavour.fence}) AS u{self._fold}"
        return f"(SELECT {node} AS node, label, w{inputs} FROM {rows}{flavour.fence}) AS r"

    def _rows_of(self, nodes: Sequence[TrainingNode]) -> str:
        return f"{self._routed(nodes)} WHERE node IS NOT NULL"

    def _is_local(self, node: TrainingNode | None) -> bool:
        while node and self._fetched and node not in self._fetched:
            node = node.parent
        return node in self._fetched

    def _codes(self, feature: Feature, texts: Sequence[str]) -> Array:
        try:
            return np.array(list(map(self.survey.code_of_text[feature.index].__getitem__, texts)), np.int32)
        except KeyError:
            raise EngineError("The table changed while it was being read. Train on a fixed copy.") from None

    def fetch(self, nodes: Sequence[TrainingNode]) -> MemoryCounter:
        """Bring the nodes' rows into memory, where all that lies below them is then counted."""
        inputs = "".join(f", f{feature.index}" for feature in self.features)
        pieces = []
        for batch in self.relation.database.batches(
            f"SELECT node, label, w{inputs} FROM {self._rows_of(nodes)}"
        ):
            node, label, weight, *cells = zip(*batch, strict=True)
            read = [
                finite(c) if f.ordered else self._codes(f, c)
                for f, c in zip(self.features, cells, strict=True)
            ]
            pieces.append([np.array(node), np.array(label), np.array(weight, float), *read])
        owners, labels, weights, *columns = map(np.concatenate, zip(*pieces, strict=True))
        values = [np.unique(column[~np.isnan(column)]) for column in columns]
        codes = [
            narrow(np.where(np.isnan(column), 0, distinct.searchsorted(column) + 1), len(distinct) + 1)
            if feature.ordered
            else column
            for feature, column, distinct in zip(self.features, columns, values, strict=True)
        ]
        weighted = self.survey.schema.weight_unit is not None
        self._local = MemoryCounter(
            self.features, values, codes, labels, self.classes, weights if weighted else None
        )
        stops = np.cumsum(np.bincount(owners, minlength=len(nodes)))
        for each, rows in zip(nodes, np.split(np.argsort(owners, kind="stable"), stops[:-1]), strict=True):
            each.rows = rows
        self._fetched = set(nodes)
        return self._local

    def count(self, nodes: Sequence[TrainingNode]) -> Iterator[Histograms]:
        # Parents, since the learner derives a largest child's counts and never asks for them.
        parents = list(dict.fromkeys(node.parent or node for node in nodes))
        open_rows = sum(parent.stats.sum() for parent in parents) / (self.survey.schema.weight_unit or 1)
        if not self._local and open_rows <= self.fetch_rows:
            self.fetch(parents)
        if remote := [node for node in nodes if not self._is_local(node)]:
            yield from batches(list(self._count(remote).each()))
        if self._local and len(remote) < len(nodes):
            yield from self._local.count([node for node in nodes if self._is_local(node)])

    def _count(self, nodes: list[TrainingNode]) -> Histograms:
        features = self.features
        columns = [
            (f"f{each.index}" if not each.is_binned else _binned(each), not each.ordered) for each in features
        ]
        keys, sums = [], []
        for batch in self.relation.grouped(self._rows_of(nodes), ["node", "label"], columns, self.total):
            node, label, place, numbers, texts, total = zip(*batch, strict=True)
            places, values, slots = np.array(place), finite(numbers), np.empty(len(batch), int)
            for feature in (features[index] for index in np.unique(places)):
                own = np.flatnonzero(places == feature.index)
                if feature.ordered:
                    found = (
                        feature.edges.searchsorted(values[own]) + 1 if not feature.is_binned else values[own]
                    )
                    bins = np.where(np.isnan(values[own]), 0, found)
                else:
                    bins = feature.bin_of_category[self._codes(feature, [texts[row] for row in own.tolist()])]
                slots[own] = features.first_slot[feature.index] + bins
            keys.append((np.array(node) * features.slots + slots) * self.classes + np.array(label))
            sums.append(np.array(total, float))
        distinct, owners = np.unique(np.concatenate(keys), return_inverse=True)
        counts = Histograms.from_sums(
            nodes, distinct, np.bincount(owners, np.concatenate(sums)), features.slots, self.classes
        )
        if counts.stats.sum() != len(features) * sum(node.stats.sum() for node in nodes):
            raise EngineError("The table changed while it was being read. Train on a fixed copy.")
        return counts

    def values_in(self, windows: Sequence[Window]) -> WindowValues:
        local = np.array([self._is_local(window.node) for window in windows])
        parts = []
        for places in (np.flatnonzero(local), np.flatnonzero(~local)):
            if len(places):
                values_in = self._local.values_in if self._local and local[places[0]] else self._values_in
                owners, *rest = values_in([windows[place] for place in places.tolist()])
                parts.append((places[owners], *rest))
        return WindowValues(*map(np.concatenate, zip(*parts, strict=True)))

    def _values_in(self, windows: Sequence[Window]) -> WindowValues:
        def bound(value: float) -> str:
            # The largest double also stands for infinity, so a window that ends there has no end.
            spelled = "NULL" if value == -np.inf or value >= LARGEST else f"'{float(value)!r}'"
            return f"CAST({spelled} AS {self.relation.flavour.double})"

        nodes = {node: index for index, node in enumerate(dict.fromkeys(window.node for window in windows))}
        listed = ", ".join(
            f"({index}, {nodes[node]}, {feature.index}, {bound(above)}, {bound(at_most)})"
            for index, (node, feature, above, at_most) in enumerate(windows)
        )
        places = sorted({window.feature.index for window in windows})
        value = f"CASE x.place {' '.join(f'WHEN {place} THEN f{place}' for place in places)} END"
        joined = (
            f"SELECT x.id, x.low, x.high, label, w, {value} AS v FROM {self._routed(list(nodes))} "
            f"JOIN (VALUES {listed}) AS x(id, node, place, low, high) ON r.node = x.node"
        )
        rows = self.relation.database.batches(
            f"SELECT id, label, v, {self.total} FROM ({joined}) AS z WHERE v IS NOT NULL "
            "AND (low IS NULL OR v > low) AND (high IS NULL OR v <= high) GROUP BY id, label, v"
        )
        owners, labels, values, weights = np.concatenate(list(map(finite, rows))).T
        return WindowValues(owners.astype(int), values, labels.astype(int), weights)

    def totals(self, nodes: Sequence[TrainingNode], *, weighted: bool = True) -> list[Array]:
        return self._totals(nodes, self.total if weighted else "COUNT(*)")

    def _totals(self, nodes: Sequence[TrainingNode], total: str) -> list[Array]:
        result = np.zeros((len(nodes), self.classes))
        sql = f"SELECT node, label, {total} FROM {self._rows_of(nodes)} GROUP BY node, label"
        for node, label, weight in self.relation.database.rows(sql):
            result[node, label] = weight
        return list(result)
