"""Each node's number: shrunk toward its parent's, and rounded to the digits that its rows support."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.finish import Finisher
from id3gen.learn.graph import TrainingNode, parent_places
from id3gen.learn.histogram import RowCounter
from id3gen.learn.monotone import in_order
from id3gen.learn.numbers.summary import Summary, merged, summarise
from id3gen.model.bare import BareModel
from id3gen.model.schema import Schema
from id3gen.model.tree import Evidence, Moments, Node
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


def _all_rounded(estimates: _Estimates) -> list[float]:
    return list(map(_rounded, estimates.values.tolist(), estimates.precision.tolist()))


def _weighted_median(values: Array, weights: Array) -> float:
    order = values.argsort(kind="stable")
    weight_up_to = weights[order].cumsum()
    return float(values[order][weight_up_to.searchsorted(weight_up_to[-1] / 2)])


def _shrunk(means: Array, rows: Array, deviations: Array, parents: Array) -> Array:
    """Each node's mean moves toward its parent's, and then the way that its parent has moved.

    Both count less in a node that is less noisy than its parent, so a wild number elsewhere does not move it.
    """
    noisiness = deviations / np.maximum(np.maximum(deviations, deviations[parents]), np.finfo(float).tiny)
    imagined_rows = tuning.NUMBER_PULL * noisiness
    moves = (means[parents] - means) * imagined_rows / (rows + imagined_rows)
    for place in range(1, len(moves)):  # Parents come first.
        moves[place] += noisiness[place] * moves[parents[place]]
    result: Array = means + moves
    return result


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
        noise = _weighted_median(summary.variance[is_leaf], rows[is_leaf])
        variance = (rows * summary.variance + tuning.NOISE_ROWS * noise) / (rows + tuning.NOISE_ROWS)
        values = _shrunk(summary.mean, rows, np.sqrt(variance), parent_places(nodes))
        # So no answer lies outside its rows' range, and rows that all have one number keep it exactly.
        values = values.clip(summary.lowest, summary.highest)
        standard_errors = np.where(summary.lowest < summary.highest, np.sqrt(variance / rows), 0)
        precision = tuning.ROUNDING_SHARE * standard_errors
        return _Estimates(summary, values, precision)

    def _in_order(
        self, model: BareModel, nodes: list[TrainingNode], estimates: _Estimates
    ) -> tuple[_Estimates, Array]:
        """Rounding keeps the order only if all values are rounded alike."""
        pooled = in_order(model, estimates.values, estimates.summary.weight, self.schema.directions)
        leaves, precision = model.tree.leaves, estimates.precision
        if precision[leaves].any() or (pooled != estimates.values).any():
            precision = np.full(len(nodes), precision[precision > 0].min(initial=np.inf))
        ordered = _Estimates(estimates.summary, pooled, np.nan_to_num(precision, posinf=0))
        return ordered, np.array(_all_rounded(ordered))

    def _with_target(self, schema: Schema) -> Schema:
        return replace(schema, target_column=self.schema.target_column)

    def _answers(self, nodes: list[TrainingNode], estimates: _Estimates) -> Iterator[Node]:
        units = self.schema.weights
        by_node = zip(*(field.tolist() for field in estimates.summary), strict=True)
        for value, (rows, weight, _, _, mean, variance) in zip(_all_rounded(estimates), by_node, strict=True):
            error = math.hypot(math.sqrt(variance), mean - value)
            moments = Moments(
                mean=_rounded(mean, error / 10 ** (_EVIDENCE_DIGITS - 1)),
                error=significant(error, _EVIDENCE_DIGITS),
                weight=significant(weight / units.mean, _EVIDENCE_DIGITS) if units else None,
            )
            yield Node(value=value, evidence=Evidence(int(rows), moments=moments))
