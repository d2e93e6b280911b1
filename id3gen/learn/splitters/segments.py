"""What every splitter works on, and what it gives back."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.features import Feature, FeatureGroup
from id3gen.learn.graph import Cut
from id3gen.learn.histogram import Histograms
from id3gen.learn.objective import Objective
from id3gen.learn.runs import Runs

Candidate = tuple[Cut, Sequence[Array]]
"""A cut, and the statistics of its branches."""


class Selection(NamedTuple):
    """Some of the segments, with their entries."""

    segments: Array
    runs: Runs
    places: Array
    """Each entry's place in its segment."""
    entries: Array


class Segments:
    """The histograms of a group of features. A segment is the entries of one node and one feature."""

    def __init__(self, histograms: Histograms, group: FeatureGroup, objective: Objective) -> None:
        self.group, self.objective = group, objective
        self.slots, self.stats = histograms.slots, histograms.stats
        width, nodes = len(group.indexes), len(histograms.nodes)
        member = group.member_of_slot.take(self.slots)
        segment_of_entry = np.arange(0, nodes * width, width).repeat(histograms.sizes) + member
        if not group.is_everything:
            (own,) = (member >= 0).nonzero()
            self.slots, self.stats = self.slots.take(own), self.stats.take(own, axis=1)
            segment_of_entry = segment_of_entry.take(own)
        self.runs = Runs(np.bincount(segment_of_entry, minlength=nodes * width))
        self.totals: Array = histograms.totals.repeat(width, axis=1)
        """The statistics of each segment's node."""

    def numbers(self, nodes: Array, columns: Array) -> Array:
        result: Array = nodes * len(self.group.indexes) + self.group.member_of_feature.take(columns)
        return result

    def bins(self, entries: Array | slice) -> Array:
        return self.group.bin_of_slot.take(self.slots[entries])

    def directions(self, entries: Array | slice) -> Array | None:
        """The way that the answer must move across a cut after each entry. None if nothing is asked of it."""
        by_slot = self.group.direction_of_slot
        return None if by_slot is None else by_slot.take(self.slots[entries])

    def select(self, wanted: Array) -> Selection | None:
        (segments,) = wanted.nonzero()
        return self.selection(segments) if len(segments) else None

    def selection(self, segments: Array) -> Selection:
        runs = Runs(self.runs.lengths[segments])
        places = runs.places()
        return Selection(segments, runs, places, runs.spread(self.runs.starts[segments]) + places)

    def reorder(self, entries: Array, order: Array) -> None:
        moved = np.arange(len(self.slots))
        moved[entries] = entries[order]
        self.slots, self.stats = self.slots.take(moved), self.stats.take(moved, axis=1)


class Splitter(Protocol):
    costs: Array
    """By segment: the bits left after its best cut, plus any charge. Infinity where there is no cut."""

    def __init__(self, segments: Segments, description_rate: float) -> None:
        """A cut is charged `description_rate` bits for each bit that it takes to name it."""

    def first_branches(self) -> Array:
        """By segment, the statistics of one branch of its best cut."""

    def cuts(self, segments: Array, features: Sequence[Feature]) -> Iterator[Candidate]:
        """The best cut of each of these segments, whose features are given too."""
