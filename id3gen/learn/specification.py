"""Saying why a table that was to be reproduced exactly is not."""

from id3gen.errors import InputError, counted, listed
from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.rules import rules
from id3gen.options import LearnOptions

_LIMITS = ("max_rules", "max_depth", "min_rows", "increasing", "decreasing")


def refuse_inexact(model: BareModel, options: LearnOptions) -> None:
    wrong = {leaf: rule for leaf, rule in rules(model).items() if rule.correct != rule.rows}
    if not wrong:
        return
    if limits := [option(name) for name in _LIMITS if name in options.changed()]:
        raise InputError(
            f"No tree was found that reproduces every row within {' and '.join(limits)}. "
            f"Relax that, or drop {option('exact')}."
        )
    leaf, rule = next(iter(wrong.items()))
    evidence = model.tree.nodes[leaf].evidence
    assert evidence and evidence.weights
    place = f"where {rule.when}" if rule.conditions else "in the table"
    raise InputError(
        f"No tree can reproduce every row, since some have the same inputs and different labels. Look at the "
        f"{counted(evidence.rows, 'row')} {place}, whose labels are {listed(evidence.weights)}. "
        f"Mend them, keep a column that tells them apart, or drop {option('exact')}."
    )
