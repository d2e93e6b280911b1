"""Each node's number: shrunk toward its parent's, and rounded to the digits that its rows support."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.finish import Finisher
from id3gen.learn.graph import TrainingNode, parent_places
from id3gen.learn.histogram import RowCounter
from id3gen.learn.monotone import in_order, lower_leaves
from id3gen.learn.numbers.summary import Summary, merged, summarise
from id3gen.model.bare import BareModel
from id3gen.model.schema import Schema
from id3gen.model.tree import Evidence, Moments, Node
from id3gen.model.values import Prediction
from id3gen.text import significant

_EVIDENCE_DIGITS = 4


class _Estimates(NamedTuple):
    """Each is by node."""

    summary: Summary
    values: Array
    precision: Array
    """A value may be rounded to a power of ten that is no larger than this. With 0 it stays as it is."""


def _rounded(number: float, precision: float) -> float:
    # Adding zero turns -0.0 into 0.0.
    return (round(number, -math.floor(math.log10(precision))) if precision else number) + 0.0


def _all_rounded(values: Array, precision: Array) -> list[float]:
    return list(map(_rounded, values.tolist(), precision.tolist()))


def _weighted_median(values: Array, weights: Array) -> float:
    order = values.argsort(kind="stable")
    weight_up_to = weights[order].cumsum()
    return float(values[order][weight_up_to.searchsorted(weight_up_to[-1] / 2)])


def _deviations(summary: Summary, rows: Array, is_leaf: Array) -> Array:
    """Each node's standard deviation. Few rows may agree by chance, so the table's usual noise counts too."""
    usual = _weighted_median(summary.variance[is_leaf], rows[is_leaf])
    blended = (rows * summary.variance + tuning.NOISE_ROWS * usual) / (rows + tuning.NOISE_ROWS)
    # Chance explains only so much: small fees stay precise beside house prices.
    most_plausible = np.sqrt(summary.variance) * np.exp(tuning.MOST_ERRORS / np.sqrt(np.maximum(rows, 1)))
    result: Array = np.minimum(np.sqrt(blended), most_plausible)
    return result


def _shrinkage(means: Array, rows: Array, deviations: Array, parents: Array) -> Array:
    """Hierarchical shrinkage: each mean moves toward its parent's, and also the way that its parent moved.

    Both count less in a node that is less noisy than its parent, so a wild number elsewhere does not move it.
    """
    noisiness = deviations / np.maximum(np.maximum(deviations, deviations[parents]), np.finfo(float).tiny)
    imagined_rows = tuning.NUMBER_PULL * noisiness
    moves: Array = (means[parents] - means) * imagined_rows / (rows + imagined_rows)
    for place in range(1, len(moves)):  # Parents come first.
        moves[place] += noisiness[place] * moves[parents[place]]
    return moves


def _precision_in_order(values: Array, precision: Array, lower: Mapping[int, set[int]]) -> Array:
    """Equal values are rounded alike, and any whose rounding would break the order get more digits."""
    distinct, place_of = np.unique(values, return_inverse=True)
    shared = np.full(len(distinct), np.inf)
    np.minimum.at(shared, place_of, precision)
    pairs = [(place_of[low], place_of[high]) for high, lows in lower.items() for low in lows]
    while True:
        rounded = _all_rounded(distinct, shared)
        too_coarse = [max(low, high, key=shared.item) for low, high in pairs if rounded[low] > rounded[high]]
        if not shared[too_coarse].any():
            return shared[place_of]
        shared[too_coarse] /= 10


@dataclass
class NumberFinisher(Finisher[_Estimates]):
    def _summary(self, nodes: list[TrainingNode], counter: RowCounter) -> Summary:
        """One pass over the rows serves the leaves, and the other nodes follow from those."""
        place_of = {node: place for place, node in enumerate(nodes)}
        leaves = [node for node in nodes if not node.chosen]
        fields = np.empty((len(Summary._fields), len(nodes)))
        fields[:, [place_of[leaf] for leaf in leaves]] = summarise(counter, leaves, self.objective)
        for node in reversed(nodes):
            if node.chosen:
                below = [place_of[child] for child in node.chosen.children if child in place_of]
                fields[:, [place_of[node]]] = merged(Summary(*fields[:, below]))
        return Summary(*fields)

    def _estimates(self, nodes: list[TrainingNode], counter: RowCounter) -> _Estimates:
        summary = self._summary(nodes, counter)
        rows, is_leaf = summary.weight / self.objective.unit, np.array([not node.chosen for node in nodes])
        deviations = _deviations(summary, rows, is_leaf)
        standard_errors = deviations / np.sqrt(rows)
        # A node that lies far from its parent is not there by chance.
        limit = tuning.MOST_ERRORS * standard_errors
        moves = _shrinkage(summary.mean, rows, deviations, parent_places(nodes)).clip(-limit, limit)
        precision = np.minimum(tuning.ROUNDING_SHARE * standard_errors, summary.highest - summary.lowest)
        # So a value lies within its rows' range even once it is rounded.
        values = (summary.mean + moves).clip(summary.lowest + precision / 2, summary.highest - precision / 2)
        return _Estimates(summary, values, precision)

    def _in_order(
        self, model: BareModel, nodes: list[TrainingNode], estimates: _Estimates
    ) -> tuple[_Estimates, Array]:
        lower = lower_leaves(model, self.schema.directions)
        pooled = in_order(estimates.values, estimates.summary.weight, lower)
        # A value that had to move is uncertain by that much, even if its own rows agree.
        precision = np.maximum(estimates.precision, tuning.ROUNDING_SHARE * np.abs(pooled - estimates.values))
        precision = _precision_in_order(pooled, precision, lower)
        return _Estimates(estimates.summary, pooled, precision), np.array(_all_rounded(pooled, precision))

    def _with_target(self, schema: Schema) -> Schema:
        return replace(schema, target_column=self.schema.target_column)

    def _answers(self, nodes: list[TrainingNode], estimates: _Estimates) -> Iterator[Node]:
        return self._nodes(_all_rounded(estimates.values, estimates.precision), estimates.summary)

    def override_node(self, whole: TrainingNode, answer: Prediction, taken: RowCounter) -> Node:
        number, node = float(answer), taken.root()
        if not node.has_rows:
            return Node(value=number, evidence=Evidence(0, moments=Moments(number, 0.0)))
        return next(self._nodes([number], summarise(taken, [node], self.objective)))

    def _nodes(self, values: list[float], summary: Summary) -> Iterator[Node]:
        units = self.schema.weights
        by_node = zip(*(field.tolist() for field in summary), strict=True)
        for value, (rows, weight, _, _, mean, variance) in zip(values, by_node, strict=True):
            error = math.hypot(math.sqrt(variance), mean - value)
            moments = Moments(
                mean=_rounded(mean, error / 10 ** (_EVIDENCE_DIGITS - 1)),
                error=significant(error, _EVIDENCE_DIGITS),
                weight=significant(weight / units.mean, _EVIDENCE_DIGITS) if units else None,
            )
            yield Node(value=value, evidence=Evidence(int(rows), moments=moments))
