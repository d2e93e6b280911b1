"""Tables that are to be reproduced exactly: building their tree, and saying why there is none."""

import math

from id3gen.errors import InputError, counted, listed
from id3gen.interface import option
from id3gen.learn.compact import build_compact
from id3gen.learn.exact import fit_exactly, mixed_leaves
from id3gen.learn.graph import TrainingNode, count_leaves
from id3gen.learn.grow import Grower
from id3gen.learn.prune import Pruner
from id3gen.model.bare import BareModel
from id3gen.model.rules import rules
from id3gen.model.tree import Evidence
from id3gen.options import LearnOptions

_LIMITS = ("max_rules", "max_depth", "min_rows", "increasing", "decreasing")


def build_specification(grower: Grower, root: TrainingNode, max_rules: int | None) -> Pruner:
    """An exact tree or, where the limits allow none, the usual one."""
    exact = fit_exactly(grower, root)
    is_as_exact_as_can_be = grower.is_unlimited or not mixed_leaves(root, grower.objective)
    if is_as_exact_as_can_be and count_leaves(root) <= (max_rules or math.inf):
        return exact
    root.cuts = []
    return build_compact(grower, root, max_rules)


def _evidence(model: BareModel, leaf: int) -> Evidence:
    evidence = model.tree.nodes[leaf].evidence
    assert evidence
    return evidence


def refuse_inexact(model: BareModel, options: LearnOptions) -> None:
    wrong = [leaf for leaf in model.tree.leaves if not _evidence(model, leaf).is_exact]
    if not wrong:
        return
    if limits := [option(name) for name in _LIMITS if name in options.changed()]:
        raise InputError(
            f"No tree was found that reproduces every row within {' and '.join(limits)}. "
            f"Try without that, which also shows rows that contradict each other, or drop {option('exact')}."
        )
    rule, evidence = rules(model)[wrong[0]], _evidence(model, wrong[0])
    place = f"where {rule.when}" if rule.conditions else "in the table"
    if evidence.weights:
        targets, place = "labels", f"{place}, whose labels are {listed(evidence.weights)}"
    else:
        targets = "numbers"
    raise InputError(
        f"No tree can reproduce every row, since some have the same inputs and different {targets}. Look at "
        f"the {counted(evidence.rows, 'row')} {place}. "
        f"Mend them, keep a column that tells them apart, or drop {option('exact')}."
    )
