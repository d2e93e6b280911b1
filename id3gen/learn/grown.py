"""All the nodes and cuts that have been grown, as arrays, so that pruning can price them at once."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.graph import Cut, TrainingNode, stats_of
from id3gen.learn.objective import Objective
from id3gen.learn.runs import Runs


class Grown:
    """Nodes come level by level: first the roots, and then the children of each cut in turn."""

    def __init__(self, roots: Sequence[TrainingNode], objective: Objective) -> None:
        self._objective, self._roots = objective, len(roots)
        self.nodes = list(roots)
        self.cuts: list[Cut] = []
        self.parents: list[int] = []
        """For each cut, the place of the node that it cuts."""
        for place, node in enumerate(self.nodes):
            for cut in node.cuts:
                self.cuts.append(cut)
                self.parents.append(place)
                self.nodes += cut.children
        sizes = [len(cut.children) for cut in self.cuts]
        self.first_children = list(accumulate(sizes, initial=len(roots)))
        """For each cut, the place of its first child. One more item is the end of the last."""
        self.branches = Runs(np.array(sizes, int))
        """A run for each cut, with an entry for each of its children."""
        self.stats = stats_of(self.nodes)
        self.rows = objective.rows(self.stats)
        self.impurity = objective.impurity(self.stats)
        self.errors = objective.errors(self.stats)

    @cached_property
    def description_bits(self) -> Array:
        return np.array([cut.description_bits for cut in self.cuts])

    @cached_property
    def surcharges(self) -> Array:
        return np.array([cut.surcharge for cut in self.cuts])

    @cached_property
    def is_kept(self) -> Array:
        """Which cuts are those of an earlier model."""
        return np.array([cut.kept is not None for cut in self.cuts], bool)

    @cached_property
    def classes(self) -> Array:
        """How many have rows in each node."""
        return self._objective.classes_present(self.stats)

    @cached_property
    def inverse_branch_rows(self) -> Array:
        """0 for a branch that has none."""
        rows = self.of_branches(self.rows)
        result: Array = np.divide(1, rows, out=np.zeros(len(rows)), where=rows > 0)
        return result

    @cached_property
    def _parent_places(self) -> Array:
        return np.array(self.parents, int)

    def of_parents(self, by_node: Array) -> Array:
        """For each cut, the value of the node that it cuts."""
        return by_node.take(self._parent_places)

    def of_branches(self, by_node: Array) -> Array:
        """The values of the cuts' children."""
        return by_node[self._roots :]

    @cached_property
    def from_the_leaves_up(self) -> list[int]:
        """The places of the cuts. Those of one node keep their order, since the first wins a tie."""
        result: list[int] = np.argsort(-self._parent_places, kind="stable").tolist()
        return result
