"""The chosen cuts as a model's schema and tree."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from msgspec.structs import replace

from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.learn.algorithms import Algorithm
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.histogram import RowCounter
from id3gen.learn.objective import Objective
from id3gen.learn.splits import to_split
from id3gen.learn.thresholds import fits_float
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column
from id3gen.model.decimals import survives_float
from id3gen.model.schema import Schema
from id3gen.model.tree import Node, Split, Tree
from id3gen.model.values import Prediction

Estimates = TypeVar("Estimates")


@dataclass
class Finisher(ABC, Generic[Estimates]):
    """A subclass estimates what each node answers. Its `nodes` are always a tree in preorder."""

    schema: TrainingSchema
    objective: Objective
    algorithm: Algorithm
    abstains: bool

    def model(self, root: TrainingNode, counter: RowCounter) -> BareModel:
        while True:
            splits, columns = _splits_and_columns(root, self.objective)
            nodes = list(splits)
            estimates = self._estimates(nodes, counter)
            model = self._assembled(splits, columns, self._answers(nodes, estimates))
            if not self.schema.directions:
                return model
            estimates, ordered = self._in_order(model, nodes, estimates)
            needless = _nodes_with_one_answer_below(nodes, ordered) if self.algorithm.prunes else []
            if not needless:
                return self._assembled(splits, columns, self._answers(nodes, estimates))
            # Their leaves' answers change once they are merged, so the smaller tree is put in order afresh.
            for node in needless:
                node.chosen = None

    @abstractmethod
    def override_node(self, whole: TrainingNode, answer: Prediction, taken: RowCounter) -> Node:
        """The value and evidence of an override. `whole` holds all rows, also those `taken`."""

    @abstractmethod
    def _estimates(self, nodes: list[TrainingNode], counter: RowCounter) -> Estimates: ...

    @abstractmethod
    def _in_order(
        self, model: BareModel, nodes: list[TrainingNode], estimates: Estimates
    ) -> tuple[Estimates, Array]:
        """Estimates that follow the directions and, for each node, the number that follows them."""

    @abstractmethod
    def _answers(self, nodes: list[TrainingNode], estimates: Estimates) -> Iterable[Node]:
        """Each node's value and evidence, without its split."""

    @abstractmethod
    def _with_target(self, schema: Schema) -> Schema: ...

    def _assembled(
        self, splits: dict[TrainingNode, Split | None], columns: dict[str, Column], answers: Iterable[Node]
    ) -> BareModel:
        nodes = (replace(node, split=split) for split, node in zip(splits.values(), answers, strict=True))
        used = (columns[each.column.name] for each in self.schema.inputs if each.column.name in columns)
        schema = Schema(
            self.schema.name, self.schema.target, (), tuple(self.schema.table_columns), tuple(used)
        )
        return BareModel(self._with_target(schema), Tree(abstains=self.abstains, nodes=tuple(nodes)))


def _nodes_with_one_answer_below(nodes: list[TrainingNode], answers: Array) -> list[TrainingNode]:
    """Those whose children are all leaves, and have the same answer."""
    of_leaf = {node: answer for node, answer in zip(nodes, answers.tolist(), strict=True) if not node.chosen}
    found = []
    for node in nodes:
        if not node.chosen:
            continue
        below = {of_leaf.get(child) for child in node.chosen.children if child.has_rows}
        if len(below) == 1 and None not in below:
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
    return fits_float(threshold, cut.feature.profile.values)
