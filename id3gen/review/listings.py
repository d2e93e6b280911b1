"""Rules and gains as tables."""

from collections.abc import Iterable

from id3gen.model.rules import Rule
from id3gen.review.blocks import Grid, figure
from id3gen.text import percent


def rules_grid(rules: Iterable[Rule]) -> Grid:
    rows = [(rule.id, figure(rule.rows), percent(rule.training_accuracy), str(rule)) for rule in rules]
    return Grid(("id", "rows", "correct", "rule"), rows)


def gains_grid(gains: Iterable[tuple[str, float]]) -> Grid:
    return Grid(("column", "gain"), [(name, f"{gain:.3f}") for name, gain in gains])
