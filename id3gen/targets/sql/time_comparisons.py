"""The tests of a time of day, a duration, or a timestamp's hour or weekday."""

from collections.abc import Callable
from dataclasses import dataclass

from id3gen.lower.program import Compare
from id3gen.model.columns import Column, Kind, Part
from id3gen.model.times import duration_text, hours_minutes_seconds, time_text
from id3gen.model.values import as_number
from id3gen.targets.sql.categories import Categories
from id3gen.targets.sql.comparisons import AND, ColumnTests
from id3gen.targets.sql.dialect import Dialect
from id3gen.targets.sql.spelling import Speller, number


@dataclass(frozen=True)
class _Times(ColumnTests):
    column: Column
    literal: Callable[[float], str]
    """Spells a bound."""

    def compare(self, test: Compare) -> str:
        operator, bound = self.column.as_written(test.operator, test.bound)
        return f"{self.value} {operator} {self.literal(as_number(bound))}"


def _sum_of_seconds(seconds: float) -> str:
    if not (seconds.is_integer() and 0 < seconds < 2**31):
        return number(seconds)
    amounts = zip(hours_minutes_seconds(seconds), (" * 3600", " * 60", ""), strict=True)
    return " + ".join(f"{amount:.0f}{unit}" for amount, unit in amounts if amount)


def of_cleaned_value(speller: Speller, column: Column, value: str) -> ColumnTests:
    """For a column of any kind that has had the full cleaning."""
    if column.kind.is_seconds:
        return _Times(speller, value, column, _sum_of_seconds)
    return _Times(speller, value, column, number) if column.part is Part.HOUR else ColumnTests(speller, value)


def needs_a_function(column: Column) -> bool:
    return bool(column.part) or column.kind is Kind.DURATION


def function_for(column: Column, dialect: Dialect) -> str | None:
    """The engine's own way to an hour, a weekday or a duration."""
    if column.part:
        return dialect.times.hour if column.part is Part.HOUR else dialect.times.weekday
    return dialect.times.interval


def by_function(speller: Speller, column: Column, cell: str) -> ColumnTests:
    function = function_for(column, speller.dialect)
    assert function
    value = function.format(cell)
    if column.part is Part.WEEKDAY:
        return Categories(speller, value, value, {name: [speller.string(name)] for name in column.categories})
    if column.part is Part.HOUR:
        return _Times(speller, value, column, number)
    return _Times(speller, value, column, lambda seconds: f"INTERVAL '{duration_text(seconds)}'")


def of_time_type(speller: Speller, column: Column, cell: str) -> ColumnTests:
    with_seconds = speller.dialect.times.time_needs_seconds
    return _Times(speller, cell, column, lambda seconds: f"'{time_text(seconds, with_seconds=with_seconds)}'")


def of_time_text(speller: Speller, column: Column, text: str) -> ColumnTests:
    """`08:30` and `08:30:00` sort as times do, and a time type prints as such text."""
    return _Times(speller, f"NULLIF({text}, '')", column, lambda seconds: f"'{time_text(seconds)}'")


def is_other_text(text: str) -> str:
    """Whether it is neither empty nor such a time."""
    is_time = f"{text} LIKE '__:__%' AND {text} BETWEEN '00' AND '24'{AND}LOWER({text}) NOT LIKE '%m%'"
    return f"{text} <> ''{AND}NOT ({is_time})"


def is_other_timestamp_text(dialect: Dialect, cell: str) -> str:
    """Whether it is text with more than an ISO day and a time."""
    is_text, matches = dialect.cleaning.is_text, dialect.cleaning.matches
    assert is_text and matches
    is_plain = matches.format(text=dialect.text.format(cell), pattern="'^[-0-9]{10}([ T][0-9:.]+)?$'")
    return f"{is_text.format(value=cell)}{AND}NOT ({is_plain})"
