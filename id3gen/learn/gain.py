"""Information gain of every cut of every column, for a whole batch of nodes at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from id3gen.learn.counts import Counts
from id3gen.learn.features import Feature, Features
from id3gen.learn.graph import Cut
from id3gen.read.raw import Array

TIE = 1e-9
"""Gains that differ by less than this many bits a row count as equal."""
_PREFIX, _MISSING_RIGHT, _ALONE = range(3)
_RATIO_ROWS = 5000
"""Larger nodes go by gain alone: peeling small groups off them repeats the rest of the tree in each."""
_CHARGE_RATE = 1.5
"""Above 1 because the best of many cuts is still optimistic after paying for its own description."""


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


def _x_log_x(values: Array) -> Array:
    result: Array = np.maximum(values, 1e-300)
    np.log2(result, out=result)
    result *= values
    return result


def bits(table: Array) -> Array:
    """Entropy times weight, for each entry of a table by class and entry."""
    result: Array = _x_log_x(table.sum(axis=0)) - _x_log_x(table).sum(axis=0)
    return result


def two_way_gain(left: Array, whole: Array, whole_bits: Array | float, scale: Scale) -> Array:
    """Bits gained in all; minus infinity where a side is too small."""
    gain: Array = np.zeros(left.shape[1]) + whole_bits
    for side in (left, whole - left):
        gain -= bits(scale.rows(side))
        gain[side.sum(axis=0) < scale.least] = -np.inf
    return gain


def first_best_of_each(scores: Array, starts: Array, tolerance: Array) -> Array:
    """The first place in each run of scores that is within the tolerance of the run's best."""
    best = np.maximum.reduceat(scores, starts).repeat(np.diff(starts, append=len(scores)))
    candidates = np.flatnonzero(scores >= best - tolerance)
    return candidates[np.searchsorted(candidates, starts)]


