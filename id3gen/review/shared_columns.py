"""Putting two models' conditions in the same terms, where they read a column differently."""

import math
from collections.abc import Mapping

from msgspec.structs import replace

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import Column, Kind
from id3gen.model.conditions import Among, Condition, Range, is_empty
from id3gen.model.formats import PLAIN_NUMBER
from id3gen.model.schema import Schema


def shared_columns(old: Schema, new: Schema) -> dict[str, Column]:
    """One reading of each column that tells apart whatever either model does."""
    _refuse_different_zones(old, new)
    columns = old.column | new.column
    for name in old.column.keys() & new.column.keys():
        columns[name] = _shared(old.column[name], new.column[name])
    return columns


def _refuse_different_zones(old: Schema, new: Schema) -> None:
    """An hour in UTC and an hour as written are not independent, as two different columns would be."""
    for name in old.cells.keys() & new.cells.keys():
        both = [column for column in (*old.columns, *new.columns) if column.name_in_table == name]
        if any(column.part for column in both) and len({column.date_format.utc for column in both}) > 1:
            raise InputError(
                f"Column {quoted(name)} counts in UTC in only one of the models, so their regions cannot be "
                "compared. Train both with time zones, or both without."
            )


def _shared(old: Column, new: Column) -> Column:
    missing_to_both = tuple(marker for marker in new.missing if marker in old.missing)
    if old.kind is new.kind and old.cell_kind not in (Kind.NUMBER, Kind.CATEGORY):
        return new
    if not old.kind.ordered and not new.kind.ordered:
        missing_to_one = filter(str.strip, {*old.missing} ^ {*new.missing})
        known = {*old.categories, *new.categories, *missing_to_one}
        spellings = {
            text: each for text, each in (old.spellings | new.spellings).items() if text not in known
        }
        return Column(
            new.name,
            Kind.CATEGORY,
            missing=missing_to_both,
            categories=tuple(sorted(known)),
            unseen=tuple(sorted({*old.unseen, *new.unseen})),
            is_partial=old.is_partial or new.is_partial,
            spellings=spellings,
        )
    number, other = (new, old) if new.kind is Kind.NUMBER else (old, new)
    holds_codes = other.kind is Kind.CATEGORY and all(map(PLAIN_NUMBER.fullmatch, other.categories))
    if number.kind is Kind.NUMBER and (other.kind is Kind.NUMBER or holds_codes):
        return replace(number, missing=missing_to_both)
    raise InputError(
        f"Column {quoted(new.name)} is a {old.kind} in the old model and a {new.kind} in "
        "the new one, so their regions cannot be compared. "
        f"Train both with the same {option('categorical')} or {option('numeric')}."
    )


def restated(condition: Condition, own: Column, shared: Column) -> list[Condition]:
    """A condition on a model's own column, as conditions on the shared one that do not overlap."""
    if own.part:
        return [condition]
    if isinstance(condition, Range):
        sentinels = dict.fromkeys(set(own.sentinels) - set(shared.sentinels), condition.missing)
        return _with_points(condition, sentinels) if sentinels and own.kind is Kind.NUMBER else [condition]
    if shared.kind is Kind.NUMBER:
        rest = Range(own.name, present=condition.negated, missing=condition.missing)
        return _with_points(rest, {float(code): code in condition for code in own.categories})
    listed = frozenset(
        each for each in shared.categories if (own.read(each) in condition) != condition.negated
    )
    return [Among(own.name, listed, condition.negated, condition.missing)]


def _with_points(condition: Range, is_inside: Mapping[float, bool]) -> list[Condition]:
    """The range with single numbers put in or taken out."""
    name, previous = condition.column, None
    pieces: list[Condition] = [Range(name, present=False, missing=condition.missing)]
    for point in sorted(is_inside):
        just_below = math.nextafter(point, -math.inf)
        pieces.append(condition & Range(name, previous, just_below))
        if is_inside[point]:
            pieces.append(Range(name, just_below, point))
        previous = point
    pieces.append(condition & Range(name, previous))
    return [piece for piece in pieces if not is_empty(piece)]
