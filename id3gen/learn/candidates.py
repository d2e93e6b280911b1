"""The best cut of every column, for a whole batch of nodes at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from id3gen.arrays import Array
from id3gen.learn import tuning
from id3gen.learn.features import FeatureGroup, Features
from id3gen.learn.histogram import Histograms
from id3gen.learn.objective import Objective, x_log_x
from id3gen.learn.splitters.grouping import GroupingSplitter
from id3gen.learn.splitters.multiway import MultiwaySplitter
from id3gen.learn.splitters.segments import Candidate, Segments, Splitter
from id3gen.learn.splitters.threshold import ThresholdSplitter


@dataclass(frozen=True)
class Criterion:
    """How cuts are made and ranked."""

    category_splitter: type[Splitter]
    charges_description: bool
    """Whether a cut pays for the bits that it takes to name it among its rivals."""
    most_gain_ratio_rows: float
    """In nodes of up to this many rows, uneven cuts are favoured."""


INFORMATION_GAIN = Criterion(MultiwaySplitter, charges_description=False, most_gain_ratio_rows=0)
NET_GAIN = Criterion(
    GroupingSplitter, charges_description=True, most_gain_ratio_rows=tuning.MOST_GAIN_RATIO_ROWS
)


class Candidates:
    """One candidate cut for each node and column. Arrays are by node, and then by column."""

    def __init__(
        self, histograms: Histograms, features: Features, objective: Objective, criterion: Criterion
    ) -> None:
        self.histograms, self.objective, self.criterion = histograms, objective, criterion
        self._features = features
        self.node_rows = objective.rows(histograms.totals)
        self._splitters: dict[FeatureGroup, tuple[Segments, Splitter]] = {}
        costs = np.empty((len(histograms.nodes), len(features)))
        for group in features.groups:
            segments = Segments(histograms, group, objective)
            kind = ThresholdSplitter if group.ordered else criterion.category_splitter
            splitter = kind(segments, objective.description_rate if criterion.charges_description else 0.0)
            self._splitters[group] = segments, splitter
            costs[:, group.indexes] = splitter.costs.reshape(len(costs), -1)
        bits_as_leaves = objective.impurity(histograms.totals) / objective.bit_cost(histograms.totals)
        self.net_gain: Array = bits_as_leaves[:, None] - costs
        """Bits gained, less the charge. Minus infinity where there is no cut."""

    @cached_property
    def _first_branches(self) -> Array:
        """By channel, node and column."""
        shape = self.histograms.totals.shape
        result = np.empty((*shape, self.net_gain.shape[1]))
        for segments, splitter in self._splitters.values():
            result[:, :, segments.group.indexes] = splitter.first_branches().reshape(*shape, -1)
        return result

    def scores(self) -> Array:
        """What ranks a node's columns, in bits a row."""
        scores: Array = self.net_gain / self.node_rows[:, None]
        is_small = self.node_rows <= self.criterion.most_gain_ratio_rows
        if not is_small.any():
            return scores
        # Halfway to C4.5's gain ratio: a cut that sets a small, clear group apart is worth a short rule.
        branch_rows = self.objective.rows(self._first_branches.reshape(-1, scores.size))
        share = np.minimum(branch_rows.reshape(scores.shape) / self.node_rows[:, None], 1)
        split_information = np.maximum(-x_log_x(share) - x_log_x(1 - share), 1e-9)
        return np.where(is_small[:, None] & (scores > 0), scores / np.sqrt(split_information), scores)

    def are_significant(self, columns: Array) -> Array:
        """Whether each node's cut on its column gains more than picking the best column would by chance."""
        column_bits = np.log2(self.net_gain.shape[1])
        selection_penalty = column_bits + self.objective.least_gain(self.histograms.totals)
        result: Array = self.net_gain[np.arange(len(columns)), columns] > selection_penalty
        return result

    def change_the_answer(self, columns: Array) -> Array:
        """Whether each node's cut on its column has a branch that answers otherwise than the rest."""
        branch = self._first_branches[:, np.arange(len(columns)), columns]
        return self.objective.answers_differ(branch, self.histograms.totals - branch)

    def cuts(self, nodes: Sequence[int], columns: Sequence[int]) -> list[Candidate]:
        """The cut of each of these nodes on its column."""
        places_in: dict[FeatureGroup, list[int]] = {}
        for place, column in enumerate(columns):
            places_in.setdefault(self._features.group_of_feature[column], []).append(place)
        made: dict[int, Candidate] = {}
        for group, places in places_in.items():
            segments, splitter = self._splitters[group]
            numbers = segments.numbers(np.array(nodes).take(places), np.array(columns).take(places))
            features = [self._features[columns[place]] for place in places]
            made.update(zip(places, splitter.cuts(numbers, features), strict=True))
        return [made[place] for place in range(len(columns))]
