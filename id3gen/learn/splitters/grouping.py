"""Cutting categories into two groups."""

from collections.abc import Iterator, Sequence

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.features import MISSING_BIN, Feature
from id3gen.learn.graph import NO_BRANCH, Cut
from id3gen.learn.runs import Runs
from id3gen.learn.splitters.segments import Candidate, Segments, Selection
from id3gen.learn.splitters.two_way import TwoWaySplitter

_POSITION_BITS = 24
"""Positions are rounded to this many bits, so that those that differ only by rounding keep their order."""


def _sort_categories(segments: Segments, selection: Selection) -> None:
    positions = segments.objective.category_positions(
        segments.stats.take(selection.entries, axis=1),
        segments.totals.take(selection.segments, axis=1),
        selection.runs,
    )
    # One sort serves every segment, since the segment's number fills the key's high bits.
    keys = selection.runs.spread(selection.segments << (_POSITION_BITS + 2))
    keys += np.rint(positions * 2**_POSITION_BITS).astype(int)
    segments.reorder(selection.entries, keys.argsort(kind="stable"))


class GroupingSplitter(TwoWaySplitter):
    """Categories are lined up so that a good group is a prefix. The alternative is one against the rest."""

    def __init__(self, segments: Segments, description_rate: float) -> None:
        # Two categories can be cut in only one way, which needs no order and no description.
        self._selection = segments.select(segments.runs.lengths > 2)
        if self._selection is not None:
            _sort_categories(segments, self._selection)
        self._log_factorials = np.zeros(segments.runs.lengths.max() + 1)
        np.log2(np.arange(1, len(self._log_factorials))).cumsum(out=self._log_factorials[1:])
        super().__init__(segments, description_rate)

    def _member_bits(self, members: Array, categories: Array) -> Array:
        """Bits to name a group's members once its size is named. Either group names the same cut."""
        logs = self._log_factorials
        result: Array = logs[categories] - logs[members] - logs[categories - members] - 1
        return result

    def _adjust_candidates(self) -> None:
        selection, stats = self._selection, self.segments.stats
        if selection is None:
            return
        categories = selection.runs.spread(selection.runs.lengths)
        prefix_bits = self._member_bits(selection.places + 1, categories)
        self.entry_costs[selection.entries] += self.description_rate * prefix_bits
        # With one free parameter the line is exact, and a category inside it is never the best group.
        if self.segments.objective.free_parameters > 1:
            charges = self.description_rate * self._member_bits(np.ones_like(categories), categories)
            self._offer(selection, stats.take(selection.entries, axis=1), charges)

    def cuts(self, segments: Array, features: Sequence[Feature]) -> Iterator[Candidate]:
        choices, (_, runs, _, entries) = self._choices(segments), self.segments.selection(segments)
        chosen = runs.spread(choices.entries)
        is_member = np.where(runs.spread(choices.is_alternative), entries == chosen, entries <= chosen)
        bits = choices.place_bits + self._member_bits(runs.sums(is_member), runs.lengths)

        # The bins of all the cuts stand end to end.
        all_bins = Runs(np.array([feature.bins for feature in features]))
        branches = np.full(all_bins.lengths.sum(), NO_BRANCH, np.int8)
        branches[runs.spread(all_bins.starts) + self.segments.bins(entries)] = np.where(is_member, 0, 1)
        each_cut = zip(features, all_bins.starts.tolist(), bits.tolist(), choices.sides, strict=True)
        for feature, start, description_bits, sides in each_cut:
            branch_of_bin = branches[start : start + feature.bins]
            cut = Cut(
                feature,
                missing=branch_of_bin.item(MISSING_BIN),
                branch_of_code=branch_of_bin.take(feature.bin_of_category),
                description_bits=description_bits,
            )
            yield cut, sides
