"""The numbers in some nodes, summed on a grid that fits each node, so that every one keeps its digits."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from id3gen.arrays import Array
from id3gen.data.grid import Grid
from id3gen.learn.graph import TrainingNode, stats_of
from id3gen.learn.histogram import RowCounter
from id3gen.learn.objective import Objective


class Summary(NamedTuple):
    """Each field is by node. The means are weighted."""

    rows: Array
    weight: Array
    lowest: Array
    highest: Array
    mean: Array
    variance: Array


class ErrorSums(NamedTuple):
    """Sums over rows. The last two are weighted."""

    rows: float
    weight: float
    absolute: float
    squared: float


class Deviations(NamedTuple):
    """From the nodes' centres. The last three are weighted means."""

    rows: Array
    weight: Array
    signed: Array
    absolute: Array
    squared: Array


def deviations_of(
    counter: RowCounter, nodes: Sequence[TrainingNode], objective: Objective, centres: Array, extremes: Array
) -> Deviations:
    """`extremes` are the nodes' lowest numbers, and their highest."""
    weight = objective.weight(stats_of(nodes))
    grids = [Grid.around(*each) for each in np.array([centres, *extremes, weight]).T.tolist()]
    rows, offsets, sizes, squares = counter.deviations(nodes, grids)
    _, reach, sum_scale, square_scale = np.array(grids).T
    return Deviations(
        rows=rows,
        weight=weight,
        signed=offsets / sum_scale / weight * reach,
        absolute=sizes / sum_scale / weight * reach,
        squared=squares / square_scale / weight * reach * reach,
    )


def summarise(counter: RowCounter, nodes: Sequence[TrainingNode], objective: Objective) -> Summary:
    """Every node must have rows."""
    lowest, highest = extremes = counter.extremes(nodes)
    middles = (lowest + highest) / 2
    found = deviations_of(counter, nodes, objective, middles, extremes)
    variance = np.maximum(found.squared - found.signed**2, 0)
    return Summary(found.rows, found.weight, lowest, highest, middles + found.signed, variance)


def error_sums(found: Deviations) -> ErrorSums:
    """If each node answers with its centre."""
    absolute, squared = (math.fsum(found.weight * each) for each in (found.absolute, found.squared))
    return ErrorSums(float(found.rows.sum()), float(found.weight.sum()), absolute, squared)


def merged(parts: Summary) -> Summary:
    """Of one node that holds all of these."""
    weight = parts.weight.sum()
    # Distances from one of the means keep their digits, however large the numbers are.
    shares, base = parts.weight / weight, parts.mean[0]
    mean = base + math.fsum(shares * (parts.mean - base))
    variance = math.fsum(shares * (parts.variance + (parts.mean - mean) ** 2))
    return Summary(
        *np.array([[parts.rows.sum(), weight, parts.lowest.min(), parts.highest.max(), mean, variance]]).T
    )
