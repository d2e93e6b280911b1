"""From a counter to a finished model, with its held-out estimate."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from id3gen.data.infer.roles import Schema
from id3gen.data.memory import Table
from id3gen.errors import InputError
from id3gen.learn.compact import grow_compact
from id3gen.learn.counts import Counter
from id3gen.learn.features import Features
from id3gen.learn.finish import to_tree
from id3gen.learn.gain import Scale
from id3gen.learn.graph import Node
from id3gen.learn.grow import Grower
from id3gen.learn.memory import MemoryCounter
from id3gen.learn.prune import Pruner, count_leaves
from id3gen.learn.ranked import grow_ranked, root_gains
from id3gen.learn.stable import keep_grown, replay, retrain
from id3gen.model.tree import HeldOut, Tree
from id3gen.options import LearnOptions

_FOLDS = 5
_ONE_FOLD_ROWS = 25_000
"""From here up one fold holds rows enough, and the default estimate runs no more."""


def memory_counter(table: Table, *, exact: bool) -> MemoryCounter:
    inputs = table.schema.inputs
    values = [profile.values for profile in inputs]
    features = Features(inputs, exact=exact)
    return MemoryCounter(features, values, table.codes, table.labels, len(table.schema.labels), table.weights)


@dataclass
class Learner:
    schema: Schema
    counter: Counter
    options: LearnOptions
    progress: Callable[[str], None] = lambda message: None

    def _start(self, counter: Counter, stage: str) -> tuple[Grower, Node]:
        root, options, unit = counter.root(), self.options, self.schema.weight_unit or 1.0
        class_weights = None
        if options.balance:
            class_weights = root.counts.sum() / np.count_nonzero(root.counts) / np.maximum(root.counts, 1)
        least = (options.min_rows - 1e-6) * unit if options.min_rows > 1 else 0.5

        def progress(message: str) -> None:
            self.progress(f"{stage}: {message}")

        textbook = options.algorithm != "compact"
        scale, rows = Scale(unit, class_weights, least), root.counts.sum() / unit
        return Grower(counter, scale, textbook, options.max_depth, progress, rows), root

    def gains(self) -> tuple[float, list[tuple[str, float]]]:
        return self._gains(*self._start(self.counter, "Counting"))

    def _gains(self, grower: Grower, root: Node) -> tuple[float, list[tuple[str, float]]]:
        entropy, ranking, _ = root_gains(grower, root)
        return entropy, [(self.schema.inputs[index].column.name, gain) for index, gain in ranking]

    def _fit(self, grower: Grower, root: Node, old: Tree | None) -> Tree:
        options, features = self.options, grower.counter.features
        abstain = options.unseen == "abstain"
        pruner = Pruner(grower.scale, max(len(features), 1), pessimistic=not grower.textbook)
        if options.algorithm == "compact":
            grow_compact(grower, pruner, root, options.max_rules)
        else:
            if options.algorithm == "id3":
                grower.grow([root])
            else:
                grow_ranked(grower, root)
            keep_grown(root, pruner)
            if options.max_rules and count_leaves(root) > options.max_rules:
                pruner.fit_within(root, options.max_rules)
        if old and features:
            kept = retrain(old, root, grower, pruner, abstain)
            root = kept if count_leaves(kept) <= (options.max_rules or np.inf) else root
        tree = to_tree(root, self.schema, grower.counter, grower.scale, self.schema.weight_unit is not None)
        return replace(tree, abstain=abstain, algorithm=options.algorithm)

    def learn(self, old: Tree | None = None) -> tuple[Tree, float]:
        """The tree, and the entropy of the labels."""
        if old and self.options.algorithm == "ranked":
            raise InputError("--from works with compact and id3. A ranked table is always built whole.")
        grower, root = self._start(self.counter, "Learning")
        entropy, gains = self._gains(grower, root)
        tree = self._fit(grower, root, old)
        del grower, root
        return replace(
            tree, gains=tuple((name, round(gain, 6)) for name, gain in gains), held_out=self._held_out()
        ), entropy

    def _held_out(self) -> HeldOut | None:
        """Folds are learned from nothing, even when retraining: the old tree has seen their rows."""
        folds = min(_FOLDS if self.options.folds is None else self.options.folds, self.schema.rows)
        if folds < 2:
            return None
        run = 1 if self.options.folds is None and self.schema.rows >= _ONE_FOLD_ROWS else folds
        correct = guessed = total = rows = 0.0
        for number in range(run):
            outside, inside = self.counter.fold(number, folds)
            grower, root = self._start(outside, f"Held-out estimate, fold {number + 1} of {run}")
            if not root.counts.any():
                continue
            tree = self._fit(grower, root, None)
            places = replay(tree, inside, tree.abstain)
            for node, index in places.items():
                if index is not None and not node.chosen:
                    correct += node.counts[self.schema.labels.index(tree.nodes[index].label)]
            held = next(iter(places))
            # The commonest class of the whole table: that of a fold's rest is biased against the fold.
            guessed += held.counts[(held.counts + root.counts).argmax()]
            total += held.counts.sum()
            rows += (
                inside.totals([held], weighted=False)[0] if self.schema.weight_unit else held.counts
            ).sum()
        return (
            HeldOut(int(rows), float(correct / total), float(guessed / total), folds, run) if total else None
        )
