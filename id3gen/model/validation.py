"""What must hold of a model beyond the types of its fields."""

import re
from collections.abc import Hashable, Sequence
from datetime import date

import msgspec

from id3gen.errors import quoted
from id3gen.limits import LARGEST_TARGET, MAX_CLASSES, MAX_NODES, MAX_OVERRIDE_NAME_CHARACTERS, MAX_OVERRIDES
from id3gen.model.bare import BareModel
from id3gen.model.columns import FALSE_WORDS, TRUE_WORDS, Column, Kind, Part
from id3gen.model.conditions import Among, is_empty, is_everything
from id3gen.model.formats import MONTH_NUMBERS, TIME_EDITS, DateFormat, NumberFormat
from id3gen.model.overrides import Override, clauses_of
from id3gen.model.provenance import HeldOut
from id3gen.model.schema import Schema
from id3gen.model.times import DAY_SECONDS, UNIT_LETTERS, WEEKDAYS, DurationFormat
from id3gen.model.tree import ABOVE, AT_MOST, Node, Split
from id3gen.model.values import Label, Threshold, label_text

_DATE_PATTERN = re.compile("D_M_[Yy]|M_D_[Yy]|[Yy]_M_D|M_[Yy]|Y_M".replace("_", "[-/., ]{1,2}"))
_LONGEST_DURATION = 1e12
_RULE_ID = re.compile("r[0-9a-f]{8,}")


class Damaged(Exception):
    """Its text completes the sentence "The file is damaged: ..."."""


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise Damaged(problem)


def _are_distinct(items: Sequence[Hashable]) -> bool:
    return len(set(items)) == len(items)


def validate(model: BareModel) -> None:
    schema, nodes = model.schema, model.tree.nodes
    labels = {label_text(label): label for label in schema.labels}
    _validate_target(schema, labels)
    if held_out := model.provenance.held_out:
        _validate_held_out(held_out, schema)
    _require(len(schema.column) == len(schema.columns), "a column is repeated")
    for column in schema.columns:
        _validate_column(column)
        is_same = _is_same_cell(column, schema.cells[column.name_in_table])
        _require(is_same, f"column {quoted(column.name_in_table)} is read in two ways")
        if distribution := model.provenance.distributions.get(column.name):
            bins = 1 + len(distribution.edges if column.kind.ordered else distribution.categories)
            _require(
                len(distribution.counts) == bins, f"the distribution of {quoted(column.name)} does not fit it"
            )

    _require(len(nodes) <= MAX_NODES, f"it is over the limit of {MAX_NODES:,} nodes")
    keys = {
        each.name: {AT_MOST, ABOVE} if each.kind.ordered else set(each.categories) for each in schema.columns
    }
    open_branches = 1
    for node in nodes:
        _require(open_branches, "there are nodes that no branch leads to")
        open_branches -= 1
        if split := node.split:
            _require(split.column in keys, f"a split uses the unknown column {quoted(split.column)}")
            _validate_split(split, schema.column[split.column], keys[split.column])
            open_branches += len(split.groups)
    _require(not open_branches, "a branch leads to no node")
    for node in model.nodes:
        if schema.predicts_numbers:
            _validate_number_node(node)
        else:
            _validate_class_node(node, labels)
    _require(len(model.overrides) <= MAX_OVERRIDES, f"it is over the limit of {MAX_OVERRIDES:,} overrides")
    _require(_are_distinct([each.name for each in model.overrides]), "two overrides have one name")
    for override in model.overrides:
        _validate_override(override, schema)


def why_no_name(name: object) -> str:
    """Empty if an override may have that name. It also serves as the rule's id."""
    if not isinstance(name, str) or not name.strip():
        return "needs some text"
    if len(name) > MAX_OVERRIDE_NAME_CHARACTERS:
        return f"is over the limit of {MAX_OVERRIDE_NAME_CHARACTERS} characters"
    return "looks like the id of a learned rule" if _RULE_ID.fullmatch(name) else ""


