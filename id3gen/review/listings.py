"""Rules and gains as tables."""

from collections.abc import Iterable, Sequence

from id3gen.model.rules import Rule
from id3gen.review.blocks import Grid, figure
from id3gen.text import percent


def rules_grid(rules: Sequence[Rule]) -> Grid:
    has_risk = any(rule.risk is not None for rule in rules)
    headers = ["id", "rows", "correct", "risk", "rule"] if has_risk else ["id", "rows", "correct", "rule"]
    rows = []
    for rule in rules:
        cells = [rule.id, figure(rule.rows), percent(rule.training_accuracy)]
        if has_risk:
            cells.append(percent(rule.risk))
        rows.append([*cells, str(rule)])
    return Grid(headers, rows)


def gains_grid(gains: Iterable[tuple[str, float]]) -> Grid:
    return Grid(("column", "gain"), [(name, f"{gain:.3f}") for name, gain in gains])
