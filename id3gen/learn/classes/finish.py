"""Each node's label, probabilities and counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.classes.priorities import Priorities
from id3gen.learn.classes.shrinkage import leading_classes, rounded, shares, shrunk_shares
from id3gen.learn.exact import mixed_leaves
from id3gen.learn.finish import Finisher
from id3gen.learn.graph import TrainingNode, stats_of
from id3gen.learn.histogram import RowCounter
from id3gen.learn.monotone import in_order, lower_leaves
from id3gen.model.bare import BareModel
from id3gen.model.schema import Schema
from id3gen.model.tree import Classification, Evidence, Node
from id3gen.model.values import Prediction, label_text


class _Estimates(NamedTuple):
    """By class and node."""

    probabilities: Array
    rows: Array
    """Real rows, whatever their weights."""


@dataclass
class ClassFinisher(Finisher[_Estimates]):
    priorities: Priorities

    def override_node(self, whole: TrainingNode, answer: Prediction, taken: RowCounter) -> Node:
        """Like a cost, an override chooses the label, and the probabilities stay those of its rows."""
        objective, node = self.objective, taken.root()
        # No search has picked these rows for their labels, so they need only the least pull.
        pulled = objective.class_rows(stats_of([node])) + tuning.LEAST_PULL * shares([whole], objective)
        classes = np.array([self.schema.labels.index(answer)])
        (value,) = self._values(classes, rounded(pulled / pulled.sum(), self.priorities.positive))
        (evidence,) = self._evidence([node], classes, self._real_rows([node], taken))
        return Node(value=value, evidence=evidence)

    def _real_rows(self, nodes: list[TrainingNode], counter: RowCounter) -> Array:
        stats = _unweighted(nodes, counter) if self.schema.weights else stats_of(nodes)
        return self.objective.class_weights(stats)

    def _estimates(self, nodes: list[TrainingNode], counter: RowCounter) -> _Estimates:
        objective, rows = self.objective, self._real_rows(nodes, counter)
        if self.algorithm.is_specification and not mixed_leaves(nodes[0], objective):
            return _Estimates(shares(nodes, objective), rows)
        return _Estimates(shrunk_shares(nodes, objective), rows)

    def _in_order(
        self, model: BareModel, nodes: list[TrainingNode], estimates: _Estimates
    ) -> tuple[_Estimates, Array]:
        probabilities, positive = estimates.probabilities, self.priorities.positive
        risks, weights = probabilities[positive], self.objective.weight(stats_of(nodes))
        pooled = in_order(risks, weights, lower_leaves(model, self.schema.directions))
        # The other classes share the rest as before or, where they had none, as in the whole table.
        others = np.where(risks < 1, probabilities, probabilities[:, :1])
        others[positive] = 0
        result = others / np.maximum(others.sum(axis=0), np.finfo(float).tiny) * (1 - pooled)
        result[positive] = pooled
        return _Estimates(result, estimates.rows), pooled

    def _with_target(self, schema: Schema) -> Schema:
        labels, positive = self.schema.labels, self.priorities.positive
        return replace(
            schema,
            labels=tuple(sorted(labels, key=label_text)),
            positive=None if positive is None else labels[positive],
        )

    def _answers(self, nodes: list[TrainingNode], estimates: _Estimates) -> Iterator[Node]:
        totals = self.objective.class_rows(nodes[0].stats)
        classes = leading_classes(estimates.probabilities * self.priorities.factors(totals)[:, None], totals)
        values = self._values(classes, rounded(estimates.probabilities, self.priorities.positive))
        for value, evidence in zip(values, self._evidence(nodes, classes, estimates.rows), strict=True):
            yield Node(value=value, evidence=evidence)

    def _by_class_text(self, numbers: Array) -> list[dict[str, float]]:
        """For each node, those of its classes' numbers that are not 0."""
        texts = list(map(label_text, self.schema.labels))
        nodes, classes = numbers.T.nonzero()
        result: list[dict[str, float]] = [{} for _ in range(numbers.shape[1])]
        for node, label, number in zip(
            nodes.tolist(), classes.tolist(), numbers[classes, nodes].tolist(), strict=True
        ):
            result[node][texts[label]] = number
        return result

    def _values(self, classes: Array, probabilities: Array) -> Iterator[Classification]:
        labels = self.schema.labels
        for number, others in zip(classes.tolist(), self._by_class_text(probabilities), strict=True):
            probability = others.pop(label_text(labels[number]), 0.0)
            yield Classification(labels[number], probability, others if len(labels) > 2 else None)

    def _evidence(self, nodes: list[TrainingNode], classes: Array, class_rows: Array) -> Iterator[Evidence]:
        stats, units = self.objective.class_weights(stats_of(nodes)), self.schema.weights
        rows = class_rows.sum(axis=0).astype(int)
        correct = class_rows[classes, np.arange(len(nodes))].astype(int)
        weights = self._by_class_text(stats / units.mean if units else stats.astype(int))
        return map(Evidence, rows.tolist(), correct.tolist(), weights)


def _unweighted(nodes: list[TrainingNode], counter: RowCounter) -> Array:
    """The nodes' stats if every row weighed 1."""
    leaves = [node for node in nodes if not node.chosen]
    rows = dict(zip(leaves, counter.totals(leaves, weighted=False), strict=True))
    for node in reversed(nodes):
        if node.chosen:
            rows[node] = np.sum([rows[child] for child in node.chosen.children if child in rows], axis=0)
    return np.array([rows[node] for node in nodes]).T
