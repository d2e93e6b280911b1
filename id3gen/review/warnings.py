"""What a user should know of a freshly learned tree: how well it fits, and where it may mislead."""

import math
from collections.abc import Mapping

from id3gen.errors import counted, listed, quoted
from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.columns import Kind
from id3gen.model.conditions import Range
from id3gen.model.probabilities import risk
from id3gen.model.provenance import HeldOut
from id3gen.model.rules import rules
from id3gen.model.values import Threshold, label_text
from id3gen.options import LABEL_MOVERS
from id3gen.review.blocks import LONGEST_SHOWN
from id3gen.text import decimals, percent, shortened

_CHANCE_AUC = 0.55
_GIVEAWAY_SHARE = 0.99
_FEWEST_ROWS = 10
_MEMORISED_GAP = 0.1
_GIVEAWAY_R2 = 0.98
_MEMORISED_R2_GAP = 0.2


def _giveaways(model: BareModel, entropy: float) -> list[str]:
    """Columns that alone tell the label, if the tree uses one."""
    schema, tree = model.schema, model.tree
    evidence = model.evidence_of(tree.leaves)
    if evidence is None or evidence.rows < _FEWEST_ROWS:
        return []
    names = [name for name, gain in model.provenance.gains.items() if gain >= _GIVEAWAY_SHARE * entropy > 0]
    # One threshold cannot tell three classes apart, so a number shows itself only in the tree.
    is_short = len(tree.leaves) <= 2 * len(schema.labels)
    is_right = (evidence.correct or 0) >= _GIVEAWAY_SHARE * evidence.rows
    if len(tree.columns) == 1 and is_short and is_right:
        names = list(dict.fromkeys([tree.columns[0], *names]))
    # A high gain alone is no sign: any column with very many values has one.
    return names if set(tree.columns).intersection(names) else []


def _giveaway_note(names: list[str], target: str) -> str:
    return (
        f"Column {listed(names)} alone gives the {target} away. "
        f"If that is not known at prediction time, name it in {option('ignore')}."
    )


def _memorised_note(fit: str) -> str:
    return (
        f"The tree has memorised repeated rows: {fit}. "
        f"Unless new rows will repeat them, drop the copies or set {option('max_rules')}."
    )


def _loses_to_guessing(held_out: HeldOut | None, has_priorities: bool) -> bool:
    """A tree that ranks well is of use, even if the commonest class is the best guess for every row."""
    if held_out is None:
        return False
    if held_out.risk and held_out.risk.auc is not None:
        return held_out.risk.auc <= _CHANCE_AUC
    return not has_priorities and (held_out.accuracy or 0) <= (held_out.baseline or 0)


def _left_by_overrides(model: BareModel) -> str:
    """It follows a word for rows."""
    return " that the overrides leave" if model.overrides else ""


def _exact_note(model: BareModel, loses_to_guessing: bool, is_truth_table: bool) -> str:
    note = f"The rules reproduce every training row{_left_by_overrides(model)} exactly."
    if is_truth_table:
        note += " The table has every combination of its inputs, so it is taken for a specification."
        if model.provenance.held_out:
            note += " No new row can bring another, so the held-out figure does not matter."
        return f"{note} If its labels are noisy, add {option('min_rows', 2)}."
    if loses_to_guessing:
        note += " Held-out rows do not bear them out, so rely on them only if the table is a specification."
    return note


def _fit_notes(model: BareModel, loses: bool, is_truth_table: bool) -> list[str]:
    """`loses` is whether held-out rows do no better than by guessing."""
    evidence = model.evidence_of(model.tree.leaves)
    assert evidence
    is_number = model.schema.predicts_numbers
    no_better = f"The tree is no better than guessing the {'mean' if is_number else 'commonest class'}."
    if evidence.is_exact:
        return [_exact_note(model, loses, is_truth_table and not is_number)]
    if len(model.tree.leaves) == 1:
        return [f"{no_better} If the table is a specification, add {option('exact')}."]
    notes = [no_better] if loses else []
    if is_truth_table and is_number:
        notes.append(
            "The table has every combination of its inputs. "
            f"If it is a price list or another specification, add {option('exact')}."
        )
    return notes


def _class_fit_notes(model: BareModel, is_truth_table: bool) -> list[str]:
    held_out, evidence = model.provenance.held_out, model.evidence_of(model.leaves)
    assert evidence
    has_priorities = bool(model.provenance.options.keys() & LABEL_MOVERS)
    notes = _fit_notes(model, _loses_to_guessing(held_out, has_priorities), is_truth_table)
    # Labels that do not aim at accuracy lose it for other causes, and a specification is to be memorised.
    if has_priorities or (is_truth_table and evidence.is_exact):
        return notes
    fitted = (evidence.correct or 0) / evidence.rows
    if held_out and held_out.has_copies and fitted - (held_out.accuracy or 0) > _MEMORISED_GAP:
        notes.append(_memorised_note(f"it is right on {percent(fitted)} of its own"))
    return notes


