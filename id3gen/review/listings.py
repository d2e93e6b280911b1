"""Rules and gains as tables."""

from collections.abc import Iterable, Sequence

from id3gen.model.bare import BareModel
from id3gen.model.mentions import general_rule
from id3gen.model.rules import Rule
from id3gen.review.blocks import Block, Grid, figure
from id3gen.text import percent


def _rules_grid(rules: Sequence[Rule]) -> Grid:
    has_risk = any(rule.risk is not None for rule in rules)
    headers = ["id", "rows", "correct", "risk", "rule"] if has_risk else ["id", "rows", "correct", "rule"]
    rows = []
    for rule in rules:
        cells = [rule.id, figure(rule.rows), percent(rule.training_accuracy)]
        if has_risk:
            cells.append(percent(rule.risk))
        rows.append([*cells, str(rule)])
    return Grid(headers, rows)


def rules_blocks(model: BareModel, rules: Sequence[Rule]) -> list[Block]:
    return [_rules_grid(rules), general_rule(model)] if len(rules) > 1 else [_rules_grid(rules)]


def gains_grid(gains: Iterable[tuple[str, float]]) -> Grid:
    return Grid(("column", "gain"), [(name, f"{gain:.3f}") for name, gain in gains])
