"""Moving a cut that was found between two bins to the best place between two values of those bins."""

from collections.abc import Sequence

import numpy as np

from id3gen.arrays import Array, in_batches
from id3gen.learn import tuning
from id3gen.learn.graph import Cut, TrainingNode, stats_of
from id3gen.learn.histogram import BATCH_CELLS, RowCounter, Window, WindowValues, sum_by_channel
from id3gen.learn.objective import Objective
from id3gen.learn.runs import Runs


def _window(node: TrainingNode, cut: Cut) -> Window:
    """The bins on each side of the cut."""
    edges = cut.feature.edges
    lower_bin = int(edges.searchsorted(cut.low))
    return Window(node, cut.feature, above=edges[lower_bin - 1] if lower_bin else -np.inf, at_most=cut.high)


def _by_value(found: WindowValues, classes: int) -> tuple[Runs, Array, Array]:
    """A run for each window, with its distinct values in order, and their statistics."""
    order = np.lexsort((found.values, found.windows))
    windows, values = found.windows[order], found.values[order]
    is_new = np.append(True, (windows[1:] != windows[:-1]) | (values[1:] != values[:-1]))
    entries = int(np.count_nonzero(is_new))
    amounts = list(found.amounts[:, order])
    stats = sum_by_channel(amounts, found.labels[order], classes, np.cumsum(is_new) - 1, entries)
    return Runs(np.bincount(windows[is_new])), values[is_new], stats


def refine_cuts(cuts: Sequence[tuple[TrainingNode, Cut]], counter: RowCounter, objective: Objective) -> None:
    found = counter.values_in([_window(node, cut) for node, cut in cuts])
    # With many classes, the statistics of all windows together would be larger than the table.
    cells = np.bincount(found.windows) * objective.channels
    for batch in in_batches(cells.tolist(), BATCH_CELLS):
        _move_cuts(cuts[batch], found.of_windows(batch), objective)


def _move_cuts(cuts: Sequence[tuple[TrainingNode, Cut]], found: WindowValues, objective: Objective) -> None:
    totals = stats_of([node for node, _ in cuts])
    runs, values, stats = _by_value(found, objective.classes)

    # The running sum is anchored at the cut between the bins, whose left side is known.
    left = stats.cumsum(axis=1)
    is_below_cut = values <= runs.spread(np.array([cut.low for _, cut in cuts]))
    anchors = runs.starts + runs.sums(is_below_cut.astype(int)) - 1
    left += runs.spread(stats_of([cut.children[0] for _, cut in cuts]) - left[:, anchors])

    directions = runs.spread(np.array([cut.feature.direction for _, cut in cuts]))
    costs = objective.bits_after_cut(left, runs.spread(totals), directions if directions.any() else None)
    # No cut can follow a window's last value, since the next value is not known.
    costs[runs.starts + runs.lengths - 1] = np.inf
    best = runs.first_least(costs, tuning.TIE * objective.rows(totals))
    for (node, cut), entry in zip(cuts, best.tolist(), strict=True):
        cut.low, cut.high = float(values[entry]), float(values[entry + 1])
        cut.children[0].stats = left[:, entry].copy()
        cut.children[1].stats = node.stats - left[:, entry]
