"""Counting a level of the tree cheaply: of two siblings, the larger is their parent less the smaller."""

from collections.abc import Iterator, Sequence

import numpy as np

from id3gen.learn.graph import Histogram, TrainingNode
from id3gen.learn.histogram import Histograms, RowCounter, batches
from id3gen.learn.objective import Objective

_FEWEST_ROWS = 3000
"""A smaller node's children are counted faster than they are subtracted."""


def count_level(
    counter: RowCounter, nodes: Sequence[TrainingNode], objective: Objective, *, keep: bool
) -> Iterator[Histograms]:
    """The nodes' histograms, in any order. With `keep`, large nodes hold theirs for their children."""
    for histograms in _count_or_subtract(counter, nodes, objective):
        if keep:
            rows = objective.rows(histograms.totals)
            # With many classes, a histogram can be larger than the rows that it counts.
            is_a_saving = histograms.sizes * objective.channels <= rows * len(counter.features)
            is_worth_keeping = is_a_saving & (rows >= _FEWEST_ROWS)
            if is_worth_keeping.any():
                _keep(histograms, is_worth_keeping.tolist())
        yield histograms


def _keep(histograms: Histograms, wanted: list[bool]) -> None:
    for (node, histogram), is_wanted in zip(histograms.each(), wanted, strict=True):
        if is_wanted:
            node.histogram = histogram


def _count_or_subtract(
    counter: RowCounter, nodes: Sequence[TrainingNode], objective: Objective
) -> Iterator[Histograms]:
    ready = [(node, node.histogram) for node in nodes if node.histogram]
    wanted = dict.fromkeys(node for node in nodes if not node.histogram)
    larger_sibling = _larger_siblings(wanted, objective)
    subtracted = set(larger_sibling.values())
    asked = [node for node in {**wanted, **larger_sibling} if node not in subtracted]
    for histograms in counter.count(asked) if asked else ():
        if larger_sibling.keys().isdisjoint(histograms.nodes):
            yield histograms
            continue
        for node, histogram in histograms.each():
            if node in wanted:
                ready.append((node, histogram))
            if node in larger_sibling:
                ready.append((larger_sibling[node], _rest_of_parent(node, histogram)))
    for node in wanted:
        if node.parent:
            node.parent.histogram = None
    yield from batches(ready)


def _larger_siblings(
    wanted: dict[TrainingNode, None], objective: Objective
) -> dict[TrainingNode, TrainingNode]:
    """Each wanted node that can come by subtraction, under the sibling that has to be counted for it."""
    cuts = dict.fromkeys(node.via for node in wanted if node.via and node.parent and node.parent.histogram)
    result = {}
    for cut in cuts:
        if len(cut.children) != 2:
            continue
        larger, smaller = cut.children
        if objective.weight(smaller.stats) > objective.weight(larger.stats):
            larger, smaller = smaller, larger
        if larger in wanted:
            result[smaller] = larger
    return result


def _rest_of_parent(node: TrainingNode, histogram: Histogram) -> Histogram:
    assert node.parent and node.parent.histogram
    whole = node.parent.histogram
    stats = whole.stats.copy()
    stats[:, np.searchsorted(whole.slots, histogram.slots)] -= histogram.stats
    occupied = np.flatnonzero(stats.any(axis=0))
    return Histogram(whole.slots[occupied], stats.take(occupied, axis=1))
