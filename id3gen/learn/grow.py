"""Growing nodes a level at a time, so that passes over the data follow depth and not size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from id3gen.arrays import Array
from id3gen.cores import on_all_cores
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.learn import tuning
from id3gen.learn.candidates import Candidates, Criterion
from id3gen.learn.graph import Cut, TrainingNode, stats_of
from id3gen.learn.histogram import BATCH_CELLS, Histograms, RowCounter
from id3gen.learn.objective import Objective
from id3gen.learn.refine import refine_cuts
from id3gen.learn.subtraction import count_level
from id3gen.limits import MAX_NODES


@dataclass
class Grower:
    counter: RowCounter
    objective: Objective
    criterion: Criterion
    stops_early: bool
    """Whether to leave out what pruning would remove anyway."""
    max_depth: int | None
    table_rows: float
    progress: Callable[[str], None]
    work: int = 0
    """Histogram cells scored so far."""
    nodes: int = 0

    @property
    def columns(self) -> int:
        return max(len(self.counter.features), 1)

    @property
    def is_unlimited(self) -> bool:
        return (
            self.max_depth is None
            and self.objective.min_rows == 1
            and not self.counter.features.has_directions
        )

    def grow(self, nodes: Sequence[TrainingNode]) -> None:
        """Grow each node greedily to its full size."""
        while level := self.splittable(nodes):
            self.report(level)
            nodes = self.add_cuts(level, 1)

    def report(self, level: Sequence[TrainingNode]) -> None:
        self.progress(f"depth {level[0].depth + 1}, {self.nodes:,} nodes")

    def splittable(self, nodes: Sequence[TrainingNode]) -> list[TrainingNode]:
        if not nodes or not self.counter.features:
            return []
        objective, stats = self.objective, stats_of(nodes)
        depths = np.array([node.depth for node in nodes])
        can_split = objective.is_mixed(stats) & objective.has_rows_for(stats, rules=2)
        if self.max_depth is not None:
            can_split &= depths < self.max_depth
        if self.stops_early:
            weak_cuts = np.array([node.weak_cuts_above for node in nodes])
            can_split &= weak_cuts <= self._weak_cuts_allowed(depths, objective.rows(stats))
        return list(compress(nodes, can_split.tolist()))

    def _weak_cuts_allowed(self, depths: Array, rows: Array) -> Array:
        """How many weak cuts in a row may stand just above a node that is still to be split."""
        if self.table_rows > tuning.LARGE_TABLE_ROWS:
            return np.where(depths <= tuning.INTERACTION_DEPTH, 1, 0)
        return np.where(rows > tuning.LARGE_NODE_ROWS, 1, tuning.WEAK_CUTS_IN_A_ROW)

    def add_cuts(self, nodes: Sequence[TrainingNode], wanted: int) -> list[TrainingNode]:
        """Give each node its best cuts on up to `wanted` more columns. Returns the new children."""
        if not nodes:
            return []
        features, objective = self.counter.features, self.objective

        def candidates_of(histograms: Histograms) -> Candidates:
            return Candidates(histograms, features, objective, self.criterion)

        added: list[tuple[TrainingNode, Cut]] = []
        counted = count_level(self.counter, nodes, objective, keep=wanted == 1)
        is_large = len(nodes) * len(nodes[0].stats) * features.slots > 2 * BATCH_CELLS
        weight = 0.0
        for candidates in on_all_cores(candidates_of, counted, is_large):
            histograms = candidates.histograms
            self.work += histograms.stats.size + tuning.NODE_WORK * len(histograms.nodes)
            weight += objective.weight(histograms.totals).sum()
            added += self._add_best(candidates, min(wanted, len(features)))
        self.work += int(weight * len(features) / objective.unit) // tuning.TABLE_CELLS_FOR_ONE_WORK
        between_bins = [(node, cut) for node, cut in added if cut.feature.is_binned and cut.low < np.inf]
        if between_bins:
            refine_cuts(between_bins, self.counter, objective)
        return self.children_of([cut for _, cut in added])

    def _add_best(self, candidates: Candidates, wanted: int) -> Iterator[tuple[TrainingNode, Cut]]:
        nodes, scores = candidates.histograms.nodes, candidates.scores()
        for index, node in enumerate(nodes):
            for cut in node.cuts:
                scores[index, cut.feature.index] = -np.inf
        places, chosen_columns, significances = [], [], []
        for _ in range(wanted):
            best_scores = scores.max(axis=1)
            columns = np.argmax(scores >= best_scores[:, None] - tuning.TIE, axis=1)
            scores[np.arange(len(nodes)), columns] = -np.inf
            is_significant = candidates.are_significant(columns)
            is_useful = best_scores > -np.inf
            if self.stops_early:
                is_useful &= ~self._would_be_pruned(candidates, columns, is_significant)
            places += is_useful.nonzero()[0].tolist()
            chosen_columns += columns[is_useful].tolist()
            significances += is_significant[is_useful].tolist()
        cuts = candidates.cuts(places, chosen_columns)
        for place, (cut, branches), significant in zip(places, cuts, significances, strict=True):
            node = nodes[place]
            yield node, node.add(cut, branches, 0 if significant else node.weak_cuts_above + 1)

    def _would_be_pruned(self, candidates: Candidates, columns: Array, is_significant: Array) -> Array:
        """A weak cut below which nothing will grow is worth keeping only if it changes an answer."""
        child_depths = np.array([node.depth + 1 for node in candidates.histograms.nodes])
        is_last: Array = ~is_significant & (self._weak_cuts_allowed(child_depths, candidates.node_rows) == 0)
        if is_last.any():
            is_last &= ~candidates.change_the_answer(columns)
        return is_last

    def children_of(self, cuts: Sequence[Cut]) -> list[TrainingNode]:
        children = [child for cut in cuts for child in cut.children]
        self.check_room_for(len(children))
        self.nodes += len(children)
        return children

    def check_room_for(self, more_nodes: int) -> None:
        if self.nodes + more_nodes > MAX_NODES:
            raise InputError(
                f"The tree is over the limit of {MAX_NODES:,} nodes. "
                f"Use {option('max_depth')} or {option('min_rows')}."
            )
