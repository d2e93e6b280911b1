"""Cutting an ordered column at a threshold."""

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.features import MISSING_BIN, Feature
from id3gen.learn.graph import NO_BRANCH, Cut
from id3gen.learn.splitters.two_way import TwoWaySplitter


class ThresholdSplitter(TwoWaySplitter):
    """Missing values come first in a segment, and so go left. The alternative sends them right."""

    def _adjust_candidates(self) -> None:
        segments = self.segments
        first_bins = segments.group.bin_of_slot.take(segments.slots[segments.runs.starts])
        selection = segments.select((first_bins == MISSING_BIN) & (segments.runs.lengths > 2))
        if selection is None:
            return
        missing = segments.stats.take(segments.runs.starts[selection.segments], axis=1)
        left = self.left.take(selection.entries, axis=1) - selection.runs.spread(missing)
        # After the last entry, the alternative would only repeat the cut after the first.
        is_last = selection.places == selection.runs.spread(selection.runs.lengths - 1)
        self._offer(selection, left, charges=np.where(is_last, np.inf, 0.0))

    def cut(self, segment: int, feature: Feature) -> tuple[Cut, list[Array]]:
        choice, bins = self._choice(segment), self.segments.bins(segment)
        if bins[choice.place] == MISSING_BIN:
            # This cut only asks whether a value is there, and values take the first branch.
            return Cut(feature, missing=1, description_bits=choice.place_bits), choice.sides[::-1]
        if bins[0] != MISSING_BIN:
            missing = NO_BRANCH
        elif choice.is_alternative:
            missing = 1
        else:
            missing = 0
        low, high = feature.edges[bins[choice.place] - 1], feature.edges[bins[choice.place + 1] - 1]
        return Cut(feature, missing, low, high, description_bits=choice.place_bits), choice.sides
