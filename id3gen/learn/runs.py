"""Arrays that are cut into consecutive runs, so that one NumPy call serves many nodes."""

import numpy as np

from id3gen.arrays import Array


class Runs:
    """Divides the last axis of an array. No run is empty."""

    def __init__(self, lengths: Array) -> None:
        self.lengths = lengths
        self.starts: Array = lengths.cumsum() - lengths

    def spread(self, by_run: Array) -> Array:
        """Each run's value, once for each of its entries."""
        return by_run.repeat(self.lengths, axis=-1)

    def places(self) -> Array:
        """Each entry's place in its run."""
        starts = self.spread(self.starts)
        return np.arange(len(starts)) - starts

    def sums(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def minima(self, values: Array) -> Array:
        return np.minimum.reduceat(values, self.starts)

    def maxima(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.starts)

    def first_least(self, costs: Array, tolerance: Array | float) -> Array:
        """The first entry of each run that is within the tolerance of the run's least."""
        (close,) = (costs <= self.spread(self.minima(costs) + tolerance)).nonzero()
        return close[close.searchsorted(self.starts)]
