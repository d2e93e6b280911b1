"""Entropy and information gain, for many tables at once."""

from dataclasses import dataclass

import numpy as np

from id3gen.data.raw import Array

TIE = 1e-9
"""Gains that differ by less than this many bits a row count as equal."""


@dataclass(frozen=True)
class Scale:
    """From the whole numbers in count tables to rows."""

    unit: float = 1.0
    """The weight of an average row."""
    class_weights: Array | None = None
    least: float = 0.5
    """The smallest weight that a branch may have."""

    def rows(self, table: Array) -> Array:
        if self.class_weights is not None:
            table = table * self.class_weights[:, None]
        return table if self.unit == 1 else table / self.unit


def x_log_x(values: Array) -> Array:
    result: Array = values + 1e-300
    np.log2(result, out=result)
    result *= values
    return result


def bits(table: Array) -> Array:
    """Entropy times weight, for each entry of a table by class and entry."""
    result = x_log_x(table.sum(axis=0))
    result -= x_log_x(table).sum(axis=0)
    return result


def two_way_bits(left: Array, whole: Array, scale: Scale) -> Array:
    """The bits that remain after each cut; infinity where a side is too small."""
    right = whole - left
    remaining = bits(scale.rows(left)) + bits(scale.rows(right))
    remaining[np.minimum(left.sum(axis=0), right.sum(axis=0)) < scale.least] = np.inf
    return remaining


def first_least(costs: Array, starts: Array, tolerance: Array) -> Array:
    """The first place in each run of costs that is within the run's tolerance of its least."""
    limits = np.minimum.reduceat(costs, starts) + tolerance
    candidates = np.flatnonzero(costs <= limits.repeat(np.diff(starts, append=len(costs))))
    return candidates[np.searchsorted(candidates, starts)]
