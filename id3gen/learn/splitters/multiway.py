"""Giving every category a branch of its own, as ID3 does."""

from collections.abc import Iterator, Sequence

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.features import MISSING_BIN, Feature
from id3gen.learn.graph import NO_BRANCH, Cut
from id3gen.learn.splitters.segments import Candidate, Segments


def branch_for_each(feature: Feature, bins: Array, stats: Array) -> Candidate:
    """The cut that gives each of these bins a branch, and the statistics of those branches."""
    branch_of_bin = np.full(feature.bins, NO_BRANCH, np.int32)
    branch_of_bin[bins] = np.arange(len(bins))
    branch_of_code = branch_of_bin.take(feature.bin_of_category)
    return Cut(feature, int(branch_of_bin[MISSING_BIN]), branch_of_code=branch_of_code), list(stats.T.copy())


class MultiwaySplitter:
    """A column has only one such cut, so there is nothing to charge for."""

    def __init__(self, segments: Segments, description_rate: float) -> None:
        self.segments = segments
        objective, runs = segments.objective, segments.runs
        branches_are_large_enough = runs.minima(objective.has_rows_for(segments.stats))
        bits = runs.sums(objective.impurity(segments.stats)) / objective.bit_cost(segments.totals)
        self.costs: Array = np.where(branches_are_large_enough & (runs.lengths > 1), bits, np.inf)

    def first_branches(self) -> Array:
        return self.segments.stats.take(self.segments.runs.starts, axis=1)

    def cuts(self, segments: Array, features: Sequence[Feature]) -> Iterator[Candidate]:
        runs = self.segments.runs
        starts, lengths = runs.starts[segments].tolist(), runs.lengths[segments].tolist()
        for feature, start, length in zip(features, starts, lengths, strict=True):
            entries = slice(start, start + length)
            yield branch_for_each(feature, self.segments.bins(entries), self.segments.stats[:, entries])
