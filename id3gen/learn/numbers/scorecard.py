"""The errors of predicted numbers, over the held-out folds."""

import math
from dataclasses import dataclass, field

import numpy as np

from id3gen.learn.graph import TrainingNode
from id3gen.learn.histogram import RowCounter
from id3gen.learn.numbers.summary import ErrorSums, Summary, errors_of, merged, summarise
from id3gen.learn.objective import Objective
from id3gen.learn.replay import arrivals
from id3gen.model.bare import BareModel
from id3gen.model.error_measures import measure_errors
from id3gen.model.provenance import HeldOut
from id3gen.text import significant

_DIGITS = 6


def _pooled_rmse_and_mae(folds: list[ErrorSums]) -> list[float]:
    _, weight, absolute, squared = map(math.fsum, zip(*folds, strict=True))
    return [significant(each, _DIGITS) for each in (math.sqrt(squared / weight), absolute / weight)]


@dataclass
class NumberScorecard:
    objective: Objective
    rows: float = 0
    _errors: list[ErrorSums] = field(default_factory=list)
    _held: list[tuple[RowCounter, TrainingNode]] = field(default_factory=list)

    def add(self, model: BareModel, training: TrainingNode, held: RowCounter) -> None:
        for counter, nodes, leaves in arrivals(model, held):
            # A row without an answer counts as if it had the root's, which is the mean.
            answers = np.array([model.nodes[leaf or 0].number for leaf in leaves])
            self._errors.append(errors_of(counter, nodes, self.objective, answers, counter.extremes(nodes)))
            self.rows += self._errors[-1].rows
        if (root := held.root()).has_rows:
            self._held.append((held, root))

    def measured(self, folds: int, folds_run: int) -> HeldOut:
        summaries = [summarise(counter, [root], self.objective) for counter, root in self._held]
        mean = merged(Summary(*np.hstack(summaries))).mean
        guessing = []
        for (counter, root), summary in zip(self._held, summaries, strict=True):
            extremes = np.array([summary.lowest, summary.highest])
            guessing.append(errors_of(counter, [root], self.objective, mean, extremes))
        errors = measure_errors(*_pooled_rmse_and_mae(self._errors), *_pooled_rmse_and_mae(guessing))
        return HeldOut(rows=int(self.rows), errors=errors, folds=folds, folds_run=folds_run)
