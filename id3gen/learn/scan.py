"""The best cut of every column, for a whole batch of nodes at once."""

import numpy as np

from id3gen.data.raw import Array
from id3gen.learn.counts import Counts
from id3gen.learn.features import Feature, Features
from id3gen.learn.gain import TIE, Scale, bits, first_least, two_way_bits, x_log_x
from id3gen.learn.graph import Cut

_PREFIX, _MISSING_RIGHT, _ALONE = range(3)
_RATIO_ROWS = 5000
"""Larger nodes go by gain alone: peeling small groups off them repeats the rest of the tree in each."""
_CHARGE_RATE = 1.5
"""Above 1 because the best of many cuts is still optimistic after paying for its own description."""


class Scan:
    """A segment is the entries of one node and column. A cut after an entry sends it and those before
    it, the missing values first, to the left.

    The textbook way gives every category a branch and ranks cuts by gain alone. Otherwise categories
    form two groups, and a cut is charged the bits that it takes to name it among its rivals.
    """

    def __init__(self, counts: Counts, features: Features, scale: Scale, *, textbook: bool) -> None:
        self.features, self.scale, self.textbook = features, scale, textbook
        self.slots, self.table = counts.slots, counts.table
        shape = nodes, columns = len(counts.nodes), len(features)
        segments = np.arange(0, nodes * columns, columns).repeat(counts.sizes)
        segments += features.feature_of_slot.take(self.slots)
        self.lengths = np.bincount(segments, minlength=nodes * columns)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.totals = np.array([node.counts for node in counts.nodes]).T
        self.weight = scale.rows(self.totals).sum(axis=0)
        ordered = np.tile(features.ordered, nodes)
        grouped = np.flatnonzero(~ordered & (self.lengths > 2) & (not textbook))
        self.left = self.table.copy()
        self._sort_categories(grouped)
        # Each segment sums to its node's totals, so taking those off at its start restarts the running sum.
        self.left[:, self.starts[1:]] -= self.totals.repeat(columns, axis=1)[:, :-1]
        np.cumsum(self.left, axis=1, out=self.left)
        self.cost = two_way_bits(self.left, self.totals.repeat(counts.sizes, axis=1), scale)
        self.variant = np.zeros(len(self.cost), np.int8)
        gapped = self.slots[self.starts] == np.tile(features.first_slot, nodes)
        self._offer_missing_right(np.flatnonzero(ordered & gapped & (self.lengths > 2)))
        self._charge_for_groups(grouped)
        self.best = first_least(self.cost, self.starts, (TIE * self.weight).repeat(columns))
        self.place_bits = np.log2(np.maximum(self.lengths - 1, 1)) * (not textbook)
        cost = self.cost[self.best] + _CHARGE_RATE * self.place_bits
        if textbook:
            fair = np.minimum.reduceat(self.table.sum(axis=0), self.starts) >= scale.least
            each_value = np.add.reduceat(bits(scale.rows(self.table)), self.starts)
            cost = np.where(ordered, cost, np.where(fair & (self.lengths > 1), each_value, np.inf))
        self.surplus: Array = bits(scale.rows(self.totals))[:, None] - cost.reshape(shape)
        """By node and column: bits gained, less the charge. Minus infinity where there is no cut."""

    def _entries(self, segments: Array) -> tuple[Array, Array, Array]:
        """The entries of some segments, with each one's segment and its place in that."""
        lengths = self.lengths[segments]
        owners = segments.repeat(lengths)
        places = np.arange(len(owners)) - (np.cumsum(lengths) - lengths).repeat(lengths)
        return self.starts[owners] + places, owners, places

    def _offer(self, variant: int, entries: Array, owners: Array, left: Array, charge: Array | float) -> None:
        nodes = owners // len(self.features)
        cost = two_way_bits(left, self.totals.take(nodes, axis=1), self.scale) + _CHARGE_RATE * charge
        better = np.flatnonzero(cost + TIE * self.weight[nodes] < self.cost[entries])
        entries = entries[better]
        self.cost[entries], self.variant[entries], self.left[:, entries] = (
            cost[better],
            variant,
            left[:, better],
        )

    def _offer_missing_right(self, segments: Array) -> None:
        if len(segments):
            entries, owners, places = self._entries(segments)
            inner = (places > 0) & (places < self.lengths[owners] - 1)
            entries, owners = entries[inner], owners[inner]
            left = self.left.take(entries, axis=1) - self.table.take(self.starts[owners], axis=1)
            self._offer(_MISSING_RIGHT, entries, owners, left, 0.0)

    def _charge_for_groups(self, segments: Array) -> None:
        """With more than two classes, each category is also tried against all the rest."""
        if len(segments):
            entries, owners, places = self._entries(segments)
            lengths = self.lengths[owners]
            self._log_factorials = np.append(0, np.cumsum(np.log2(np.arange(1, lengths.max() + 1))))
            self.cost[entries] += _CHARGE_RATE * self._member_bits(places + 1, lengths)
            if len(self.totals) > 2:
                self._offer(
                    _ALONE, entries, owners, self.table.take(entries, axis=1), self._member_bits(1, lengths)
                )

    def _member_bits(self, taken: Array | int, length: Array | int) -> Array:
        """Bits to name a group's members once its size is named; either group names the same cut."""
        logs = self._log_factorials
        result: Array = logs[length] - logs[taken] - logs[np.subtract(length, taken)] - 1
        return result

    def _sort_categories(self, segments: Array) -> None:
        """Line categories up so that a good grouping is a prefix.

        With two classes the best one always is. With more, the line is the direction in which the
        categories' class shares differ most: their first principal component.
        """
        if not len(segments):
            return
        entries, owners, _ = self._entries(segments)
        counts = self.table.take(entries, axis=1)
        table = self.scale.rows(counts)
        weight = table.sum(axis=0)
        position = table[0] / weight
        if len(table) > 2:
            lengths = self.lengths[segments]
            starts = np.cumsum(lengths) - lengths
            shares = (self.scale.rows(self.totals) / self.weight).take(owners // len(self.features), axis=1)
            spread = (table / weight - shares) / np.sqrt(np.maximum(shares, 1e-12))
            farthest = first_least(
                -(spread * spread).sum(axis=0) * weight, starts, np.full(len(starts), 1e-6)
            )
            direction = spread.take(farthest, axis=1)
            for step in range(3):
                if step:
                    direction = np.add.reduceat(spread * (position * weight), starts, axis=1)
                position = (spread * direction.repeat(lengths, axis=1)).sum(axis=0)
            position /= np.maximum(np.maximum.reduceat(np.abs(position), starts), 1e-12).repeat(lengths)
        order = np.argsort((owners << 26) + np.rint(position * 2**24).astype(int), kind="stable")
        self.slots, self.table = self.slots.copy(), self.left.copy()
        self.slots[entries] = self.slots[entries[order]]
        for table_row, left_row, row in zip(self.table, self.left, counts.take(order, axis=1), strict=True):
            table_row[entries] = left_row[entries] = row

    def scores(self) -> Array:
        """By node and column, in bits a row."""
        scores: Array = self.surplus / self.weight[:, None]
        if self.textbook:
            return scores
        # Halfway to C4.5's gain ratio: a cut that sets a small, clear group apart is worth a short rule.
        left = self.scale.rows(self.left.take(self.best, axis=1)).sum(axis=0)
        share = np.minimum(left.reshape(scores.shape) / self.weight[:, None], 1)
        evenness = np.maximum(-x_log_x(share) - x_log_x(1 - share), 1e-9)
        small = (self.weight <= _RATIO_ROWS)[:, None]
        return np.where(small & (scores > 0), scores / np.sqrt(evenness), scores)

    def changes_label(self, columns: Array) -> Array:
        """Whether each node's best cut on its column leaves two sides with different commonest classes."""
        left = self.left.take(self.best[np.arange(len(columns)) * len(self.features) + columns], axis=1)
        result: Array = self.scale.rows(left).argmax(axis=0) != self.scale.rows(self.totals - left).argmax(
            axis=0
        )
        return result

    def cut(self, node: int, feature: Feature, totals: Array) -> tuple[Cut, list[Array]]:
        """A node's best cut on a feature, and the class weights of its branches."""
        segment = node * len(self.features) + feature.index
        start, length, entry = int(self.starts[segment]), int(self.lengths[segment]), int(self.best[segment])
        bins = self.slots[start : start + length] - self.features.first_slot[feature.index]
        place, variant, charge = entry - start, self.variant[entry], float(self.place_bits[segment])
        left = self.left[:, entry].copy()
        counts = [left, totals - left]
        if feature.ordered:
            if bins[place] == 0:
                return Cut(feature, 1, bits=charge), counts[::-1]
            missing = -1 if bins[0] else int(variant == _MISSING_RIGHT)
            low, high = feature.edges[bins[place] - 1], feature.edges[bins[place + 1] - 1]
            return Cut(feature, missing, low, high, bits=charge), counts
        branch_of_bin = np.full(feature.bins, -1, np.int32 if self.textbook else np.int8)
        if self.textbook:
            branch_of_bin[bins] = np.arange(length)
            counts = list(self.table[:, start : start + length].T.copy())
        else:
            members = bins[place * (variant == _ALONE) : place + 1]
            branch_of_bin[bins] = 1
            branch_of_bin[members] = 0
            charge += float(self._member_bits(len(members), length)) if length > 2 else 0
        branch_of_code = branch_of_bin[feature.bin_of_category] if feature.pool else branch_of_bin
        return Cut(feature, int(branch_of_bin[0]), branch_of_code=branch_of_code, bits=charge), counts
