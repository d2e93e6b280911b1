"""A training column's distribution, which is the same whether its profile lists values or quantiles."""

import math

import numpy as np

from id3gen.arrays import LARGEST, Array
from id3gen.data.infer.kinds import Profile
from id3gen.data.tally import quantile_ends
from id3gen.model.columns import Column, Kind
from id3gen.model.distributions import Distribution

_BINS = 8
_MOST_CATEGORIES = 20
_WIDEST_SPAN = 1e200
"""Beyond it, an outer edge could overflow."""


def _edges(profile: Profile) -> Array:
    """The last value of each bin but the last."""
    if profile.column.kind is Kind.DATE or not len(profile.values):
        # New rows have later dates than training had, and that is no drift.
        return np.empty(0)
    ends_a_quantile = quantile_ends(profile.counts[1:])
    values, up_to = profile.values[ends_a_quantile], np.cumsum(profile.counts[1:])[ends_a_quantile]
    # A value goes by the middle of its rows, so that a very common one, such as 0, has a bin to itself.
    middles = (up_to + np.append(0, up_to[:-1])) / 2
    bins = np.floor(middles * _BINS / up_to[-1])
    edges: Array = values[:-1][bins[1:] != bins[:-1]]
    return np.unique([*edges[np.abs(edges) < LARGEST], *_outer_edges(profile)])


def _outer_edges(profile: Profile) -> list[float]:
    """Round numbers well outside the training values, which a column that was rescaled will pass."""
    low, high = float(profile.span.low), float(profile.span.high)
    if not 0 < high - low < _WIDEST_SPAN:
        return []
    places = -math.floor(math.log10(high - low))
    return [round(2 * low - high, places), round(2 * high - low, places)]


def distribution_of(profile: Profile, column: Column, is_input: bool) -> Distribution:
    """`column` is the model's. If it is no input it may be personal, so none of its own values is stored."""
    by_code = (profile.counts if profile.rows is None else profile.rows).astype(np.int64)
    missing, rows = int(by_code[0]), by_code[1:]
    if column.kind.ordered:
        edges = _edges(profile) if is_input else np.empty(0)
        counts = np.bincount(edges.searchsorted(profile.values), rows, len(edges) + 1).astype(np.int64)
        return Distribution(missing, tuple(counts.tolist()), edges=tuple(edges.tolist()))
    listed = set(column.categories)
    rows_of = dict(zip(profile.column.categories, rows.tolist(), strict=True))
    # The categories that were seen once stand for those that a new sample will bring by chance.
    repeated = [category for category, count in rows_of.items() if count > 1 and category in listed]
    commonest = sorted(repeated, key=rows_of.__getitem__, reverse=True)[:_MOST_CATEGORIES]
    in_bins = [rows_of[category] for category in commonest]
    return Distribution(missing, (*in_bins, int(rows.sum()) - sum(in_bins)), categories=tuple(commonest))
