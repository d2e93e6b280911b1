"""From a counter to a finished model, with its held-out estimate."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.data.scaling import View
from id3gen.errors import InputError
from id3gen.garbage import collecting_seldom
from id3gen.interface import option
from id3gen.learn.algorithms import Algorithm
from id3gen.learn.classes.finish import ClassFinisher
from id3gen.learn.classes.objective import Entropy
from id3gen.learn.classes.priorities import priorities_for
from id3gen.learn.classes.scorecard import ClassScorecard
from id3gen.learn.derivation import derive
from id3gen.learn.gains import Ranking, rank_columns
from id3gen.learn.graph import TrainingNode
from id3gen.learn.grow import Grower
from id3gen.learn.held_out import Scorecard, estimate
from id3gen.learn.histogram import RowCounter
from id3gen.learn.numbers.finish import NumberFinisher
from id3gen.learn.numbers.scorecard import NumberScorecard
from id3gen.learn.numbers.summary import summarise
from id3gen.learn.objective import Objective
from id3gen.learn.overrides import DividedRows, with_overrides
from id3gen.learn.retrain import retrain
from id3gen.learn.sizes import sizes_below
from id3gen.learn.specification import refuse_inexact
from id3gen.model.bare import BareModel
from id3gen.model.probabilities import needs_classes
from id3gen.model.provenance import HeldOut
from id3gen.model.steps import Step
from id3gen.options import CLASS_OPTIONS, LearnOptions


class Learned(NamedTuple):
    model: BareModel
    entropy: float
    gains: dict[str, float]
    held_out: HeldOut | None
    class_factors: Array
    """What each class's probability was multiplied by, to choose the labels."""


class _Task(NamedTuple):
    """What depends on the kind of the target."""

    objective: Objective
    finisher: ClassFinisher | NumberFinisher
    scorecard: Scorecard
    class_factors: Array


@dataclass
class Learner:
    schema: TrainingSchema
    counter: RowCounter
    algorithm: Algorithm
    objective: Objective
    options: LearnOptions
    progress: Callable[[str], None]
    is_truth_table: bool

    def ranking(self) -> Ranking:
        root = self.counter.root()
        return rank_columns(self._grower(self.counter, root, self.objective, "Counting"), root)

    def steps(self) -> list[Step]:
        """How the tree is derived. It is for ID3, which keeps every cut that it makes."""
        if self.schema.predicts_numbers:
            raise needs_classes(option("steps"), self.schema.target)
        root = self.counter.root()
        grower = self._grower(self.counter, root, self.objective, "Learning")
        self.algorithm.build(grower, root, None)
        return derive(grower, self.schema, root)

    def variance(self) -> float:
        """Of a number to predict."""
        return float(summarise(self.counter, [self.counter.root()], self.objective).variance[0])

    @collecting_seldom()
    def learn(self, old: BareModel | None = None, class_weights: Array | None = None) -> Learned:
        """`class_weights` move the labels, as a cost does."""
        if old and not self.algorithm.can_retrain:
            raise InputError(
                f"{option('previous')} works with compact and id3. A ranked table is always built whole."
            )
        rows = DividedRows.of(self.counter)
        if self.schema.predicts_numbers:
            task = self._number_task()
        else:
            task = self._class_task(rows.whole, old, class_weights)
        grower = self._grower(rows.left, rows.root, task.objective, "Learning")
        ranking = rank_columns(grower, rows.root)
        model = self._fit(grower, rows, task, old)
        if self.options.exact:
            refuse_inexact(model, self.options)

        def fit_fold(rows: DividedRows, stage: str) -> BareModel:
            # Even when retraining, a fold starts from nothing: the old tree may have seen its rows.
            return self._fit(self._grower(rows.left, rows.root, task.objective, stage), rows, task, None)

        held_out = estimate(
            self.schema, self.counter, task.scorecard, self.options, fit_fold, self._sizes(model)
        )
        return Learned(model, ranking.entropy, ranking.by_name(), held_out, task.class_factors)

    def _sizes(self, model: BareModel) -> list[int]:
        if self.schema.predicts_numbers and self.algorithm.target_view is View.RANKS:
            return []  # A smaller tree's answers cannot be had from ranks.
        return sizes_below(len(model.tree.leaves))

    @property
    def _abstains(self) -> bool:
        return self.options.unseen == "abstain"

    def _number_task(self) -> _Task:
        if given := sorted(self.options.changed().keys() & CLASS_OPTIONS):
            raise needs_classes(option(given[0]), self.schema.target)
        finisher = NumberFinisher(self.schema, self.objective, self.algorithm, self._abstains)
        return _Task(self.objective, finisher, NumberScorecard(self.objective), np.empty(0))

    def _class_task(self, root: TrainingNode, old: BareModel | None, class_weights: Array | None) -> _Task:
        assert isinstance(self.objective, Entropy)
        totals = self.objective.class_rows(root.stats)
        priorities = priorities_for(self.schema, self.options, totals, old.schema.positive if old else None)
        if class_weights is not None:
            priorities = replace(priorities, weights=priorities.weights * class_weights)
        objective = replace(self.objective, positive=priorities.positive)
        finisher = ClassFinisher(self.schema, objective, self.algorithm, self._abstains, priorities)
        scorecard = ClassScorecard(self.schema, objective, self.options.cost, priorities)
        return _Task(objective, finisher, scorecard, priorities.factors(totals))

    def _grower(self, counter: RowCounter, root: TrainingNode, objective: Objective, stage: str) -> Grower:
        return Grower(
            counter=counter,
            objective=objective,
            criterion=self.algorithm.criterion,
            stops_early=self.algorithm.prunes,
            max_depth=self.options.max_depth,
            table_rows=float(objective.rows(root.stats)),
            progress=lambda message: self.progress(f"{stage}: {message}"),
        )

    def _fit(self, grower: Grower, rows: DividedRows, task: _Task, old: BareModel | None) -> BareModel:
        root = rows.root
        pruner = self.algorithm.build(grower, root, self.options.max_rules)
        if old and grower.counter.features:
            root = retrain(old, root, grower, pruner, self._abstains, self.options.max_rules)
        model = task.finisher.model(root, rows.left)
        return with_overrides(model, self.schema, rows, task.finisher)
