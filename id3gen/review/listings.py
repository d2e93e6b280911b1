"""Rules and gains as tables."""

from collections.abc import Iterable, Sequence

from id3gen import csv_text
from id3gen.errors import unknown
from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.mentions import general_rule
from id3gen.model.probabilities import needs_classes, risk
from id3gen.model.rules import Rule
from id3gen.model.seals import edited_leaves
from id3gen.model.tree import ERROR_DIGITS
from id3gen.review.blocks import Block, Grid, figure
from id3gen.review.overrides import idle_override_notes
from id3gen.text import approximate, percent

ORDERS = ("rows", "risk")
EDITED_NOTE = (
    "The model file was edited by hand. The rules that this affects show no counts, and their probabilities "
    "are what the file says, which no rows bear out."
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


def sorted_rules(model: BareModel, rules: Sequence[Rule], order: str) -> list[Rule]:
    if order not in ORDERS:
        raise unknown("order", order, ORDERS)
    if order == "risk":
        if model.schema.predicts_numbers:
            raise needs_classes(option("sort", order), model.schema.target)
        risk(model.schema, model.nodes[0].classification)  # It says why, if there is none.
    overrides, learned = rules[: len(model.overrides)], rules[len(model.overrides) :]
    return [*overrides, *sorted(learned, key=lambda rule: -(getattr(rule, order) or 0))]


def rules_csv(model: BareModel, rules: Sequence[Rule]) -> str:
    measures = ["typical_error"] if model.schema.predicts_numbers else ["correct", "probability", "risk"]
    names = ["id", "label", "rows", *measures, "when"]
    lines = (csv_text.answer_cells(getattr(rule, name) for name in names) for rule in rules)
    return "".join(map(csv_text.line, [names, *lines]))


def gains_grid(gains: Iterable[tuple[str, float]], *, of_number: bool) -> Grid:
    if of_number:
        return Grid(("column", "variance explained"), [(name, percent(gain)) for name, gain in gains])
    return Grid(("column", "gain"), [(name, f"{gain:.3f}") for name, gain in gains])
