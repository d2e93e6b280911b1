"""The chosen cuts as a model's schema and tree."""

import numpy as np
from msgspec.structs import replace

from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.learn.graph import Cut, TrainingNode, stats_of
from id3gen.learn.histogram import RowCounter
from id3gen.learn.objective import Objective
from id3gen.learn.splits import to_split
from id3gen.learn.thresholds import survives_float
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column
from id3gen.model.schema import Schema
from id3gen.model.tree import Classification, Evidence, Node, Split, Tree
from id3gen.model.values import label_text


def to_model(
    root: TrainingNode, schema: TrainingSchema, counter: RowCounter, objective: Objective, *, abstains: bool
) -> BareModel:
    splits, columns = _splits_and_columns(root)
    nodes = list(splits)
    stats = stats_of(nodes)
    classes, shares = objective.leaf_values(stats, root.stats)
    class_rows = stats if schema.weight_unit is None else _class_rows(nodes, counter)
    rows, correct = class_rows.sum(axis=0), class_rows[classes, np.arange(len(nodes))]
    weights = _weights(stats, schema)
    finished = []
    for index, (split, label, share) in enumerate(
        zip(splits.values(), classes.tolist(), shares.tolist(), strict=True)
    ):
        evidence = Evidence(int(rows[index]), int(correct[index]), weights[index])
        finished.append(
            Node(split=split, value=Classification(schema.labels[label], share), evidence=evidence)
        )
    tree = Tree(abstains=abstains, nodes=tuple(finished))
    used = (columns[each.column.name] for each in schema.inputs if each.column.name in columns)
    labels = tuple(sorted(schema.labels, key=label_text))
    return BareModel(
        Schema(schema.name, schema.target, labels, tuple(schema.table_columns), tuple(used)), tree
    )


def _splits_and_columns(root: TrainingNode) -> tuple[dict[TrainingNode, Split | None], dict[str, Column]]:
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
            split, children = to_split(node, cut)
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


def _weights(stats: Array, schema: TrainingSchema) -> list[dict[str, int | float]]:
    """For each node, the weights of the classes that it has."""
    texts = list(map(label_text, schema.labels))
    nodes, classes = stats.T.nonzero()
    weights = stats[classes, nodes]
    weights = weights.astype(int) if schema.weight_unit in (None, 1) else weights / schema.weight_unit
    result: list[dict[str, int | float]] = [{} for _ in range(stats.shape[1])]
    for node, label, weight in zip(nodes.tolist(), classes.tolist(), weights.tolist(), strict=True):
        result[node][texts[label]] = weight
    return result