class Scan:
    """The best cut of each node on each column. A segment is the entries of one node and column.

    Cutting after an entry sends it and those before it, the missing values first, to the left.
    The textbook way gives every category a branch and ranks cuts by gain alone. Otherwise categories
    form two groups, and a cut is charged the bits that it takes to name it among its rivals.
    """

    def __init__(self, counts: Counts, features: Features, scale: Scale, *, textbook: bool) -> None:
        self.features, self.scale, self.textbook = features, scale, textbook
        self.slots, self.table = counts.slots, counts.table
        nodes, columns = len(counts.nodes), len(features)
        column = features.feature_of_slot.take(self.slots)
        segment = np.arange(0, nodes * columns, columns).repeat(counts.sizes) + column
        self.lengths = np.bincount(segment, minlength=nodes * columns)
        self.starts = np.cumsum(self.lengths) - self.lengths
        ordered = features.ordered.take(column)
        totals = np.array([node.counts for node in counts.nodes]).T
        weighted = scale.rows(totals)
        self.weight = weighted.sum(axis=0)
        if not textbook:
            self._sort_categories(
                np.flatnonzero(~ordered & (self.lengths > 2).repeat(self.lengths)), segment, weighted
            )
        whole, whole_bits = totals.repeat(counts.sizes, axis=1), bits(weighted).repeat(counts.sizes)
        # Each segment sums to its node's totals, so taking those off at its start restarts the running sum.
        self.left = self.table.copy()
        self.left[:, self.starts[1:]] -= totals.repeat(columns, axis=1)[:, :-1]
        np.cumsum(self.left, axis=1, out=self.left)
        place = np.arange(len(segment)) - self.starts.repeat(self.lengths)
        length = self.lengths.repeat(self.lengths)
        place_bits = (np.log2(np.maximum(self.lengths - 1, 1)) * (not textbook)).repeat(self.lengths)
        charge, grouped = place_bits.copy(), np.flatnonzero(~ordered & (length > 2) & (not textbook))
        charge[grouped] += self._group_bits(place[grouped] + 1, length[grouped])
        gain = two_way_gain(self.left, whole, whole_bits, scale)
        tie = (TIE * self.weight).repeat(counts.sizes)
        self.variant = np.zeros(len(segment), np.int8)

        def offer(variant: int, entries: Array, left: Array, price: Array) -> None:
            other = two_way_gain(left, whole.take(entries, axis=1), whole_bits[entries], scale)
            better = other > gain[entries] + (price - charge[entries]) * _CHARGE_RATE + tie[entries]
            entries = entries[better]
            gain[entries], charge[entries], self.variant[entries] = other[better], price[better], variant
            self.left[:, entries] = left[:, better]

        gapped = (self.slots[self.starts] == np.tile(features.first_slot, nodes)).repeat(self.lengths)
        if len(entries := np.flatnonzero(ordered & gapped & (place > 0) & (place < length - 1))):
            missing = self.table.take(entries - place[entries], axis=1)
            offer(_MISSING_RIGHT, entries, self.left.take(entries, axis=1) - missing, charge[entries])
        if len(totals) > 2 and len(grouped):
            price = place_bits[grouped] + self._group_bits(1, length[grouped])
            offer(_ALONE, grouped, self.table.take(grouped, axis=1), price)
        score = gain - charge * _CHARGE_RATE
        self.best = first_best_of_each(score, self.starts, tie)
        self.charge: Array = charge[self.best].reshape(nodes, columns)
        self.surplus: Array = score[self.best].reshape(nodes, columns)
        """Bits gained, less the charge; minus infinity where a column cannot split a node."""
        if textbook:
            remaining = np.add.reduceat(bits(scale.rows(self.table)), self.starts)
            fair = (self.lengths > 1) & (
                np.minimum.reduceat(self.table.sum(axis=0), self.starts) >= scale.least
            )
            each_value = np.where(fair, whole_bits[self.starts] - remaining, -np.inf).reshape(nodes, columns)
            self.surplus = np.where(features.ordered, self.surplus, each_value)

    def scores(self) -> Array:
        """By node and column, in bits a row."""
        scores: Array = self.surplus / self.weight[:, None]
        if self.textbook:
            return scores
        # Halfway to C4.5's gain ratio: a cut that sets a small, clear group apart is worth a short rule.
        left = self.left.take(self.best, axis=1)
        share = self.scale.rows(left).sum(axis=0).reshape(scores.shape) / self.weight[:, None]
        evenness = np.maximum(-_x_log_x(share) - _x_log_x(1 - share), 1e-9)
        small = (self.weight <= _RATIO_ROWS)[:, None]
        return np.where(small & (scores > 0), scores / np.sqrt(evenness), scores)

    @cached_property
    def _log_factorials(self) -> Array:
        return np.concatenate([[0], np.cumsum(np.log2(np.arange(1, self.lengths.max() + 1)))])

    def _group_bits(self, taken: Array | int, length: Array) -> Array:
        """Bits to name a group's members once its size is named; either group names the same cut."""
        logs = self._log_factorials
        result: Array = logs.take(length) - logs.take(taken) - logs.take(length - taken) - 1
        return result

    def _sort_categories(self, entries: Array, segment: Array, totals: Array) -> None:
        """Line categories up so that a good grouping is a prefix.

        With two classes the best one always is. With more, the line is the direction in which the
        categories' class shares differ most (Coppersmith, Hong and Hosking, 1999).
        """
        if not len(entries):
            return
        segment = segment[entries]
        table = self.scale.rows(self.table.take(entries, axis=1))
        weight = table.sum(axis=0)
        position = table[0] / weight
        if len(table) > 2:
            starts = np.flatnonzero(np.diff(segment, prepend=-1))
            lengths = np.diff(starts, append=len(segment))
            shares = (totals / totals.sum(axis=0)).take(segment // len(self.features), axis=1)
            spread = (table / weight - shares) / np.sqrt(np.maximum(shares, 1e-12))
            distance = np.round((spread * spread).sum(axis=0) * weight, 6)
            position = (distance == np.maximum.reduceat(distance, starts).repeat(lengths)) / weight
            # The last of the farthest categories starts the iteration; equal ones could cancel out.
            position *= np.cumsum(position > 0) == np.cumsum(position > 0)[starts + lengths - 1].repeat(
                lengths
            )
            for _ in range(3):
                direction = np.add.reduceat(spread * (position * weight), starts, axis=1)
                position = (spread * direction.repeat(lengths, axis=1)).sum(axis=0)
                position /= np.maximum(np.maximum.reduceat(np.abs(position), starts), 1e-12).repeat(lengths)
        order = np.arange(len(self.slots))
        order[entries] = entries[
            np.argsort((segment << 26) + np.rint(position * 2**24).astype(int), kind="stable")
        ]
        self.slots, self.table = self.slots[order], self.table.take(order, axis=1)

    def cut(self, node: int, feature: Feature, totals: Array) -> tuple[Cut, list[Array]]:
        """A node's best cut on a feature, and the class weights of its branches."""
        segment = node * len(self.features) + feature.index
        start, entry = int(self.starts[segment]), int(self.best[segment])
        first_slot = self.features.first_slot[feature.index]
        variant = self.variant[entry]
        left = self.left[:, entry].copy()
        charge = float(self.charge[node, feature.index])
        if feature.ordered:
            last, following = self.slots[entry] - first_slot, self.slots[entry + 1] - first_slot
            if last == 0:
                return Cut(feature, 1, bits=charge), [totals - left, left]
            missing = int(variant == _MISSING_RIGHT) if self.slots[start] == first_slot else -1
            cut = Cut(feature, missing, feature.edges[last - 1], feature.edges[following - 1], bits=charge)
            return cut, [left, totals - left]
        bins = self.slots[start : start + self.lengths[segment]] - first_slot
        branch_of_bin = np.full(feature.bins, -1, np.int32 if self.textbook else np.int8)
        if self.textbook:
            branch_of_bin[bins] = np.arange(len(bins))
            counts = list(self.table[:, start : start + len(bins)].T.copy())
        else:
            branch_of_bin[bins] = 1
            branch_of_bin[bins[entry - start if variant == _ALONE else slice(entry - start + 1)]] = 0
            counts = [left, totals - left]
        branch_of_code = branch_of_bin[feature.bin_of_category] if feature.pool else branch_of_bin
        return Cut(feature, int(branch_of_bin[0]), branch_of_code=branch_of_code, bits=charge), counts
