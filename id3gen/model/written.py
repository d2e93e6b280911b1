"""Overrides as people write them, and what their conditions mean in a table's columns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, time
from typing import NamedTuple

from id3gen.errors import InputError, listed, quoted, refuse_unknown_keys, unknown
from id3gen.interface import option
from id3gen.limits import LARGEST_TARGET, MAX_OVERRIDES
from id3gen.model.columns import Column, Kind, Part
from id3gen.model.conditions import Among, Condition, Range, Region, is_empty, is_everything, narrowed
from id3gen.model.overrides import Override
from id3gen.model.probabilities import find_label
from id3gen.model.validation import is_threshold_of, why_no_name
from id3gen.model.values import Label, Prediction, Threshold, as_number, label_text
from id3gen.text import tidy

_KEYS = ("name", "when", "then")
_LISTS, _BOUNDS, _FLAGS = ("in", "not_in"), ("above", "at_most"), ("missing", "present")
_MIRRORED_BOUNDS = {"at_least", "below"}
"""The nearest key to each of these means the opposite."""


class WrittenCondition(NamedTuple):
    column: str
    tests: Mapping[str, object]
    """Its other keys."""

    @property
    def lists_values(self) -> bool:
        return any(key in self.tests for key in _LISTS)

    @property
    def has_bounds(self) -> bool:
        return any(key in self.tests for key in _BOUNDS)


class WrittenOverride(NamedTuple):
    name: str
    when: Sequence[WrittenCondition]
    then: Prediction

    def error(self, cause: object) -> InputError:
        return InputError(f"In the override {quoted(self.name)}: {cause}")


def as_written(override: Override) -> dict[str, object]:
    when = [condition.fields() for condition in override.region.values()]
    return {"name": override.name, "when": when, "then": override.node.label}


def _table(given: object, keys: Sequence[str], needed: Sequence[str], what: str) -> Mapping[str, object]:
    if not isinstance(given, Mapping):
        raise InputError(f"{what} needs the keys {listed(needed)}, but is {quoted(given)}.")
    refuse_unknown_keys(given, keys)
    for key in needed:
        if key not in given:
            raise InputError(f"{what} lacks the key {quoted(key)}.")
    return given


def _plain(value: object) -> object:
    """A NumPy number as Python's own."""
    return value.item() if hasattr(value, "dtype") and hasattr(value, "item") else value


def _items(given: object) -> list[object]:
    """A single item needs no brackets."""
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        return list(map(_plain, given))
    return [_plain(given)]


def _refuse_rival_tests(tests: Mapping[str, object], subject: str) -> None:
    """Of all the keys, only the two bounds go together, and `missing` goes with any."""
    keys = [key for key in (*_LISTS, *_BOUNDS) if key in tests]
    if tests.get("present") is False:
        keys.append("present")
    if len(keys) > 1 and keys != list(_BOUNDS):
        raise InputError(f"{subject} cannot have both {quoted(keys[0])} and {quoted(keys[-1])}.")


def _parsed_condition(given: object) -> WrittenCondition:
    if isinstance(given, Mapping) and (mirrored := given.keys() & _MIRRORED_BOUNDS):
        raise InputError(
            f"No key named {quoted(min(mirrored))}. The bounds are 'above' and 'at_most', so for "
            "whole numbers 18 or more is above = 17, and under 18 is at_most = 17."
        )
    fields = dict(_table(given, ("column", *_LISTS, *_BOUNDS, *_FLAGS), ["column"], "A condition"))
    condition = WrittenCondition(tidy(str(fields.pop("column"))), fields)
    subject = f"The condition on {quoted(condition.column)}"
    if not fields:
        raise InputError(f"{subject} needs one of the keys {listed([*_LISTS, *_BOUNDS, 'missing'])}.")
    for key in _FLAGS:
        if not isinstance(fields.get(key, True), bool):
            raise InputError(f"{subject} needs true or false in {quoted(key)}, not {quoted(fields[key])}.")
    _refuse_rival_tests(fields, subject)
    return condition


def _parsed(given: object) -> WrittenOverride:
    fields = _table(given, _KEYS, _KEYS, "It")
    name, then = fields["name"], _plain(fields["then"])
    if problem := why_no_name(name):
        raise InputError(f"Its 'name' {problem}.")
    if not isinstance(then, str | int | float):
        raise InputError(f"'then' needs a label or a number, not {quoted(then)}.")
    when = [_parsed_condition(each) for each in _items(fields["when"])]
    return WrittenOverride(str(name), when, then)


