"""Finding the rows in memory that reach each node."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from id3gen.arrays import Array, group_by_code
from id3gen.cores import large_ones_on_threads
from id3gen.learn.graph import Cut, TrainingNode

# These sizes affect only speed.
FEWEST_ROWS_TO_DIVIDE_ON_THREADS = 30_000
_MOST_BRANCHES_WITHOUT_SORTING = 8


def known_rows(node: TrainingNode) -> Array:
    assert node.rows is not None
    return node.rows


def _cuts_above_unknown_rows(nodes: Sequence[TrainingNode]) -> list[dict[Cut, TrainingNode]]:
    """Each with the node that it cuts. They come in generations, each of which gives the next its rows."""
    generations: list[dict[Cut, TrainingNode]] = []
    generation_of: dict[Cut | None, int] = {}
    for node in nodes:
        way_up = []
        while node.rows is None and node.via not in generation_of:
            assert node.via and node.parent
            way_up.append((node.via, node.parent))
            node = node.parent
        first_new = generation_of[node.via] + 1 if node.rows is None else 0
        for generation, (cut, parent) in enumerate(reversed(way_up), first_new):
            if generation == len(generations):
                generations.append({})
            generations[generation][cut], generation_of[cut] = parent, generation
    return generations


@dataclass(frozen=True)
class Divider:
    values: Sequence[Array]
    codes: Sequence[Array]
    """Both are by feature, as in `CodedRows`."""

    def _branches(self, cut: Cut, rows: Array) -> Array:
        codes = self.codes[cut.feature.index].take(rows)
        if cut.branch_of_code is not None:
            return cut.branch_of_code.take(codes)
        is_above: Array = codes > int(self.values[cut.feature.index].searchsorted(cut.low, "right"))
        if cut.sides != (0, 1) or cut.missing > 1:
            return np.where(codes == 0, cut.missing, np.take(cut.sides, is_above))
        if cut.missing == 1 and cut.feature.profile.counts[0]:
            is_above |= codes == 0
        return is_above

    def _divide(self, cut: Cut, rows: Array) -> list[Array]:
        """The rows of each of the cut's children."""
        if len(cut.children) == 1:
            return [rows]
        branches = self._branches(cut, rows)
        if len(cut.children) <= _MOST_BRANCHES_WITHOUT_SORTING:
            return [rows.compress(branches == branch) for branch in range(len(cut.children))]
        return group_by_code(rows, branches, len(cut.children))

    def find_rows(self, nodes: Sequence[TrainingNode]) -> list[Array]:
        """Each node's rows, which come from dividing those of its nearest ancestor that has any."""

        def divide(item: tuple[Cut, TrainingNode]) -> None:
            cut, parent = item
            for child, rows in zip(cut.children, self._divide(cut, known_rows(parent)), strict=True):
                child.rows = rows

        for cuts in _cuts_above_unknown_rows(nodes):
            is_large = [
                len(known_rows(parent)) >= FEWEST_ROWS_TO_DIVIDE_ON_THREADS for parent in cuts.values()
            ]
            large_ones_on_threads(divide, list(cuts.items()), is_large)
        return [known_rows(node) for node in nodes]
