"""The bins in which each column's rows are counted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from id3gen.arrays import Array, in_batches
from id3gen.data.infer.kinds import Profile
from id3gen.data.tally import BINS, quantile_ends
from id3gen.learn import tuning

MISSING_BIN = 0
_GROUP_CELLS = 1_000_000
"""A splitter makes several copies of its histograms, so it takes about this much of a node's at a time."""


@dataclass(eq=False)
class Feature:
    """An input column, as the learner counts it."""

    index: int
    profile: Profile
    ordered: bool
    bins: int
    edges: Array = field(default_factory=lambda: np.empty(0))
    """For an ordered column, the largest value in each bin from 1 on."""
    bin_of_category: Array = field(default_factory=lambda: np.empty(0, int))
    is_binned: bool = False
    """Whether a bin of an ordered column may hold several values."""
    pool: int | None = None
    """The bin that rare categories share, since each has too few rows to be judged alone."""
    direction: int = 0
    """1 if the answer may only rise with the column, and -1 if it may only fall."""

    def directions_of_bins(self) -> list[int]:
        """The way that the answer must move from a bin to those after it. Missing values have no order."""
        if self.ordered or not self.direction:
            return [0] + [self.direction] * (self.bins - 1)
        # A boolean's false and true may be lined up either way round.
        return [0, self.direction, -self.direction]

    def bins_of(self, values: Array) -> Array:
        """The bin of each code, where the codes from 1 on stand for `values`."""
        if not self.ordered:
            return self.bin_of_category
        return np.concatenate([[MISSING_BIN], np.searchsorted(self.edges, values) + 1])


def _category_feature(index: int, profile: Profile, may_pool: bool) -> Feature:
    is_rare = profile.counts[1:] < tuning.FEWEST_CATEGORY_ROWS
    if not may_pool or len(is_rare) <= tuning.MOST_UNPOOLED_CATEGORIES or not is_rare.any():
        bins = len(profile.counts)
        return Feature(index, profile, ordered=False, bins=bins, bin_of_category=np.arange(bins))
    pool = int(np.count_nonzero(~is_rare)) + 1
    bin_of_category = np.concatenate([[MISSING_BIN], np.where(is_rare, pool, np.cumsum(~is_rare))])
    return Feature(index, profile, ordered=False, bins=pool + 1, bin_of_category=bin_of_category, pool=pool)


def _ordered_feature(index: int, profile: Profile, may_bin: bool) -> Feature:
    edges, is_binned = profile.values, profile.quantiles is not None
    if not is_binned and may_bin and len(edges) > BINS:
        edges, is_binned = edges[quantile_ends(profile.counts[1:])], True
    return Feature(index, profile, ordered=True, bins=len(edges) + 1, edges=edges, is_binned=is_binned)


def _in_groups(features: Sequence[Feature], channels: int) -> Iterator[list[Feature]]:
    for ordered in (False, True):
        alike = [feature for feature in features if feature.ordered == ordered]
        for batch in in_batches([feature.bins * channels for feature in alike], _GROUP_CELLS):
            yield alike[batch]


class FeatureGroup:
    """Features that one splitter serves together. All of them are ordered, or none is."""

    def __init__(self, features: "Features", members: Sequence[Feature]) -> None:
        is_member = np.isin(np.arange(len(features)), [member.index for member in members])
        numbers = np.where(is_member, np.cumsum(is_member) - 1, -1)
        self.ordered = members[0].ordered
        self.indexes = np.flatnonzero(is_member)
        self.is_everything = bool(is_member.all())
        self.member_of_feature = numbers
        self.member_of_slot = numbers[features.feature_of_slot]
        """The number of each slot's feature within the group, or -1."""
        self.bin_of_slot = features.bin_of_slot
        self.direction_of_slot: Array | None = None
        if features.has_directions:
            self.direction_of_slot = np.concatenate([feature.directions_of_bins() for feature in features])


class Features(list[Feature]):
    """All features. A slot is a bin, numbered through all of them."""

    def __init__(
        self,
        profiles: Sequence[Profile],
        directions: Mapping[str, int],
        channels: int,
        *,
        may_merge_values: bool,
    ) -> None:
        """Without `may_merge_values`, every distinct value has a bin of its own."""
        most_unbinned_rows = min(
            tuning.MOST_UNBINNED_ROWS, tuning.MOST_UNBINNED_CELLS / max(len(profiles), 1)
        )
        for index, profile in enumerate(profiles):
            if profile.column.kind.ordered:
                is_large = profile.counts.sum() > most_unbinned_rows
                self.append(_ordered_feature(index, profile, may_bin=may_merge_values and is_large))
            else:
                self.append(_category_feature(index, profile, may_pool=may_merge_values))
            self[index].direction = directions.get(profile.column.name, 0)
        self.has_directions = bool(directions)
        sizes = np.array([feature.bins for feature in self], int)
        self.slots = int(sizes.sum())
        self.first_slot = np.cumsum(sizes) - sizes
        self.feature_of_slot = np.repeat(np.arange(len(self)), sizes)
        self.bin_of_slot: Array = np.arange(self.slots) - self.first_slot[self.feature_of_slot]
        self.groups = [FeatureGroup(self, members) for members in _in_groups(self, channels)]
        self.group_of_feature = {index: group for group in self.groups for index in group.indexes.tolist()}