def _validate_override(override: Override, schema: Schema) -> None:
    where, region = f"the override {quoted(override.name)}", override.region
    _require(not why_no_name(override.name), f"the name of {where} {why_no_name(override.name)}")
    _require(0 < len(region) == len(override.when), f"{where} needs one condition for each of its columns")
    for clause, (name, condition) in zip(override.when, region.items(), strict=True):
        _require(name in schema.column, f"{where} uses the unknown column {quoted(name)}")
        column, (plain,) = schema.column[name], clauses_of({name: condition & condition})
        if isinstance(condition, Among):
            fits = not column.kind.ordered and condition.values <= set(column.categories)
        else:
            bounds = [bound for bound in (condition.above, condition.at_most) if bound is not None]
            fits = column.kind.ordered and all(is_threshold_of(column, bound) for bound in bounds)
        _require(fits, f"{where} has a value that does not fit {quoted(name)}")
        has_other_keys = msgspec.to_builtins(plain).keys() != msgspec.to_builtins(clause).keys()
        is_idle = is_empty(condition) or is_everything(condition)
        _require(not has_other_keys and not is_idle, f"{where} has an impossible condition on {quoted(name)}")


def _validate_target(schema: Schema, labels: dict[str, Label]) -> None:
    if column := schema.target_column:
        _require(not labels and schema.positive is None, "it predicts both classes and a number")
        _require(column.name == schema.target and column.cell_kind.is_amount, "its target is no number")
        _validate_column(column)
        return
    _require(len(labels) == len(schema.labels) and "" not in labels, "a label is empty or repeated")
    _require(len(labels) <= MAX_CLASSES, f"it has over {MAX_CLASSES:,} labels")
    _require(len(set(map(type, schema.labels))) == 1, "its labels are not all of one type")
    if schema.positive is not None:
        _require(labels.get(label_text(schema.positive)) == schema.positive, "its positive class is unknown")


def _validate_held_out(held_out: HeldOut, schema: Schema) -> None:
    if schema.predicts_numbers:
        _require(held_out.errors, "its held-out estimate has no errors")
    else:
        has_accuracy = held_out.accuracy is not None and held_out.baseline is not None
        _require(has_accuracy and not held_out.errors, "its held-out estimate is not one of classes")


def _validate_column(column: Column) -> None:
    where = f"column {quoted(column.name)}"
    _require(column.name, "a column has no name")
    _require("" in column.missing, f"{where} does not count empty text as missing")
    _require(_are_distinct(column.categories), f"{where} has a repeated category")
    _require(
        set(column.spellings.values()) <= set(column.categories), f"{where} respells an unknown category"
    )
    _require(column.kind is not Kind.BOOLEAN or len(column.categories) == 2, f"{where} needs two words")
    if column.kind is Kind.BOOLEAN:
        false, true = map(str.lower, column.categories)
        _require(false in FALSE_WORDS and true in TRUE_WORDS, f"{where} has unknown words for true and false")
    _require(not (column.kind.ordered and column.categories), f"{where} cannot have categories")
    if column.part or column.of:
        _require(column.of and _fits_its_part(column), f"{where} is no part of a timestamp")
    else:
        are_read = all(column.read(each) == each for each in column.categories)
        _require(are_read, f"{where} misreads its categories")
    kind, durations = column.cell_kind, column.duration_format
    _require(kind is Kind.NUMBER or column.number_format.is_plain, f"{where} is not a number")
    _require(kind is Kind.DATE or column.date_format == DateFormat(), f"{where} is not a date")
    _require(kind is Kind.DURATION or durations == DurationFormat(), f"{where} is not a duration")
    _require(
        all(unit.isascii() and unit.lower() in UNIT_LETTERS for unit in durations.units),
        f"{where} has an unknown unit",
    )
    _require(_is_number_format(column.number_format), f"{where} has an impossible number format")
    _require(_is_date_format(column.date_format), f"{where} has an unknown date format")


