"""Sharing rows in memory out among folds, in a way that does not depend on their order."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.histogram import Fold, GroupSums, Repeats, Together
from id3gen.learn.rows import CodedRows


def _hashes(columns: Sequence[Array], rows: int) -> Array:
    """A multiplicative hash, by 2**64 over the golden ratio. The shift feeds its high bits back."""
    hashes = np.zeros(rows, np.uint64)
    for column in columns:
        hashes += column.astype(np.uint64)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def _starts_a_run(ordered: Array) -> Array:
    return np.append(True, ordered[1:] != ordered[:-1])


def _count_distinct(hashes: Array) -> int:
    return int(np.count_nonzero(_starts_a_run(np.sort(hashes))))


class Dealer:
    """Deals like cards: class by class, and within a class in the order of a hash."""

    def __init__(self, rows: CodedRows) -> None:
        self._rows = rows
        self._places: dict[Together, Array] = {}

    @cached_property
    def _input_hashes(self) -> Array:
        return _hashes(self._rows.codes, len(self._rows.labels))

    @cached_property
    def repeats(self) -> Repeats:
        labels, counts = self._rows.labels, self._rows.counts
        if counts is None:
            _, sizes = np.unique(self._input_hashes, return_counts=True)
        else:
            _, inputs = np.unique(self._input_hashes, return_inverse=True)
            sizes = np.bincount(inputs, counts).astype(np.int64)
        return Repeats(
            rows=int(sizes.sum()),
            distinct_inputs=len(sizes),
            distinct_rows=_count_distinct(_hashes([self._input_hashes, labels], len(labels))),
            common_divisor=int(np.gcd.reduce(sizes)),
        )

    def group_sums(self, mean: float | None) -> GroupSums:
        groups, labels, counts = self._rows.groups, self._rows.labels, self._rows.counts
        assert groups is not None
        amounts = (groups > 0) * (1.0 if counts is None else counts)
        sizes = np.bincount(groups, amounts)
        if self._rows.targets is None or mean is None:
            _, group_and_class = np.unique(_hashes([groups, labels], len(labels)), return_inverse=True)
            totals, squares = np.bincount(group_and_class, amounts), sizes.sum()
        else:
            distances = self._rows.targets - mean
            totals, squares = np.bincount(groups, amounts * distances), amounts @ distances**2
        return GroupSums(
            rows=float(sizes.sum()),
            groups=int(np.count_nonzero(sizes)),
            pairs=float(sizes @ (sizes - 1)),
            products=float(totals @ totals - squares),
        )

    def _places_of_rows(self) -> Array:
        """The place in the deal of the first of the rows that each stands for."""
        rows, hashes = self._rows, self._input_hashes
        if rows.weights is not None:
            hashes = _hashes([hashes, rows.weights], len(hashes))
        order = np.argsort(hashes)
        order = order[np.argsort(rows.labels[order], kind="stable")]
        places = np.empty(len(order), np.int64)
        places[order] = (
            np.arange(len(order)) if rows.counts is None else rows.counts[order].cumsum() - rows.counts[order]
        )
        return places

    def _places_of_bundles(self, hashes: Array) -> Array:
        """Rows with one hash are dealt as one card, with the first of their classes."""
        order = np.argsort(hashes)
        is_first = _starts_a_run(hashes[order])
        classes = np.minimum.reduceat(self._rows.labels[order], np.flatnonzero(is_first))
        place_of_bundle = np.empty(len(classes), np.int64)
        place_of_bundle[np.argsort(classes, kind="stable")] = np.arange(len(classes))
        places = np.empty(len(order), np.int64)
        places[order] = place_of_bundle[np.cumsum(is_first) - 1]
        return places

    def _deal(self, together: Together) -> Array:
        if together is Together.NOTHING:
            return self._places_of_rows()
        if together is Together.SAME_INPUTS:
            return self._places_of_bundles(self._input_hashes)
        groups = self._rows.groups
        assert groups is not None
        return self._places_of_bundles(
            np.where(groups > 0, _hashes([groups], len(groups)), self._input_hashes)
        )

    def _counts_inside(self, fold: Fold, counts: Array) -> Array:
        if fold.together not in self._places:
            self._places[fold.together] = self._deal(fold.together)
        places = self._places[fold.together]
        if fold.together is Together.NOTHING:
            # A count's rows take consecutive places, and every so many of those falls to this fold.
            inside: Array = (counts + (places - fold.number - 1) % fold.folds) // fold.folds
            return inside
        return np.where(places % fold.folds == fold.number, counts, 0)

    def counts(self, fold: Fold) -> tuple[Array, Array]:
        """How many of the rows that each stands for are to train on, and how many are held out."""
        rows = self._rows
        counts = np.ones(len(rows.labels), np.int8) if rows.counts is None else rows.counts
        training = held = counts
        if fold.folds > 1:
            held = self._counts_inside(fold, counts)
            training = counts - held
        if fold.after is None:
            return training, held
        assert rows.times is not None
        is_late = rows.times > fold.after
        return np.where(is_late, 0, training), np.where(is_late, held, 0)
