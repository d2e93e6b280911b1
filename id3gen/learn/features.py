"""The bins in which each column's rows are counted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from id3gen.data.infer.kinds import Profile
from id3gen.data.raw import Array

BINS = 64
"""Numbers are first counted in this many bins of equal size; the best cut is then found exactly."""
_EXACT_ROWS, _EXACT_CELLS = 20_000, 1_000_000
_MANY_CATEGORIES = 32
_RARE_ROWS = 4


@dataclass(eq=False)
class Feature:
    """Bin 0 holds the missing values."""

    index: int
    profile: Profile
    ordered: bool
    bins: int
    edges: Array
    """For an ordered column, the largest value in each bin from 1 on."""
    bin_of_category: Array
    exact: bool = True
    pool: int | None = None
    """The bin that rare categories share, since each has too few rows to be judged alone."""

    def bins_of(self, values: Array) -> Array:
        """The bin of each code, where the codes from 1 on stand for `values`."""
        if not self.ordered:
            return self.bin_of_category
        return np.concatenate([[0], np.searchsorted(self.edges, values) + 1])


def _feature(index: int, profile: Profile, exact: bool, columns: int) -> Feature:
    counts = profile.counts[1:]
    if not profile.column.kind.ordered:
        rare = counts < _RARE_ROWS
        if exact or len(counts) <= _MANY_CATEGORIES or not rare.any():
            return Feature(index, profile, False, len(counts) + 1, np.empty(0), np.arange(len(counts) + 1))
        pool = int((~rare).sum()) + 1
        bins = np.concatenate([[0], np.where(rare, pool, np.cumsum(~rare))])
        return Feature(index, profile, False, pool + 1, np.empty(0), bins, pool=pool)
    edges = profile.values
    small = profile.counts.sum() <= min(_EXACT_ROWS, _EXACT_CELLS / columns)
    exact = profile.complete and (exact or small or len(edges) <= BINS)
    if profile.complete and not exact:
        quantile = (np.cumsum(counts.astype(np.int64)) - 1) * BINS // int(counts.sum())
        edges = edges[np.append(quantile[1:] != quantile[:-1], True)]
    return Feature(index, profile, True, len(edges) + 1, edges, np.empty(0, int), exact)


class Features(list[Feature]):
    """All features, with their bins numbered through as slots."""

    def __init__(self, profiles: Sequence[Profile], *, exact: bool) -> None:
        super().__init__(
            _feature(index, profile, exact, len(profiles)) for index, profile in enumerate(profiles)
        )
        sizes = np.array([feature.bins for feature in self], int)
        self.slots = int(sizes.sum())
        self.first_slot = np.cumsum(sizes) - sizes
        self.feature_of_slot = np.repeat(np.arange(len(self)), sizes)
        self.ordered = np.array([feature.ordered for feature in self], bool)
