"""The chosen cuts as a model's schema and tree."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.learn.algorithms import Algorithm
from id3gen.learn.exact import mixed_leaves
from id3gen.learn.graph import Cut, TrainingNode, stats_of
from id3gen.learn.histogram import RowCounter
from id3gen.learn.monotone import in_order
from id3gen.learn.objective import Objective
from id3gen.learn.priorities import Priorities
from id3gen.learn.shrinkage import leading_classes, rounded, shares, shrunk_shares
from id3gen.learn.splits import to_split
from id3gen.learn.thresholds import survives_float
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column
from id3gen.model.schema import Schema
from id3gen.model.tree import Classification, Evidence, Node, Split, Tree
from id3gen.model.values import label_text


@dataclass
class Finisher:
    schema: TrainingSchema
    counter: RowCounter
    objective: Objective
    algorithm: Algorithm
    priorities: Priorities
    abstains: bool

    def model(self, root: TrainingNode) -> BareModel:
        while True:
            splits, columns = _splits_and_columns(root, self.objective)
            nodes = list(splits)
            probabilities = self._probabilities(nodes)
            model = self._assembled(splits, columns, probabilities)
            if not self.schema.directions:
                return model
            probabilities = in_order(model, probabilities, nodes, self.objective, self.schema.directions)
            risks = probabilities[self.objective.positive]
            needless = _nodes_with_one_risk_below(nodes, risks) if self.algorithm.prunes else []
            if not needless:
                return self._assembled(splits, columns, probabilities)
            # Their leaves' risks change once they are merged, so the smaller tree is put in order afresh.
            for node in needless:
                node.chosen = None

    def _probabilities(self, nodes: list[TrainingNode]) -> Array:
        if self.algorithm.is_specification and not mixed_leaves(nodes[0], self.objective):
            return shares(nodes, self.objective)
        return shrunk_shares(nodes, self.objective)

    def _assembled(
        self, splits: dict[TrainingNode, Split | None], columns: dict[str, Column], probabilities: Array
    ) -> BareModel:
        nodes, schema, positive = list(splits), self.schema, self.priorities.positive
        totals = self.objective.class_rows(nodes[0].stats)
        classes = leading_classes(probabilities * self.priorities.factors(totals)[:, None], totals)
        values = self._values(classes, rounded(probabilities, positive))
        finished = (
            Node(split=split, value=value, evidence=evidence)
            for split, value, evidence in zip(
                splits.values(), values, self._evidence(nodes, classes), strict=True
            )
        )
        used = (columns[each.column.name] for each in schema.inputs if each.column.name in columns)
        return BareModel(
            Schema(
                name=schema.name,
                target=schema.target,
                labels=tuple(sorted(schema.labels, key=label_text)),
                table_columns=tuple(schema.table_columns),
                columns=tuple(used),
                positive=None if positive is None else schema.labels[positive],
            ),
            Tree(abstains=self.abstains, nodes=tuple(finished)),
        )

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

    def _evidence(self, nodes: list[TrainingNode], classes: Array) -> Iterator[Evidence]:
        stats, units = self.objective.class_weights(stats_of(nodes)), self.schema.weights
        class_rows = self.objective.class_weights(_class_rows(nodes, self.counter)) if units else stats
        rows = class_rows.sum(axis=0).astype(int)
        correct = class_rows[classes, np.arange(len(nodes))].astype(int)
        weights = self._by_class_text(stats / units.mean if units else stats.astype(int))
        return map(Evidence, rows.tolist(), correct.tolist(), weights)


def _nodes_with_one_risk_below(nodes: list[TrainingNode], risks: Array) -> list[TrainingNode]:
    """Those whose children are all leaves, and have the same risk."""
    risk_of_leaf = {node: risk for node, risk in zip(nodes, risks.tolist(), strict=True) if not node.chosen}
    found = []
    for node in nodes:
        if not node.chosen:
            continue
        risks_below = {risk_of_leaf.get(child) for child in node.chosen.children if child.has_rows}
        if len(risks_below) == 1 and None not in risks_below:
            found.append(node)
    return found


def _splits_and_columns(
    root: TrainingNode, objective: Objective
) -> tuple[dict[TrainingNode, Split | None], dict[str, Column]]:
    """Each node's split in preorder, and the columns as those splits need them."""
    splits: dict[TrainingNode, Split | None] = {}
    columns: dict[str, Column] = {}
    stack = [root]
    while stack:
        node = stack.pop()
        splits[node] = None
        if not (cut := node.chosen):
            continue
        column = columns.get(cut.feature.profile.column.name, cut.feature.profile.column)
        if cut.kept:
            split, column = _with_old_categories(cut.kept, column)
            children = cut.children[: len(split.groups)]
        else:
            split, children = to_split(node, cut, objective)
        if isinstance(split.threshold, float) and column.fits_float and not _fits_float(cut, split.threshold):
            column = replace(column, fits_float=False)
        splits[node], columns[column.name] = split, column
        stack += reversed(children)
    return splits, columns


def _with_old_categories(split: Split, column: Column) -> tuple[Split, Column]:
    """A kept split keeps the categories that the new rows lack, unless those now mean something else."""
    if column.kind.ordered or split.branch_of.keys() <= set(column.categories):
        return split, column
    groups = tuple(tuple(each for each in group if column.read(each) == each) for group in split.groups)
    categories = sorted(set(column.categories).union(*groups))
    return replace(split, groups=groups), replace(column, categories=tuple(categories))


def _fits_float(cut: Cut, threshold: float) -> bool:
    if not cut.kept:
        return survives_float(cut.low, threshold, cut.high)
    values = np.concatenate([[-np.inf], cut.feature.profile.values, [np.inf]])
    above = int(values.searchsorted(threshold, "right"))
    return survives_float(values[above - 1], threshold, values[above])


def _class_rows(nodes: list[TrainingNode], counter: RowCounter) -> Array:
    """Real rows, whatever their weights, by class and node."""
    leaves = [node for node in nodes if not node.chosen]
    rows = dict(zip(leaves, counter.totals(leaves, weighted=False), strict=True))
    for node in reversed(nodes):
        if node.chosen:
            rows[node] = np.sum([rows[child] for child in node.chosen.children if child in rows], axis=0)
    return np.array([rows[node] for node in nodes]).T
