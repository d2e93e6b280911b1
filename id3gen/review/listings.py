"""Rules and gains as tables."""

from collections.abc import Iterable, Sequence

from id3gen.model.bare import BareModel
from id3gen.model.mentions import general_rule
from id3gen.model.rules import Rule
from id3gen.model.seals import edited_leaves
from id3gen.model.tree import ERROR_DIGITS
from id3gen.review.blocks import Block, Grid, figure
from id3gen.review.overrides import idle_override_notes
from id3gen.text import approximate, percent

EDITED_NOTE = (
    "The model file was edited by hand, so the counts and figures that the edit affects are not shown."
)


def fit_text(rule: Rule) -> str:
    """How well a rule does on its training rows: the share that is correct, or a number's typical error."""
    if rule.typical_error is None:
        return percent(rule.training_accuracy)
    return approximate(rule.typical_error, ERROR_DIGITS)


def _rules_grid(model: BareModel, rules: Sequence[Rule]) -> Grid:
    has_risk = any(rule.risk is not None for rule in rules)
    fit = "typically within" if model.schema.predicts_numbers else "correct"
    headers = ["id", "rows", fit, "risk", "rule"] if has_risk else ["id", "rows", fit, "rule"]
    rows = []
    for rule in rules:
        cells = [rule.short_id, figure(rule.rows), fit_text(rule)]
        if has_risk:
            cells.append(percent(rule.risk))
        rows.append([*cells, str(rule)])
    return Grid(headers, rows)


def rules_blocks(model: BareModel, rules: Sequence[Rule]) -> list[Block]:
    blocks: list[Block] = [_rules_grid(model, rules)]
    if model.overrides:
        blocks += ["The overrides are tried first, in order. Each rule counts only the rows that reach it."]
        blocks += idle_override_notes(model)
    if edited_leaves(model):
        blocks.append(EDITED_NOTE)
    if len(model.tree.leaves) > 1:
        blocks.append(general_rule(model))
    return blocks


def gains_grid(gains: Iterable[tuple[str, float]], *, of_number: bool) -> Grid:
    if of_number:
        return Grid(("column", "variance explained"), [(name, percent(gain)) for name, gain in gains])
    return Grid(("column", "gain"), [(name, f"{gain:.3f}") for name, gain in gains])
