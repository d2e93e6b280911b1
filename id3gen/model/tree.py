"""The tree as a flat table of nodes, and the reference definition of prediction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from id3gen.errors import InputError, quoted
from id3gen.model.columns import Column, Value

AT_MOST, ABOVE = "<=", ">"
Threshold = float | str


@dataclass(frozen=True)
class Split:
    """A question about one column.

    Each group lists what its branch takes: categories or, for a number or date, the sides
    AT_MOST and ABOVE. With no threshold, every value that is present counts as AT_MOST.
    """

    column: str
    groups: tuple[tuple[str, ...], ...]
    missing: int
    fallback: int
    threshold: Threshold | None = None

    @cached_property
    def branch_of(self) -> dict[str, int]:
        return {key: branch for branch, group in enumerate(self.groups) for key in group}


@dataclass(frozen=True)
class Node:
    label: str
    rows: int
    correct: int
    probability: float
    """The label's share of the node's training weight."""
    split: Split | None = None


@dataclass(frozen=True)
class HeldOut:
    """Accuracy on rows that were kept out of training, beside always guessing one class."""

    rows: int
    accuracy: float
    baseline: float
    folds: int
    folds_run: int

    def __str__(self) -> str:
        method = f"{self.folds}-fold cross-validation"
        if self.folds_run < self.folds:
            method = f"{self.rows:,} rows set aside"
        return (
            f"{self.accuracy:.1%} ({method}); always guessing the commonest class gives {self.baseline:.1%}"
        )


@dataclass(frozen=True)
class Tree:
    name: str
    """The stem of the training file, or the table's name."""
    target: str
    labels: tuple[str, ...]
    columns: tuple[Column, ...]
    """The columns that the splits use."""
    nodes: tuple[Node, ...]
    """In preorder: each split is followed by its branches, one whole subtree after another."""
    abstain: bool = False
    algorithm: str = "compact"
    table_columns: tuple[str, ...] = ()
    """Every column of the training table, so that outputs can avoid their names."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The training options that were not defaults, for retraining."""
    gains: tuple[tuple[str, float], ...] = ()
    held_out: HeldOut | None = None

    @cached_property
    def column(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.nodes]
        waiting: list[int] = []
        for index, node in enumerate(self.nodes):
            if index:
                children[waiting.pop()].append(index)
            if node.split:
                waiting += [index] * len(node.split.groups)
        return children

    @cached_property
    def leaves(self) -> list[int]:
        return [index for index, node in enumerate(self.nodes) if not node.split]

    def read(self, row: Mapping[str, Any]) -> dict[str, Value]:
        values = {}
        for column in self.columns:
            key = column.header if column.header and column.header in row else column.name
            if key not in row:
                raise InputError(f"The row has no column {quoted(column.name)}.")
            values[column.name] = column.read(row[key])
        return values

    def leaf(self, values: Mapping[str, Any]) -> int | None:
        """The leaf that values, already read, reach. None where the tree abstains."""
        index = 0
        while split := self.nodes[index].split:
            value = values[split.column]
            if value is None:
                branch: int | None = split.missing
            else:
                if self.column[split.column].kind.ordered:
                    value = AT_MOST if split.threshold is None or value <= split.threshold else ABOVE
                branch = split.branch_of.get(value, None if self.abstain else split.fallback)
            if branch is None:
                return None
            index = self.children[index][branch]
        return index

    def label(self, leaf: int | None) -> str | None:
        return None if leaf is None else self.nodes[leaf].label

    def predict(self, row: Mapping[str, Any]) -> str | None:
        """The label for one row of typed values or raw text. None where the tree abstains."""
        return self.label(self.leaf(self.read(row)))


def unused_name(wanted: str, taken: Sequence[str]) -> str:
    """A name for an output column that hides no input, even where letter case is ignored."""
    folded = {name.strip().casefold() for name in taken}
    name, number = wanted, 1
    while name.casefold() in folded:
        number += 1
        name = f"{wanted}_{number}"
    return name


def output_names(outputs: Sequence[str], taken: Sequence[str]) -> list[str]:
    return [unused_name("prediction" if output == "label" else output, taken) for output in outputs]
