"""How much cleaning each column gets, and the tests that go with it."""

from enum import Enum, auto
from typing import NamedTuple

from id3gen.errors import InputError, quoted
from id3gen.lower.program import Input
from id3gen.model.columns import Column, Kind, Part, Source, SourceType
from id3gen.model.formats import DateFormat
from id3gen.model.times import DurationFormat
from id3gen.targets import StoredColumn
from id3gen.targets.header import also_missing, as_text, as_typed
from id3gen.targets.sql import categories, time_comparisons
from id3gen.targets.sql.comparisons import (
    AND,
    ColumnTests,
    DatesOrTimes,
    Doubles,
    LooseNumbers,
    Singles,
    WithMarkers,
)
from id3gen.targets.sql.dialect import Dialect
from id3gen.targets.sql.spelling import BREAK, NAN_TEXTS, Speller, without_sentinels

_EXACT_INTEGERS = 2**53
"""From here on, an integer may compare otherwise than the double that the model makes of it."""
_KIND_OF_TEMPORAL_TYPE = {
    **{each: Kind.DATE for each in SourceType if each.is_date},
    SourceType.TIME: Kind.TIME,
    SourceType.DURATION: Kind.DURATION,
}


class Level(Enum):
    TYPED = auto()
    """The user says that the column has its proper type."""
    STORED = auto()
    """The database has told its type, which is not text."""
    AS_TRAINED = auto()
    """It is spelled as in training, in any type that an engine would load it as."""
    MARKERS = auto()
    """It may be the text of plain numbers or dates, among markers such as NA."""
    FULL = auto()
    """It may hold anything that the model reads."""


class SqlInput(NamedTuple):
    tests: ColumnTests
    guard: str = ""
    """A WHEN arm that raises on junk, where the tests would not."""


def _has_own_format(column: Column, source: Source) -> bool:
    return (
        source.irregular
        or not column.number_format.is_plain
        or column.date_format != DateFormat()
        or column.duration_format != DurationFormat()
    )


def _may_be_text(column: Column, source: Source) -> bool:
    """Whether an engine that loaded the training cells would have to keep them as text."""
    has_markers = source.type is SourceType.TEXT and any(source.gaps)
    return has_markers or source.declared_text or source.padded or bool(column.sentinels)


def _is_of_use(stored_type: SourceType, column: Column) -> bool:
    """Whether knowing the type saves any cleaning."""
    if stored_type in (SourceType.TEXT, SourceType.ENUM):
        return False
    if stored_type.is_temporal and not column.cell_kind.ordered:
        return False
    if column.kind is Kind.DURATION and stored_type is SourceType.TIME:
        return False
    return not (column.date_format.utc and stored_type is SourceType.ZONED_TIMESTAMP)


def level_of(column: Column, inputs: str, dialect: Dialect, stored_type: SourceType | None = None) -> Level:
    if time_comparisons.needs_a_function(column) and not time_comparisons.function_for(column, dialect):
        return Level.FULL
    if inputs != "auto":
        return Level.TYPED if inputs == "typed" else Level.FULL
    if column.sentinel_texts:
        return Level.FULL
    if stored_type and _is_of_use(stored_type, column):
        return Level.STORED
    if column.source is None:  # Nothing is known of what training held.
        return Level.FULL
    if not column.cell_kind.ordered:
        return Level.AS_TRAINED
    if _has_own_format(column, column.source) or stored_type is SourceType.ENUM:
        return Level.FULL
    if stored_type or _may_be_text(column, column.source):
        has_one_cast = (
            dialect.casts.reads_number_text and not column.part and column.kind in (Kind.NUMBER, Kind.DATE)
        )
        return Level.MARKERS if has_one_cast else Level.FULL
    return Level.AS_TRAINED


def what_it_takes(column: Column, level: Level) -> str:
    """For the header."""
    if level in (Level.MARKERS, Level.FULL):
        return f"{as_text(column)}; may be raw text"
    if column.part is Part.HOUR and column.date_format.utc:
        return f"{as_typed(column)}, without a zone"
    if level is not Level.AS_TRAINED or column.cell_kind.ordered or not column.source:
        return as_typed(column)
    return as_typed(column) + also_missing([text for text in column.source.gaps if text])


def _has_huge_bounds(tested: Input) -> bool:
    return any(isinstance(bound, float) and abs(bound) >= _EXACT_INTEGERS for bound in tested.thresholds)


def _guard(speller: Speller, column: Column, cell: str, *conditions: str) -> str:
    """The arm that raises if all of the conditions hold."""
    casts = speller.dialect.casts
    needs = ""
    if column.cell_kind is Kind.NUMBER and not casts.reads_number_text:
        needs = "a number type, or --inputs text"
    elif column.kind is Kind.TIME:
        needs = "HH:MM, or --inputs text"
    elif column.part and casts.misreads_timestamp_text:
        needs = "an ISO timestamp without a zone, or --inputs text"
    fail = speller.failure(column, cell, needs)
    return casts.guard.replace("\n", BREAK).format(junk=AND.join(conditions), fail=fail)


def _junk_guard(speller: Speller, column: Column, cell: str, *conditions: str) -> str:
    casts = speller.dialect.casts
    junk = casts.junk_number if column.cell_kind is Kind.NUMBER else casts.junk_date
    return _guard(speller, column, cell, junk.format(cell), *conditions) if junk else ""