def _fits_its_part(column: Column) -> bool:
    if column.part is Part.WEEKDAY:
        return column.kind is Kind.CATEGORY and column.categories == WEEKDAYS and not column.spellings
    return column.part is Part.HOUR and column.kind is Kind.NUMBER


def _is_same_cell(column: Column, other: Column) -> bool:
    return all(
        getattr(column, key) == getattr(other, key)
        for key in ("cell_kind", "header", "missing", "date_format")
    )


def _are_lookalikes(pairs: dict[str, str]) -> bool:
    return all(
        len(odd) == len(plain) == 1 and plain.isascii() and not " " <= odd <= "~"
        for odd, plain in pairs.items()
    )


def _is_number_format(format: NumberFormat) -> bool:
    return _are_distinct((format.decimal, *format.thousands)) and _are_lookalikes(format.lookalikes)


def _is_date_format(format: DateFormat) -> bool:
    names_are_known = MONTH_NUMBERS.keys() >= set(format.month_names)
    return (
        names_are_known
        and all(map(_DATE_PATTERN.fullmatch, format.patterns))
        and _are_lookalikes(format.lookalikes)
        and set(format.time_edits) <= set(TIME_EDITS)
    )


def _validate_number_node(node: Node) -> None:
    _require(isinstance(node.value, float), "a node has a label in place of a number")
    _require(abs(node.number) <= LARGEST_TARGET, "a node's number is too large")
    if evidence := node.evidence:
        has_classes = evidence.correct is not None or evidence.weights is not None
        _require(evidence.moments and not has_classes, "a node's evidence is not about a number")


def _validate_class_node(node: Node, labels: dict[str, Label]) -> None:
    if isinstance(node.value, float | int):
        raise Damaged("a node has a number in place of a label")
    label = node.value.label
    if labels.get(label_text(label)) != label:
        raise Damaged(f"a node has the unknown label {quoted(label)}")
    if others := node.value.others:
        is_known = others.keys() <= labels.keys() and label_text(label) not in others
        _require(is_known, "a node has the probability of an unknown label, or its own label's twice")
    if evidence := node.evidence:
        weights = evidence.weights or {}
        is_possible = evidence.correct is not None and evidence.correct <= evidence.rows
        _require(is_possible and not evidence.moments, "a node's counts are impossible")
        _require(weights.keys() <= labels.keys(), "a node has the weight of an unknown label")
        _require(min(weights.values(), default=0) >= 0, "a node has a negative weight")


def _validate_split(split: Split, column: Column, known_keys: set[str]) -> None:
    where = f"a split on {quoted(split.column)}"
    keys, branches = split.branch_of.keys(), range(len(split.groups))
    _require(len(keys) == sum(map(len, split.groups)), f"{where} has a repeated entry")
    _require(keys <= known_keys, f"{where} has a branch for an unknown value")
    _require(split.missing in branches and split.fallback in branches, f"{where} points to no branch")
    _require(
        all(split.groups[each] or each == split.missing for each in branches), f"{where} has an empty branch"
    )
    if split.threshold is None:
        _require(not column.kind.ordered or ABOVE not in keys, f"{where} lacks its threshold")
    else:
        _require(
            is_threshold_of(column, split.threshold),
            f"{where} has a threshold that is no {column.part or column.kind}",
        )


def is_threshold_of(column: Column, threshold: Threshold) -> bool:
    kind = column.kind
    if isinstance(threshold, date):
        return kind is Kind.DATE
    if kind is Kind.TIME or column.part:
        return threshold.is_integer() and 0 <= threshold < (24 if column.part else DAY_SECONDS) - 1
    if kind is Kind.DURATION:
        return abs(threshold) < _LONGEST_DURATION and round(threshold * 1e6) / 1e6 == threshold
    return kind is Kind.NUMBER