def parse_overrides(given: object) -> list[WrittenOverride]:
    """As far as that needs no table."""
    items = _items(given)
    if len(items) > MAX_OVERRIDES:
        raise InputError(f"There are {len(items):,} overrides; the limit is {MAX_OVERRIDES:,}.")
    overrides: dict[str, WrittenOverride] = {}
    for number, item in enumerate(items, 1):
        try:
            override = _parsed(item)
        except InputError as error:
            name = item.get("name") if isinstance(item, Mapping) else None
            subject = f"the override {quoted(name)}" if name else f"override {number}"
            raise InputError(f"In {subject}: {error}") from None
        if overrides.setdefault(override.name, override) is not override:
            raise InputError(f"Two overrides are named {quoted(override.name)}.")
    return list(overrides.values())


def _category(column: Column, given: object) -> str:
    if not isinstance(given, str | int | float | date | time):
        raise InputError(f"{quoted(given)} cannot be a value of {quoted(column.name)}.")
    text = tidy(label_text(given) if isinstance(given, int | float) else str(given))
    value = text.title() if column.part is Part.WEEKDAY else column.read(text)
    if value is None:
        raise InputError(f"In {quoted(column.name)}, {quoted(text)} means missing. Write missing = true.")
    if value not in column.categories and (column.part or column.kind is Kind.BOOLEAN):
        raise unknown(f"value of {quoted(column.name)}", text, column.categories)
    return str(value)


def _bound(column: Column, key: str, given: object) -> Threshold:
    """A number is in the model's own unit, which for a time or a duration is seconds."""
    if column.kind is Kind.DATE and ":" in str(given):
        raise InputError(
            f"Rules test {quoted(column.name)} by its day, so {quoted(key)} cannot have a time. "
            f"For the hour, test {quoted(f'hour of {column.name}')}."
        )
    bound: object = None
    with suppress(InputError, ValueError, OverflowError):
        if column.part or (isinstance(given, int | float) and not isinstance(given, bool)):
            bound = float(str(given))
        else:
            bound = column.read(given)
    is_finite = isinstance(bound, date) or (isinstance(bound, float) and math.isfinite(bound))
    if not (isinstance(bound, float | date) and is_finite and is_threshold_of(column, bound)):
        needs = "a whole hour from 0 to 22" if column.part else column.needs
        raise InputError(f"For {quoted(column.name)}, {quoted(key)} needs {needs}, not {quoted(given)}.")
    return bound


def _refuse_other_kind(written: WrittenCondition, column: Column) -> None:
    if written.lists_values and column.kind.ordered:
        raise InputError(
            f"Column {quoted(column.name)} holds {column.kind}s, so it takes 'above' and 'at_most'. "
            f"To list its values, name it in {option('categorical')}."
        )
    if written.has_bounds and not column.kind.ordered:
        if not column.categories and not column.is_partial:
            raise InputError(f"Column {quoted(column.name)} is blank in every row.")
        raise InputError(
            f"Column {quoted(column.name)} holds categories, so it takes 'in' or 'not_in'. "
            f"If they are numbers, name it in {option('numeric')}."
        )


def _condition(written: WrittenCondition, column: Column) -> Condition:
    _refuse_other_kind(written, column)
    tests, name = written.tests, column.name
    if written.lists_values:
        values = frozenset(_category(column, each) for each in _items(tests.get("in", tests.get("not_in"))))
        return Among(name, values, "not_in" in tests, bool(tests.get("missing")))
    if written.has_bounds:
        above, at_most = (
            _bound(column, key, _plain(tests[key])) if key in tests else None for key in _BOUNDS
        )
        if above is not None and at_most is not None and as_number(above) >= as_number(at_most):
            return Range(name, present=False, missing=bool(tests.get("missing")))
        return Range(name, above, at_most, missing=bool(tests.get("missing")))
    # Either flag alone says all that there is to say.
    present = bool(tests.get("present", not tests.get("missing")))
    missing = bool(tests.get("missing", not present))
    if column.kind.ordered:
        return Range(name, present=present, missing=missing)
    return Among(name, negated=present, missing=missing)


def region_of(override: WrittenOverride, columns: Mapping[str, Column]) -> Region:
    """`columns` has a column under each name that the conditions use."""
    region: Region = {}
    for written in override.when:
        column = columns[written.column]
        try:
            region = narrowed(region, _condition(written, column))
        except InputError as error:
            raise override.error(error) from None
        if is_empty(region[column.name]):
            raise override.error(f"It can never fire, since no value of {quoted(column.name)} meets it.")
    region = {name: condition for name, condition in region.items() if not is_everything(condition)}
    if not region:
        raise override.error("Every row meets it, which leaves none for the tree.")
    return region


def answer_of(
    override: WrittenOverride, target: str, labels: tuple[Label, ...], target_column: Column | None
) -> Prediction:
    then = override.then
    try:
        if target_column is None:
            return find_label(label_text(then), labels, target)
        number = float(then) if type(then) in (int, float) else target_column.read(label_text(then))
    except (InputError, OverflowError) as error:
        raise override.error(error) from None
    if not isinstance(number, float) or not abs(number) <= LARGEST_TARGET:
        raise override.error(f"'then' needs a number, not {quoted(then)}.")
    return number
