"""The chosen cuts as a model."""

from dataclasses import replace

import numpy as np

from id3gen.data.infer.roles import Schema
from id3gen.learn.graph import TrainingNode, stats_of
from id3gen.learn.histogram import RowCounter
from id3gen.learn.objective import Objective
from id3gen.learn.splits import to_split
from id3gen.learn.thresholds import survives_float
from id3gen.model import tree as model
from id3gen.model.columns import Column


def to_tree(
    root: TrainingNode, schema: Schema, counter: RowCounter, objective: Objective, weighted: bool
) -> model.Tree:
    splits: dict[TrainingNode, tuple[model.Split | None, list[TrainingNode]]] = {}
    columns: dict[str, Column] = {}
    stack = [root]
    while stack:
        node = stack.pop()
        splits[node] = None, []
        if cut := node.chosen:
            split, children = splits[node] = to_split(node, cut)
            stack += reversed(children)
            column = columns.setdefault(split.column, cut.feature.profile.column)
            if isinstance(split.threshold, float) and column.fits_float:
                low, high = cut.low, cut.high
                if cut.kept:
                    values = np.concatenate([[-np.inf], cut.feature.profile.values, [np.inf]])
                    low, high = values[values.searchsorted(split.threshold, "right") - 1 :][:2]
                if not survives_float(low, split.threshold, high):
                    column = replace(column, fits_float=False)
            elif cut.kept and not column.kind.ordered and not set(split.branch_of) <= set(column.categories):
                gone = (category for category in split.branch_of if column.read(category) == category)
                column = replace(column, categories=tuple(sorted({*column.categories, *gone})))
                groups = tuple(tuple(c for c in group if column.read(c) == c) for group in split.groups)
                splits[node] = replace(split, groups=groups), children
            columns[split.column] = column
    rows = {node: node.stats for node in splits}
    if weighted:
        leaves = [node for node in splits if not node.chosen]
        rows.update(zip(leaves, counter.totals(leaves, weighted=False), strict=True))
        for node in reversed(splits):
            if node.chosen:
                rows[node] = np.sum([rows[child] for child in splits[node][1]], axis=0)
    labels, shares = (each.tolist() for each in objective.leaf_values(stats_of(list(splits)), root.stats))
    counts = np.array(list(rows.values()), int).tolist()
    nodes = tuple(
        model.Node(schema.labels[label], sum(each), each[label], share, split)
        for (split, _), each, label, share in zip(splits.values(), counts, labels, shares, strict=True)
    )
    return model.Tree(
        name=schema.name,
        target=schema.target.name,
        labels=tuple(sorted(schema.labels)),
        columns=tuple(columns[each.column.name] for each in schema.inputs if each.column.name in columns),
        nodes=nodes,
        table_columns=tuple(schema.table_columns),
    )
