"""Counting scored rows."""

from collections import Counter

import numpy as np

from id3gen.arrays import Array, group_by_code
from id3gen.model.columns import Column
from id3gen.model.distributions import Distribution
from id3gen.score.router import NO_LEAF
from id3gen.score.values import TypedColumn

Leaf = int | None


def _leaf(number: int) -> Leaf:
    return None if number == NO_LEAF else number


def _pairs(first: Array, second: Array) -> tuple[list[tuple[int, int]], Array]:
    """The distinct pairs of two arrays of numbers from -1 up, and the pair of each row."""
    width = int(second.max(initial=0)) + 2
    keys, pair_of_row = np.unique((first + 1) * width + second + 1, return_inverse=True)
    return [(key // width - 1, key % width - 1) for key in keys.tolist()], pair_of_row


def count_by_leaf_and_label(
    leaves: Array, labels: TypedColumn, row_counts: Array | None
) -> Counter[tuple[Leaf, str]]:
    """Rows without a label are left out. `row_counts` say how many rows each stands for."""
    pairs, pair_of_row = _pairs(leaves, np.nan_to_num(labels.numbers, nan=-1).astype(int))
    counts = zip(pairs, np.bincount(pair_of_row, row_counts).astype(int).tolist(), strict=True)
    return Counter(
        {
            (_leaf(leaf), labels.categories[label]): rows
            for (leaf, label), rows in counts
            if label >= 0 and rows
        }
    )


def rows_by_leaves(first: Array, second: Array) -> dict[tuple[Leaf, Leaf], Array]:
    """The rows that reach each pair of leaves of two trees."""
    pairs, pair_of_row = _pairs(first, second)
    groups = group_by_code(np.arange(len(pair_of_row)), pair_of_row, len(pairs))
    return {(_leaf(one), _leaf(other)): rows for (one, other), rows in zip(pairs, groups, strict=True)}


def _rows_by_code(codes: Array, row_counts: Array | None, size: int = 0) -> list[int]:
    result: list[int] = np.bincount(codes, row_counts, size).astype(int).tolist()
    return result


def count_by_leaf(leaves: Array, row_counts: Array | None) -> dict[Leaf, int]:
    return {
        _leaf(leaf): rows for leaf, rows in enumerate(_rows_by_code(leaves - NO_LEAF, row_counts), NO_LEAF)
    }


def count_in_bins(
    values: TypedColumn, bins: Distribution, is_ordered: bool, row_counts: Array | None
) -> list[int]:
    """The rows that are missing, and then those in each of the bins."""
    if is_ordered:
        codes = np.where(np.isnan(values.numbers), 0, np.searchsorted(bins.edges, values.numbers) + 1)
    else:
        code_of = {category: code for code, category in enumerate(bins.categories, 1)}
        codes = values.recoded([code_of.get(each, len(bins.counts)) for each in values.categories], missing=0)
    return _rows_by_code(codes, row_counts, 1 + len(bins.counts))


def count_missing(values: TypedColumn, row_counts: Array | None) -> int:
    return _rows_by_code(np.isnan(values.numbers), row_counts, 2)[1]


def count_unseen(values: TypedColumn, column: Column, row_counts: Array | None) -> int:
    is_unseen = values.recoded(list(map(column.is_unseen, values.categories)), missing=False)
    return _rows_by_code(is_unseen, row_counts, 2)[1]