def _timestamp_guard(speller: Speller, column: Column, cell: str) -> str:
    dialect = speller.dialect
    if not dialect.casts.misreads_timestamp_text:
        return _junk_guard(speller, column, cell)
    junk = time_comparisons.is_other_timestamp_text(dialect, cell)
    if dialect.casts.junk_date:
        junk = f"{junk}{BREAK}OR {dialect.casts.junk_date.format(cell)}"
    return _guard(speller, column, cell, junk)


def _cast(dialect: Dialect, column: Column, cell: str) -> str:
    return (dialect.casts.double if column.kind is Kind.NUMBER else dialect.casts.day).format(cell)


def _is_no_marker(speller: Speller, column: Column, cell: str) -> str:
    text = speller.dialect.text.format(cell)
    if column.source and column.source.padded:
        text = speller.dialect.trim.format(text)
    markers = (*column.missing, *NAN_TEXTS)
    # In some engines, only ASCII letters change case.
    in_capitals = [*map(str.upper, markers), *(marker.encode().upper().decode() for marker in markers)]
    return f"UPPER({text}){BREAK}NOT IN ({', '.join(map(speller.string, dict.fromkeys(in_capitals)))})"


def with_markers(speller: Speller, tested: Input, cell: str) -> SqlInput:
    """Where a cast can pass over the markers, they are named once, in the guard. Otherwise each test does."""
    column, casts = tested.column, speller.dialect.casts
    is_no_marker = _is_no_marker(speller, column, cell)
    if column.kind is Kind.NUMBER and casts.double_or_null:
        value = casts.double_or_null.format(cell)
        guard = _guard(speller, column, cell, f"{value} IS NULL", is_no_marker)
        return SqlInput(Doubles(speller, without_sentinels(column, value)), guard)
    value = _cast(speller.dialect, column, cell)
    unless_missing = without_sentinels(column, f"(CASE WHEN {is_no_marker}{BREAK}THEN {value} END)")
    guard = _junk_guard(speller, column, cell, is_no_marker)
    return SqlInput(WithMarkers(speller, unless_missing, value), guard)


def as_trained(speller: Speller, tested: Input, cell: str, is_text: bool) -> SqlInput:
    column, dialect = tested.column, speller.dialect
    if time_comparisons.needs_a_function(column):
        guard = _timestamp_guard(speller, column, cell) if column.part else ""
        return SqlInput(time_comparisons.by_function(speller, column, cell), guard)
    if column.kind is Kind.TIME:
        text = dialect.text.format(cell)
        guard = _guard(speller, column, text, time_comparisons.is_other_text(text))
        return SqlInput(time_comparisons.of_time_text(speller, column, text), guard)
    if not column.kind.ordered:
        return SqlInput(categories.spelled_as_in_training(speller, column, cell, is_text))
    guard = _junk_guard(speller, column, cell)
    if column.kind is Kind.DATE:
        return SqlInput(ColumnTests(speller, _cast(dialect, column, cell)), guard)
    if not dialect.casts.is_loosely_typed:
        return SqlInput(Doubles(speller, _cast(dialect, column, cell)), guard)
    if _has_huge_bounds(tested):
        return with_markers(speller, tested, cell)
    return SqlInput(LooseNumbers(speller, cell), guard)


def bare(speller: Speller, column: Column, cell: str) -> ColumnTests:
    if time_comparisons.needs_a_function(column):
        return time_comparisons.by_function(speller, column, cell)
    if column.kind is Kind.TIME:
        return time_comparisons.of_time_type(speller, column, cell)
    if not column.kind.ordered:
        return categories.in_their_own_type(speller, column, cell)
    if column.kind is Kind.DATE:
        return DatesOrTimes(speller, cell)
    is_single = column.source and column.source.type is SourceType.FLOAT32
    return (Singles if is_single else ColumnTests)(speller, without_sentinels(column, cell))


def as_stored(speller: Speller, tested: Input, stored: StoredColumn, cell: str) -> ColumnTests:
    """For a column whose type the database has told, and which is not text."""
    column, kind = tested.column, stored.type
    assert kind
    if column.kind is Kind.BOOLEAN and kind is SourceType.BOOLEAN:
        return categories.as_booleans(speller, column, cell)
    if column.cell_kind is _KIND_OF_TEMPORAL_TYPE.get(kind):
        return bare(speller, column, cell)
    can_be_numbers = column.cell_kind in (Kind.NUMBER, Kind.BOOLEAN) or column.holds_codes
    if not can_be_numbers or not (kind.is_number or kind is SourceType.BOOLEAN):
        raise InputError(
            f"Column {quoted(stored.name)} has the type {kind}, but the model needs {column.needs}."
        )
    value = stored.as_number.format(cell)
    is_whole = kind in (SourceType.INTEGER, SourceType.BOOLEAN)
    if is_whole and not _has_huge_bounds(tested):
        if column.kind is Kind.NUMBER:
            return ColumnTests(speller, without_sentinels(column, value))
        return categories.as_numbers(speller, column, value)
    casts = speller.dialect.casts
    if kind is not SourceType.FLOAT64:
        value = casts.double.format(value)
    if column.kind is Kind.NUMBER:
        return Doubles(speller, without_sentinels(column, value))
    return categories.as_numbers(speller, column, f"NULLIF({value}, {casts.nan})" if casts.nan else value)
