"""Cutting an ordered column at a threshold."""

from collections.abc import Iterator, Sequence

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.features import MISSING_BIN, Feature
from id3gen.learn.graph import NO_BRANCH, Cut
from id3gen.learn.splitters.segments import Candidate
from id3gen.learn.splitters.two_way import TwoWaySplitter


class ThresholdSplitter(TwoWaySplitter):
    """Missing values come first in a segment, and so go left. The alternative sends them right."""

    def _adjust_candidates(self) -> None:
        segments = self.segments
        first_bins = segments.bins(segments.runs.starts)
        selection = segments.select((first_bins == MISSING_BIN) & (segments.runs.lengths > 2))
        if selection is None:
            return
        missing = segments.stats.take(segments.runs.starts[selection.segments], axis=1)
        left = self.left.take(selection.entries, axis=1) - selection.runs.spread(missing)
        # After the last entry, the alternative would only repeat the cut after the first.
        is_last = selection.places == selection.runs.spread(selection.runs.lengths - 1)
        self._offer(selection, left, charges=np.where(is_last, np.inf, 0.0))

    def cuts(self, segments: Array, features: Sequence[Feature]) -> Iterator[Candidate]:
        choices, bins = self._choices(segments), self.segments.bins
        has_missing = bins(self.segments.runs.starts[segments]) == MISSING_BIN
        each_cut = zip(
            features,
            bins(choices.entries).tolist(),
            bins(choices.entries + 1).tolist(),
            np.where(has_missing, choices.is_alternative, NO_BRANCH).tolist(),
            choices.place_bits.tolist(),
            choices.sides,
            strict=True,
        )
        for feature, low_bin, high_bin, missing, bits, sides in each_cut:
            if low_bin == MISSING_BIN:
                # This cut only asks whether a value is there, and values take the first branch.
                yield Cut(feature, missing=1, description_bits=bits), sides[::-1]
            else:
                low, high = feature.edges[low_bin - 1], feature.edges[high_bin - 1]
                yield Cut(feature, missing, low, high, description_bits=bits), sides
