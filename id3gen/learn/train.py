"""From a counter to a finished model, with its held-out estimate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.learn import tuning
from id3gen.learn.algorithms import ALGORITHMS, Algorithm
from id3gen.learn.finish import Finisher
from id3gen.learn.gains import Ranking, rank_columns
from id3gen.learn.graph import TrainingNode, count_leaves
from id3gen.learn.grow import Grower
from id3gen.learn.histogram import RowCounter
from id3gen.learn.objective import Objective
from id3gen.learn.priorities import Priorities, priorities_for
from id3gen.learn.prune import Pruner
from id3gen.learn.retrain import replay, retrain
from id3gen.model.bare import BareModel
from id3gen.model.provenance import HeldOut
from id3gen.options import LearnOptions


class Learned(NamedTuple):
    model: BareModel
    entropy: float
    gains: dict[str, float]
    held_out: HeldOut | None
    class_factors: Array
    """What each class's probability was multiplied by, to choose the labels."""


class _FoldResult(NamedTuple):
    rows: float
    weight: float
    correct: float
    """The weight that the fold's tree got right."""
    guessed: float
    """The weight that always guessing the commonest class gets right."""


@dataclass
class Learner:
    schema: TrainingSchema
    counter: RowCounter
    options: LearnOptions
    progress: Callable[[str], None]

    @property
    def _algorithm(self) -> Algorithm:
        return ALGORITHMS[self.options.algorithm]

    def ranking(self) -> Ranking:
        root = self.counter.root()
        return rank_columns(self._grower(self.counter, root, "Counting"), root)

    def learn(self, old: BareModel | None = None) -> Learned:
        if old and not self._algorithm.can_retrain:
            raise InputError(
                f"{option('previous')} works with compact and id3. A ranked table is always built whole."
            )
        root = self.counter.root()
        grower = self._grower(self.counter, root, "Learning")
        ranking = rank_columns(grower, root)
        totals = grower.objective.class_rows(root.stats)
        priorities = priorities_for(self.schema, self.options, totals, old.schema.positive if old else None)
        model = self._fit(grower, root, priorities, old)
        return Learned(
            model, ranking.entropy, ranking.by_name(), self._held_out(priorities), priorities.factors(totals)
        )

    def _held_out(self, priorities: Priorities) -> HeldOut | None:
        """Folds are learned from nothing, even when retraining: the old tree has seen their rows."""
        asked = self.options.folds
        folds = min(tuning.FOLDS if asked is None else asked, self.schema.rows)
        if folds < 2:
            return None
        folds_run = 1 if asked is None and self.schema.rows >= tuning.FEWEST_ONE_FOLD_ROWS else folds
        results = [self._fold_result(number, folds, folds_run, priorities) for number in range(folds_run)]
        total = _FoldResult(*np.sum(results, axis=0).tolist())
        if not total.weight:
            return None
        return HeldOut(
            int(total.rows), total.correct / total.weight, total.guessed / total.weight, folds, folds_run
        )

    def _grower(self, counter: RowCounter, root: TrainingNode, stage: str) -> Grower:
        options, unit = self.options, self.schema.weight_unit or 1.0
        objective = Objective.for_table(unit=unit, min_rows=options.min_rows)
        return Grower(
            counter=counter,
            objective=objective,
            criterion=self._algorithm.criterion,
            stops_early=self._algorithm.prunes,
            max_depth=options.max_depth,
            table_rows=float(objective.weight(root.stats)) / unit,
            progress=lambda message: self.progress(f"{stage}: {message}"),
        )

    def _fit(
        self, grower: Grower, root: TrainingNode, priorities: Priorities, old: BareModel | None
    ) -> BareModel:
        features, max_rules = grower.counter.features, self.options.max_rules
        abstains = self.options.unseen == "abstain"
        pruner = Pruner(grower.objective, max(len(features), 1), pessimistic=self._algorithm.prunes)
        self._algorithm.build(grower, pruner, root, max_rules)
        if old and features:
            kept = retrain(old, root, grower, pruner, abstains)
            if max_rules is None or count_leaves(kept) <= max_rules:
                root = kept
        return Finisher(self.schema, grower.counter, grower.objective, priorities, abstains).model(root)

    def _fold_result(self, number: int, folds: int, folds_run: int, priorities: Priorities) -> _FoldResult:
        outside, inside = self.counter.fold(number, folds)
        root = outside.root()
        if not root.has_rows:
            return _FoldResult(0, 0, 0, 0)
        grower = self._grower(outside, root, f"Held-out estimate, fold {number + 1} of {folds_run}")
        model = self._fit(grower, root, priorities, None)
        places = replay(model, inside, model.tree.abstains)
        class_of = {label: number for number, label in enumerate(self.schema.labels)}
        correct = sum(
            node.stats[class_of[model.tree.nodes[index].value.label]]
            for node, index in places.items()
            if index is not None and not node.chosen
        )
        held = next(iter(places))
        # The commonest class of the whole table: that of a fold's rest is biased against the fold.
        guessed = held.stats[(held.stats + root.stats).argmax()]
        class_rows = inside.totals([held], weighted=False)[0] if self.schema.weight_unit else held.stats
        return _FoldResult(class_rows.sum(), held.stats.sum(), correct, guessed)
