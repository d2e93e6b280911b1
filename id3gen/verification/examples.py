"""Values of one column that are worth trying."""

import calendar
import math
import sys
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from itertools import chain

from id3gen.errors import InputError
from id3gen.model.columns import FALSE_WORDS, TRUE_WORDS, Column, Kind, Part
from id3gen.model.conditions import Among, Condition, Range, Region
from id3gen.model.times import DAY_SECONDS, WEEKDAYS
from id3gen.model.values import Threshold, Value, as_number
from id3gen.verification.spellings import cell_of, other_spellings

_USUAL: dict[Kind, list[Value]] = {
    Kind.NUMBER: [0.0, 1.0, -7.0],
    Kind.DATE: [date(2000, 1, 1)],
    Kind.TIME: [0.0],
    Kind.DURATION: [0.0],
}
_GROUPED_NUMBERS = (1234.5, -1234567.0)


def neighbours(column: Column, bound: Threshold) -> list[Threshold]:
    """The bound, and the nearest values on each side of it."""
    if isinstance(bound, date):
        days = (bound.toordinal() + step for step in (0, 1, -1))
        return [date.fromordinal(day) for day in days if 0 < day <= date.max.toordinal()]
    if column.kind is Kind.TIME or column.part:
        wholes = (math.floor(bound) + step for step in (0, 1, -1))
        return [float(each) for each in wholes if 0 <= each < (24 if column.part else DAY_SECONDS)]
    near = [bound, math.nextafter(bound, math.inf), math.nextafter(bound, -math.inf)]
    if column.kind is Kind.DURATION:
        near = [(round(bound * 1e6) + step) / 1e6 for step in (0, 1, -1)]
    if column.whole:
        near = [float(math.floor(bound) + step) for step in (0, 1, -1)] + near
    return [each for each in near if math.isfinite(each) and each not in column.sentinels]


def unseen_texts(column: Column) -> list[str]:
    """One text that is like no category, and near misses that a lax collation or trim would match."""
    if column.cell_kind.ordered:
        return []
    first, longest = next(iter(column.categories), ""), max(column.categories, key=len, default="")
    texts = ("never seen", first + "\u00a0", first.swapcase(), longest + "!")
    return [text for text in texts if column.read(text) == text and text not in column.categories][:3]


def _is_possible(column: Column, value: Value) -> bool:
    if column.part:
        return value in (WEEKDAYS if column.part is Part.WEEKDAY else range(24))
    try:
        return column.read(cell_of(column, value)) == value
    except InputError:  # Such as a duration of a million hours.
        return False


def example(column: Column, condition: Condition | None) -> Value:
    """A value that meets the condition, close to its edge. None if only a missing one does."""
    candidates: list[Value] = []
    if isinstance(condition, Range):
        for bound in (condition.at_most, condition.above):
            candidates += neighbours(column, bound) if bound is not None else []
    elif condition and condition.values and not condition.negated:
        candidates.append(min(condition.values))
    for value in chain(candidates, _USUAL.get(column.kind, column.categories), unseen_texts(column)):
        if (condition is None or value in condition) and _is_possible(column, value):
            return value
    return None


def timestamp_in(region: Region, columns: Sequence[Column]) -> date | None:
    """A cell whose day, hour and weekday all meet their conditions, if any does."""
    values = {each.part: example(each, region.get(each.name)) for each in columns}
    if None in values.values():
        return None
    conditions = {each.part: region.get(each.name) for each in columns}
    first, hour = values.get(None, _USUAL[Kind.DATE][0]), values.get(Part.HOUR)
    assert isinstance(first, date)

    def fits(day: date) -> bool:
        of_day, of_weekday = conditions.get(None), conditions.get(Part.WEEKDAY)
        return (not of_day or day in of_day) and (not of_weekday or WEEKDAYS[day.weekday()] in of_weekday)

    numbers = (first.toordinal() + step for step in sorted(range(-6, 7), key=abs))
    days = (date.fromordinal(number) for number in numbers if 0 < number <= date.max.toordinal())
    day = next(filter(fits, days), first)
    # Late in its hour, so that rounding would show.
    return datetime.combine(day, time(int(hour), 59)) if isinstance(hour, float) else day


def only(column: Column, value: Value) -> Condition:
    """The condition that just this value meets."""
    if value is None:
        return (
            Range(column.name, present=False, missing=True)
            if column.kind.ordered
            else Among(column.name, missing=True)
        )
    if isinstance(value, str):
        return Among(column.name, frozenset([value]))
    below = (each for each in neighbours(column, value) if as_number(each) < as_number(value))
    return Range(column.name, max(below, default=None), value)


def far_values(column: Column, bound: Threshold) -> Iterator[Threshold]:
    """Values whose spellings show more than those of the bound do: groups of digits, and every month."""
    if isinstance(bound, date):
        for month in range(1, 13) if column.date_format.patterns else ():
            _, last_day = calendar.monthrange(bound.year, month)
            yield from (date(bound.year, month, 1), date(bound.year, month, last_day))
    elif not column.number_format.is_plain:
        yield from (each for each in _GROUPED_NUMBERS if each not in column.sentinels)


def cells_for(column: Column, cell: object) -> list[object]:
    """A typed cell, and the other cells that mean the same."""
    if cell is None:
        return [None]
    if isinstance(cell, str):
        return [cell, *(alias for alias, category in column.aliases.items() if category == cell)]
    return [cell, *other_spellings(column, cell)]


def special_cells(column: Column) -> list[object]:
    """Cells that need trying only once for a column: markers, extremes and other forms."""
    cells: list[object] = [*column.missing, *column.aliases]
    cells += [f" {marker} " for marker in column.missing[:3]]
    if not column.part:  # The cell of a weekday is a date.
        cells += [f" {category} " for category in column.categories[:2]]
    if column.cell_kind is Kind.NUMBER:
        cells += [math.inf, -math.inf, sys.float_info.max, math.nan]
    if column.kind is Kind.BOOLEAN:
        cells += [True, False, *map(str.upper, TRUE_WORDS + FALSE_WORDS)]
    return cells
