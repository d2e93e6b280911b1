"""The default algorithm: grow greedily, prune, then try rival cuts by the trees that they lead to."""

from id3gen.learn.budget import fit_within
from id3gen.learn.classes.objective import Entropy
from id3gen.learn.classes.prune import InformationPruner
from id3gen.learn.exact import fit_exactly_if_short
from id3gen.learn.graph import TrainingNode, count_leaves
from id3gen.learn.grow import Grower
from id3gen.learn.grown import Grown
from id3gen.learn.numbers.objective import SquaredError
from id3gen.learn.numbers.prune import SquaredErrorPruner
from id3gen.learn.prune import NoisePruner, Pruner
from id3gen.learn.search import search


def _pruner(grower: Grower, root: TrainingNode) -> NoisePruner:
    objective = grower.objective
    if isinstance(objective, SquaredError):
        return SquaredErrorPruner(
            objective, grower.columns, least_saving=objective.least_saving, table_rows=grower.table_rows
        )
    assert isinstance(objective, Entropy)
    return InformationPruner(objective, grower.columns, majority_share=objective.majority_share(root.stats))


def build_compact(grower: Grower, root: TrainingNode, max_rules: int | None) -> Pruner:
    grower.grow([root])
    greedy_work = max(grower.work, 1)
    pruner = _pruner(grower, root)
    grown = Grown([root], grower.objective)
    pruner.prune_for_noise(grown)
    search(grower, pruner, root, greedy_work)
    if grower.work > greedy_work:
        grown = Grown([root], grower.objective)
        pruner.prune_for_noise(grown)
    # Some tree fits any numbers exactly, with a leaf for each row, so that is no sign of a specification.
    may_be_exact = not grower.objective.predicts_numbers
    if may_be_exact and (exact := fit_exactly_if_short(grower, grown, pruner, max_rules)):
        return exact
    if max_rules and count_leaves(root) > max_rules:
        # A tree of few rules can start best with a cut that ranks low.
        search(grower, pruner, root, greedy_work)
        pruner.prune(root)
        fit_within(root, max_rules)
    return pruner
