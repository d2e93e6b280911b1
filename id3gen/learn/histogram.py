"""The seam between the learner and the data: the learner sees only histograms, never rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from id3gen.arrays import Array, in_batches
from id3gen.data.grid import Grid
from id3gen.learn.features import Feature, Features
from id3gen.learn.graph import Histogram, TrainingNode, stats_of

BATCH_CELLS = 300_000
"""Histograms are scanned in batches of about this size, which bounds memory."""
LEFT_TO_THE_TREE = 0
Counted = tuple[TrainingNode, Histogram]
Amounts = Sequence[Array | None]
"""What each item adds: first to its class's channel, and then to each further channel. None is 1."""


def sum_by_channel(amounts: Amounts, labels: Array, classes: int, entries: Array, size: int) -> Array:
    """The stats of `size` entries, from the amounts, the class and the entry of each item."""
    weights, *others = amounts
    cells = labels.astype(np.intp, copy=False) * size + entries
    by_class = np.bincount(cells, weights, classes * size).astype(float, copy=False).reshape(classes, size)
    if not others:
        return by_class
    return np.vstack([by_class, *(np.bincount(entries, each, size) for each in others)])


@dataclass
class Histograms:
    """The histograms of several nodes, end to end. An entry is one node's slot."""

    nodes: list[TrainingNode]
    sizes: Array
    """How many entries each node has."""
    slots: Array
    stats: Array
    """By channel and entry. Always whole numbers, so that every counter gives the same sums."""

    @cached_property
    def totals(self) -> Array:
        return stats_of(self.nodes)

    def each(self) -> Iterator[Counted]:
        start = 0
        for node, size in zip(self.nodes, self.sizes.tolist(), strict=True):
            yield node, Histogram(self.slots[start : start + size], self.stats[:, start : start + size])
            start += size

    @classmethod
    def joined(cls, counted: Sequence[Counted]) -> "Histograms":
        return cls(
            nodes=[node for node, _ in counted],
            sizes=np.array([len(histogram.slots) for _, histogram in counted]),
            slots=np.concatenate([histogram.slots for _, histogram in counted]),
            stats=np.concatenate([histogram.stats for _, histogram in counted], axis=1),
        )

    @classmethod
    def from_sums(
        cls, nodes: list[TrainingNode], keys: Array, sums: Sequence[Array], slots: int, classes: int
    ) -> "Histograms":
        """`keys` are sorted and distinct, and each is `(node * slots + slot) * classes + class`."""
        node_slots = keys // classes
        starts_an_entry = np.empty(len(keys), bool)
        starts_an_entry[0] = True
        np.not_equal(node_slots[1:], node_slots[:-1], out=starts_an_entry[1:])
        entries = node_slots[starts_an_entry]
        places = np.cumsum(starts_an_entry) - 1
        stats = sum_by_channel(sums, keys - node_slots * classes, classes, places, len(entries))
        node_of_entry = entries // slots
        sizes = np.bincount(node_of_entry, minlength=len(nodes))
        return cls(nodes, sizes, entries - node_of_entry * slots, stats)


def batches(counted: Sequence[Counted]) -> Iterator[Histograms]:
    for batch in in_batches([histogram.stats.size for _, histogram in counted], BATCH_CELLS):
        yield Histograms.joined(counted[batch])


class Window(NamedTuple):
    """A node's rows with `above < value <= at_most` in an ordered column."""

    node: TrainingNode
    feature: Feature
    above: float
    at_most: float


class WindowValues(NamedTuple):
    """Amounts by window, value and class, in any order. A combination may come more than once."""

    windows: Array
    values: Array
    labels: Array
    amounts: Array
    """By amount, and then by item."""

    def of_windows(self, wanted: slice) -> "WindowValues":
        """They are numbered from 0 again."""
        inside = np.flatnonzero((self.windows >= wanted.start) & (self.windows < wanted.stop))
        windows = self.windows[inside] - wanted.start
        return WindowValues(windows, self.values[inside], self.labels[inside], self.amounts[:, inside])


class Together(Enum):
    """Which rows are held out together."""

    NOTHING = auto()
    """Even the rows that one count stands for are shared out."""
    SAME_INPUTS = auto()
    GROUPS = auto()


class Fold(NamedTuple):
    number: int
    folds: int
    """With 1, only the time decides."""
    together: Together
    after: float | None = None
    """If given, only later rows are held out, and none of those is trained on."""


class Repeats(NamedTuple):
    rows: int
    distinct_inputs: int
    distinct_rows: int
    """Distinct combinations of inputs and label."""
    common_divisor: int
    """The greatest number that divides the rows of each distinct combination of inputs."""

    @property
    def repeated_rows(self) -> int:
        """Those that have the inputs of an earlier row."""
        return self.rows - self.distinct_inputs


class GroupSums(NamedTuple):
    """Of the rows that are in a group."""

    rows: float
    groups: float
    pairs: float
    """Of two rows in one group, in either order."""
    products: float
    """Over those pairs: 1 for the same class, or the product of two numbers' distances from the mean."""


class RowCounter(Protocol):
    features: Features

    def root(self) -> TrainingNode:
        """A new node that holds all rows."""

    def fold(self, fold: Fold) -> tuple["RowCounter", "RowCounter"]:
        """Counters of the rows to train on, and of those held out. Folds do not depend on row order."""

    def taken_by(self, override: int) -> "RowCounter":
        """The rows that an override takes, by its number from 1, or those that are LEFT_TO_THE_TREE."""

    def repeats(self, *, may_sample: bool) -> Repeats:
        """A sample holds all or none of the rows that have the same inputs."""

    def group_sums(self, mean: float | None) -> GroupSums:
        """`mean` is that of a number to predict."""

    def count(self, nodes: Sequence[TrainingNode], only: Feature | None = None) -> Iterator[Histograms]:
        """The nodes' histograms, of every feature or of `only` one, in any order and in one pass."""

    def values_in(self, windows: Sequence[Window]) -> WindowValues:
        """The exact values inside the windows, in one pass over the data."""

    def totals(self, nodes: Sequence[TrainingNode], *, weighted: bool = True) -> list[Array]:
        """By channel. Unless `weighted`, each row weighs 1."""

    def extremes(self, nodes: Sequence[TrainingNode]) -> Array:
        """The lowest number to predict in each node, and then the highest. Every node has rows."""

    def deviations(self, nodes: Sequence[TrainingNode], grids: Sequence[Grid]) -> Array:
        """Four sums for each node, on its own grid: of rows, offsets, absolute offsets and squares."""
