"""The errors of predicted numbers, over the held-out folds."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.graph import TrainingNode, stats_of
from id3gen.learn.histogram import RowCounter
from id3gen.learn.numbers.objective import SquaredError
from id3gen.learn.numbers.summary import (
    Deviations,
    ErrorSums,
    Summary,
    deviations_of,
    error_sums,
    merged,
    summarise,
)
from id3gen.learn.objective import Objective
from id3gen.learn.overrides import DividedRows
from id3gen.learn.replay import arrivals
from id3gen.learn.sizes import SmallerTrees, Twins
from id3gen.model.bare import BareModel
from id3gen.model.error_measures import measure_errors
from id3gen.model.provenance import HeldOut, SizeScore
from id3gen.text import significant

_DIGITS = 6
_R2_PLACES = 4


def _pooled_rmse_and_mae(folds: list[ErrorSums]) -> list[float]:
    _, weight, absolute, squared = map(math.fsum, zip(*folds, strict=True))
    return [significant(each, _DIGITS) for each in (math.sqrt(squared / weight), absolute / weight)]


@dataclass
class NumberScorecard:
    objective: Objective
    rows: float = 0
    _errors: list[ErrorSums] = field(default_factory=list)
    _held: list[tuple[RowCounter, TrainingNode]] = field(default_factory=list)
    _squared_errors: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By the limit on rules."""

    def _deviations(self, counter: RowCounter, nodes: list[TrainingNode], answers: Array) -> Deviations:
        return deviations_of(counter, nodes, self.objective, answers, counter.extremes(nodes))

    def add(self, model: BareModel, training: DividedRows, held: RowCounter, smaller: SmallerTrees) -> None:
        of_overrides = 0.0
        for counter, nodes, leaves in arrivals(model, held):
            # A row without an answer counts as if it had the root's, which is the mean.
            answers = np.array([model.nodes[leaf or 0].number for leaf in leaves])
            self._errors.append(error_sums(self._deviations(counter, nodes, answers)))
            self.rows += self._errors[-1].rows
            if leaves[0] in model.override_at:
                of_overrides += self._errors[-1].squared
        if (root := held.root()).has_rows:
            self._held.append((held, root))
        squared_error = self._squared_errors_of(smaller)
        for size, twins in smaller.leaves.items():
            self._squared_errors[size] += of_overrides + sum(map(squared_error.__getitem__, twins))

    def _squared_errors_of(self, smaller: SmallerTrees) -> dict[Twins, float]:
        """Each leaf answers with the mean that the learner saw, which needs no pass over its rows."""
        leaves = list(dict.fromkeys(leaf for tree in smaller.leaves.values() for leaf in tree))
        if not leaves:
            return {}
        assert isinstance(self.objective, SquaredError)
        means = self.objective.seen_means(stats_of([leaf.training for leaf in leaves]))
        found = self._deviations(smaller.counter, [leaf.held for leaf in leaves], means)
        return dict(zip(leaves, (found.weight * found.squared).tolist(), strict=True))

    def _by_size(self, baseline: float) -> Iterator[SizeScore]:
        """`baseline` is the squared error of always guessing the mean."""
        for size, squared_error in self._squared_errors.items():
            if baseline and math.isfinite(r2 := 1 - squared_error / baseline):
                yield SizeScore(size, round(r2, _R2_PLACES))

    def measured(self, folds: int, folds_run: int) -> HeldOut:
        summaries = [summarise(counter, [root], self.objective) for counter, root in self._held]
        mean = merged(Summary(*np.hstack(summaries))).mean
        guessing = []
        for (counter, root), summary in zip(self._held, summaries, strict=True):
            extremes = np.array([summary.lowest, summary.highest])
            guessing.append(error_sums(deviations_of(counter, [root], self.objective, mean, extremes)))
        errors = measure_errors(*_pooled_rmse_and_mae(self._errors), *_pooled_rmse_and_mae(guessing))
        by_size = tuple(self._by_size(math.fsum(each.squared for each in guessing)))
        return HeldOut(rows=int(self.rows), errors=errors, folds=folds, folds_run=folds_run, by_size=by_size)
