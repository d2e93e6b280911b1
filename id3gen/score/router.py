"""Where many rows go in a model. `BareModel.leaf` defines that for one row, and tests hold this to it.

Rows move down a level at a time, in blocks that stay in the cache.
"""

from collections.abc import Mapping

import numpy as np

from id3gen.arrays import Array
from id3gen.cores import on_all_cores
from id3gen.model.bare import BareModel
from id3gen.model.tree import ABOVE, AT_MOST
from id3gen.score.values import CodedColumn, TypedColumn, rows_in

NO_LEAF = -1
"""Where the model abstains. As an index it finds the last item of a list."""
_BLOCK_CELLS = 2**19
_MOST_BLOCK_ROWS = 2**15
_LEVELS_BETWEEN_SWEEPS = 4
"""Rows that have arrived step in place until a sweep takes them out, which costs about as much as a level."""
_EXITS = 3
"""They are for a low value, a high value and a missing one."""
_MISSING = 2


class Router:
    """A model's nodes as arrays. One more node, the last, stands for abstaining.

    Every node compares a number with a threshold and has three exits. A leaf's all lead back to itself.
    A split on categories has no threshold, and looks up the categories that do not take its fallback.
    """

    def __init__(self, model: BareModel) -> None:
        tree, self.columns = model.tree, model.schema.columns
        self._model = model
        place_of = {column.name: place for place, column in enumerate(self.columns)}
        self._category_numbers = [
            {category: number for number, category in enumerate(column.categories, 1)}
            for column in self.columns
        ]
        self._stride = 1 + max(map(len, self._category_numbers), default=0)
        self._abstain = len(tree.nodes)
        size = len(tree.nodes) + 1
        self._column = np.zeros(size, np.intp)
        self._threshold = np.full(size, np.inf)
        self._exits = np.arange(size).repeat(_EXITS)
        self._is_split = np.zeros(size, bool)
        self._is_on_categories = np.zeros(size, bool)
        listed: dict[int, int] = {}
        for index, node in enumerate(tree.nodes):
            if not (split := node.split):
                continue
            place, children = place_of[split.column], tree.children[index]
            self._is_split[index], self._column[index] = True, place
            child_of: dict[int | None, int] = dict(enumerate(children))
            child_of[None] = self._abstain
            if self.columns[place].kind.ordered:
                low, high = (child_of[split.branch(side, tree.abstains)] for side in (AT_MOST, ABOVE))
                self._threshold[index] = split.limit
            else:
                low = high = child_of[split.branch(None, tree.abstains)]
                self._is_on_categories[index] = True
                for category, branch in split.branch_of.items():
                    listed[index * self._stride + self._category_numbers[place][category]] = children[branch]
            self._exits[index * _EXITS : (index + 1) * _EXITS] = low, high, children[split.missing]
        # A last key above all others saves a check of the bounds.
        listed[size * self._stride] = self._abstain
        self._listed_keys, self._listed_children = np.array(sorted(listed.items())).T.copy()

    def leaves(self, values: Mapping[str, CodedColumn], rows: int) -> Array:
        """The leaf that each row reaches, or NO_LEAF."""
        if rows == 1:
            return np.array([self._leaf_of_one_row(values)])
        result = self._leaves_of_tree(values, rows)
        for leaf, override in reversed(self._model.override_at.items()):
            result[rows_in(override.region, values, np.arange(rows))] = leaf
        return result

    def _leaf_of_one_row(self, values: Mapping[str, CodedColumn]) -> int:
        """The model itself takes less time for one than NumPy's calls do."""
        row = {}
        for column in self.columns:
            typed = values[column.name].of_rows()
            row[column.name] = typed.value(column.kind, typed.numbers.item())
        leaf = self._model.leaf_of_values(row)
        return NO_LEAF if leaf is None else leaf

    def _leaves_of_tree(self, values: Mapping[str, CodedColumn], rows: int) -> Array:
        result = np.zeros(rows, np.intp)
        if not self._is_split[0]:
            return result
        columns = [self._numbers(place, values[column.name]) for place, column in enumerate(self.columns)]
        block_rows = max(1, min(_MOST_BLOCK_ROWS, _BLOCK_CELLS // len(columns)))

        def route(start: int) -> None:
            block = slice(start, start + block_rows)
            result[block] = self._route(
                np.array([column.of_rows(block).numbers for column in columns], float)
            )

        list(on_all_cores(route, range(0, rows, block_rows), large=rows > block_rows))
        result[result == self._abstain] = NO_LEAF
        return result

    def _numbers(self, place: int, column: CodedColumn) -> CodedColumn:
        """Categories become their numbers in the model, and 0 where it does not know them."""
        if self.columns[place].kind.ordered:
            return column
        known, values = self._category_numbers[place], column.values
        numbers = values.recoded([known.get(category, 0) for category in values.categories], missing=np.nan)
        return CodedColumn(TypedColumn(numbers), column.codes)

    def _route(self, block: Array) -> Array:
        """`block` is by column and row."""
        count = block.shape[1]
        cells, column_starts = block.ravel(), self._column * count
        has_missing = bool(np.isnan(cells).any())
        has_categories = len(self._listed_keys) > 1
        result = np.empty(count, np.intp)
        # The rows that are still on their way, and the node at which each stands.
        rows, nodes = np.arange(count), np.zeros(count, np.intp)
        while len(rows):
            for _ in range(_LEVELS_BETWEEN_SWEEPS):
                values = cells.take(column_starts.take(nodes) + rows)
                exits = nodes * _EXITS
                exits += values > self._threshold.take(nodes)
                if has_missing:
                    exits += np.isnan(values) * _MISSING
                children = self._exits.take(exits)
                if has_categories:
                    self._follow_listed_categories(nodes, values, children)
                nodes = children
            result[rows] = nodes
            (open_rows,) = self._is_split.take(nodes).nonzero()
            rows, nodes = rows.take(open_rows), nodes.take(open_rows)
        return result

    def _follow_listed_categories(self, nodes: Array, values: Array, children: Array) -> None:
        (rows,) = (self._is_on_categories.take(nodes) & (values > 0)).nonzero()
        keys = nodes.take(rows) * self._stride + values.take(rows).astype(np.intp)
        places = self._listed_keys.searchsorted(keys)
        is_listed = self._listed_keys.take(places) == keys
        children[rows[is_listed]] = self._listed_children.take(places[is_listed])
