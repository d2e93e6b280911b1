"""What threshold and grouping splitters share: a candidate cut for each entry, and the choice among them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.splitters.segments import Segments, Selection


class Choices(NamedTuple):
    """The best cuts of some segments."""

    entries: Array
    is_alternative: Array
    place_bits: Array
    sides: Iterator[tuple[Array, Array]]


class TwoWaySplitter:
    """An entry's candidate sends it and those before it to the left. A subclass may offer another."""

    def __init__(self, segments: Segments, description_rate: float) -> None:
        self.segments, self.description_rate = segments, description_rate
        self._tolerance = tuning.TIE * segments.objective.rows(segments.totals)
        self.left = self._running_sums()
        self.entry_costs = segments.objective.bits_after_cut(
            self.left, segments.runs.spread(segments.totals), segments.directions(slice(None))
        )
        self._is_alternative = np.zeros(len(self.entry_costs), bool)
        self._adjust_candidates()
        self._best = segments.runs.first_least(self.entry_costs, self._tolerance)
        self._place_bits = np.log2(np.maximum(segments.runs.lengths - 1, 1))
        self.costs: Array = self.entry_costs[self._best] + description_rate * self._place_bits
        self._best_left = self.left.take(self._best, axis=1)
        # These are the large arrays, and other splitters are made while this one waits to be asked for cuts.
        del self.left, segments.stats

    def _running_sums(self) -> Array:
        sums = self.segments.stats.copy()
        # Each segment sums to its node's totals, so taking those off at the next start restarts the sum.
        sums[:, self.segments.runs.starts[1:]] -= self.segments.totals[:, :-1]
        return sums.cumsum(axis=1, out=sums)

    def _adjust_candidates(self) -> None:
        raise NotImplementedError

    def _offer(self, selection: Selection, left: Array, charges: Array) -> None:
        """Give each selected entry the alternative with this left side, where that is clearly cheaper."""
        whole = selection.runs.spread(self.segments.totals.take(selection.segments, axis=1))
        directions = self.segments.directions(selection.entries)
        costs = self.segments.objective.bits_after_cut(left, whole, directions) + charges
        tolerance = selection.runs.spread(self._tolerance[selection.segments])
        (better,) = (costs + tolerance < self.entry_costs[selection.entries]).nonzero()
        entries = selection.entries[better]
        self.entry_costs[entries] = costs[better]
        self.left[:, entries] = left[:, better]
        self._is_alternative[entries] = True

    def _choices(self, segments: Array) -> Choices:
        entries = self._best[segments]
        left = self._best_left.T[segments]
        sides = zip(left, self.segments.totals.T[segments] - left, strict=True)
        return Choices(entries, self._is_alternative[entries], self._place_bits[segments], sides)

    def first_branches(self) -> Array:
        return self._best_left