def direction_notes(model: BareModel, directions: Mapping[str, int]) -> dict[str, str]:
    """For each column that has a direction. Users easily have the other class in mind."""
    notes = {}
    for name, direction in directions.items():
        subject, advice = f"The predicted {quoted(model.schema.target)}", ""
        if model.schema.positive is not None:
            subject = f"The risk of {quoted(label_text(model.schema.positive))}"
            advice = f" If you meant another class, name it in {option('positive')}."
        notes[name] = f"{subject} may only {'rise' if direction > 0 else 'fall'} with {quoted(name)}."
        if name not in model.tree.columns:
            notes[name] += f" The tree does not use that column.{advice}"
    return notes


def _riskiest_rule(model: BareModel) -> str:
    """For a model that never predicts its positive class: where it comes nearest, and what would tip it."""
    assert model.schema.positive is not None
    rule = max((rule for rule in rules(model).values() if rule.name is None), key=lambda each: each.risk or 0)
    note = f"The tree never predicts {quoted(label_text(model.schema.positive))}."
    if not (rule.risk and rule.probability and rule.conditions):
        return note
    # The margin makes up for the rounding of the two probabilities.
    cost = math.floor(rule.probability / rule.risk * (1 + 1e-6 / rule.risk)) + 1
    everywhere = "in all that the overrides leave" if model.overrides else "overall"
    overall = risk(model.schema, model.tree.nodes[0].classification)
    return (
        f"{note} The riskiest rule has a risk of {percent(rule.risk)} in {counted(rule.rows or 0, 'row')}, "
        f"against {percent(overall)} {everywhere}: {shortened(rule.when, LONGEST_SHOWN)}. "
        f"To flag those rows, train again with {option('cost', cost)}."
    )


def _never_predicted(model: BareModel, balanced: bool) -> list[str]:
    predicted = set(map(model.label, model.leaves))
    never, notes = [label for label in model.schema.labels if label not in predicted], []
    if model.schema.positive in never and not balanced:
        never.remove(model.schema.positive)
        notes.append(_riskiest_rule(model))
    if never:
        could_help = len(model.tree.leaves) > 1 and not model.provenance.options.keys() & LABEL_MOVERS
        advice = f" If rare classes matter, try {option('balance', True)}." if could_help else ""
        notes.append(f"The tree never predicts {listed(map(label_text, never))}.{advice}")
    return notes


def _way_to_keep_parts(model: BareModel, name: str) -> str:
    parts = [column.part for column in model.schema.columns if column.part and column.of == name]
    if not parts:
        return ""
    return f" To keep its {' and '.join(parts)}, use {option('ignore', f'date of {name}')}."


def _past_dates(model: BareModel) -> list[str]:
    """New rows come after all of the training rows, so a rule with a last date may never fire again."""
    dates = [column.name for column in model.schema.columns if column.kind is Kind.DATE]
    last_days: dict[str, list[Threshold]] = {name: [] for name in dates}
    for rule in rules(model).values() if dates else ():
        for condition in rule.conditions if rule.name is None else ():
            if condition.column in last_days and isinstance(condition, Range) and condition.at_most:
                last_days[condition.column].append(condition.at_most)
    return [
        f"{len(days):,} of the {counted(len(model.tree.leaves), 'rule')} can never fire again once "
        f"{quoted(name)} is past {max(days)}. If that is the date of the row itself, "
        f"name it in {option('time')} or {option('ignore')}.{_way_to_keep_parts(model, name)}"
        for name, days in last_days.items()
        if days
    ]


def _number_notes(model: BareModel, is_truth_table: bool) -> list[str]:
    whole, evidence = model.tree.nodes[0].evidence, model.evidence_of(model.tree.leaves)
    assert whole and whole.moments and evidence and evidence.moments
    if whole.is_exact:
        value = label_text(model.tree.nodes[0].label)
        return [f"Every row{_left_by_overrides(model)} has the value {value}, so there is nothing to learn."]
    held_out, fitted = model.provenance.held_out, 1 - (evidence.moments.error / whole.moments.error) ** 2
    r2 = held_out.errors.r2 if held_out and held_out.errors else None
    notes = []
    # One threshold explains at most three quarters of a straight line, so only the tree shows a giveaway.
    needs_one_of_several = len(model.tree.columns) == 1 and len(model.provenance.gains) > 1
    if needs_one_of_several and fitted >= _GIVEAWAY_R2 and whole.rows >= _FEWEST_ROWS:
        notes.append(_giveaway_note(model.tree.columns, "number"))
    notes += _fit_notes(model, r2 is not None and r2 <= 0, is_truth_table)
    if held_out and held_out.has_copies and r2 is not None and fitted - r2 > _MEMORISED_R2_GAP:
        notes.append(_memorised_note(f"its R² on its own is {decimals(fitted)}"))
    return notes


def warnings(model: BareModel, entropy: float, is_truth_table: bool) -> list[str]:
    if model.schema.predicts_numbers:
        return [*_number_notes(model, is_truth_table), *_past_dates(model)]
    labels, options = model.schema.labels, model.provenance.options
    if len(labels) == 1:
        return [f"Every row has the label {quoted(label_text(labels[0]))}, so there is nothing to learn."]
    notes = []
    if giveaways := _giveaways(model, entropy):
        notes.append(_giveaway_note(giveaways, "label"))
    notes += _class_fit_notes(model, is_truth_table)
    return [*notes, *_never_predicted(model, "balance" in options), *_past_dates(model)]
