"""From a counter to a finished model, with its held-out estimate."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from id3gen.data.infer.roles import Schema
from id3gen.data.memory import Table
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.learn import tuning
from id3gen.learn.algorithms import ALGORITHMS
from id3gen.learn.features import Features
from id3gen.learn.finish import to_tree
from id3gen.learn.gains import rank_columns
from id3gen.learn.graph import TrainingNode, count_leaves
from id3gen.learn.grow import Grower
from id3gen.learn.histogram import RowCounter
from id3gen.learn.memory import MemoryCounter
from id3gen.learn.objective import Objective
from id3gen.learn.prune import Pruner
from id3gen.learn.retrain import replay, retrain
from id3gen.model.tree import HeldOut, Tree
from id3gen.options import LearnOptions


def memory_counter(table: Table, *, exact: bool) -> MemoryCounter:
    inputs = table.schema.inputs
    values = [profile.values for profile in inputs]
    features = Features(inputs, may_merge_values=not exact)
    return MemoryCounter(features, values, table.codes, table.labels, len(table.schema.labels), table.weights)


@dataclass
class Learner:
    schema: Schema
    counter: RowCounter
    options: LearnOptions
    progress: Callable[[str], None] = lambda message: None

    def _start(self, counter: RowCounter, stage: str) -> tuple[Grower, TrainingNode]:
        root, options, unit = counter.root(), self.options, self.schema.weight_unit or 1.0
        objective = Objective.for_table(
            root.stats, unit=unit, balance=options.balance, min_rows=options.min_rows
        )

        def progress(message: str) -> None:
            self.progress(f"{stage}: {message}")

        algorithm, rows = ALGORITHMS[options.algorithm], root.stats.sum() / unit
        return Grower(
            counter, objective, algorithm.criterion, algorithm.prunes, options.max_depth, rows, progress
        ), root

    def gains(self) -> tuple[float, list[tuple[str, float]]]:
        return self._gains(*self._start(self.counter, "Counting"))

    def _gains(self, grower: Grower, root: TrainingNode) -> tuple[float, list[tuple[str, float]]]:
        ranking = rank_columns(grower, root)
        return ranking.entropy, list(ranking.by_name().items())

    def _fit(self, grower: Grower, root: TrainingNode, old: Tree | None) -> Tree:
        options, features = self.options, grower.counter.features
        abstain = options.unseen == "abstain"
        algorithm = ALGORITHMS[options.algorithm]
        pruner = Pruner(grower.objective, max(len(features), 1), pessimistic=algorithm.prunes)
        algorithm.build(grower, pruner, root, options.max_rules)
        if old and features:
            kept = retrain(old, root, grower, pruner, abstain)
            root = kept if count_leaves(kept) <= (options.max_rules or np.inf) else root
        tree = to_tree(
            root, self.schema, grower.counter, grower.objective, self.schema.weight_unit is not None
        )
        return replace(tree, abstain=abstain, algorithm=options.algorithm)

    def learn(self, old: Tree | None = None) -> tuple[Tree, float]:
        """The tree, and the entropy of the labels."""
        if old and not ALGORITHMS[self.options.algorithm].can_retrain:
            raise InputError(
                f"{option('previous')} works with compact and id3. A ranked table is always built whole."
            )
        grower, root = self._start(self.counter, "Learning")
        entropy, gains = self._gains(grower, root)
        tree = self._fit(grower, root, old)
        del grower, root
        return replace(
            tree, gains=tuple((name, round(gain, 6)) for name, gain in gains), held_out=self._held_out()
        ), entropy

    def _held_out(self) -> HeldOut | None:
        """Folds are learned from nothing, even when retraining: the old tree has seen their rows."""
        folds = min(tuning.FOLDS if self.options.folds is None else self.options.folds, self.schema.rows)
        if folds < 2:
            return None
        run = 1 if self.options.folds is None and self.schema.rows >= tuning.FEWEST_ONE_FOLD_ROWS else folds
        correct = guessed = total = rows = 0.0
        for number in range(run):
            outside, inside = self.counter.fold(number, folds)
            grower, root = self._start(outside, f"Held-out estimate, fold {number + 1} of {run}")
            if not root.stats.any():
                continue
            tree = self._fit(grower, root, None)
            places = replay(tree, inside, tree.abstain)
            for node, index in places.items():
                if index is not None and not node.chosen:
                    correct += node.stats[self.schema.labels.index(tree.nodes[index].label)]
            held = next(iter(places))
            # The commonest class of the whole table: that of a fold's rest is biased against the fold.
            guessed += held.stats[(held.stats + root.stats).argmax()]
            total += held.stats.sum()
            rows += (
                inside.totals([held], weighted=False)[0] if self.schema.weight_unit else held.stats
            ).sum()
        return (
            HeldOut(int(rows), float(correct / total), float(guessed / total), folds, run) if total else None
        )
