"""An input column, and the one definition of how a cell becomes its typed value."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Any

from msgspec import field

from id3gen.errors import InputError, quoted
from id3gen.model.decimals import shortest_single
from id3gen.model.edits import Edit
from id3gen.model.formats import PLAIN_NUMBER, DateFormat, NumberFormat
from id3gen.model.stored import Stored
from id3gen.model.times import WEEKDAYS, DurationFormat, parse_time
from id3gen.model.values import Threshold, Value, as_number, is_null, scalar
from id3gen.text import plain_number

MARKERS = ("", "?", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan")
TRUE_WORDS = ("true", "t", "yes", "1", "1.0")
FALSE_WORDS = ("false", "f", "no", "0", "0.0")
WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]*))(?:\.0*)?")
_TIME = re.compile(r"([0-9]{1,2}):([0-9]{2})(:[0-9]{2})?")
MOST_EXACT_DIGITS = 15


class Kind(StrEnum):
    CATEGORY = "category"
    NUMBER = "number"
    BOOLEAN = "boolean"
    DATE = "date"
    TIME = "time"
    DURATION = "duration"

    @cached_property
    def ordered(self) -> bool:
        return self not in (Kind.CATEGORY, Kind.BOOLEAN)

    @property
    def is_amount(self) -> bool:
        """Whether its values may have any size, and fractions."""
        return self in (Kind.NUMBER, Kind.DURATION)

    @property
    def is_seconds(self) -> bool:
        return self in (Kind.TIME, Kind.DURATION)


class Part(StrEnum):
    """Of a timestamp. The hour is a number from 0 to 23, and the weekday a category."""

    HOUR = "hour"
    WEEKDAY = "weekday"


class SourceType(StrEnum):
    TEXT = "text"
    ENUM = "enum"
    BOOLEAN = "boolean"
    INTEGER = "integer"
    FLOAT32 = "float32"
    FLOAT64 = "float64"
    DECIMAL = "decimal"
    WORKBOOK_NUMBER = "workbook number"
    DATE = "date"
    TIMESTAMP = "timestamp"
    ZONED_TIMESTAMP = "zoned timestamp"
    TIME = "time"
    DURATION = "duration"
    COLLECTION = "collection"
    """Lists, records or bytes, which no model reads."""

    @property
    def is_number(self) -> bool:
        return self in ("integer", "float32", "float64", "decimal", "workbook number")

    @property
    def is_date(self) -> bool:
        return self in (SourceType.DATE, SourceType.TIMESTAMP, SourceType.ZONED_TIMESTAMP)

    @property
    def is_temporal(self) -> bool:
        return self.is_date or self in (SourceType.TIME, SourceType.DURATION)


class Source(Stored, frozen=True):
    """What the training column really held."""

    type: SourceType
    gaps: tuple[str, ...] = ()
    """The markers that occurred. The empty text also stands for NULL."""
    padded: bool = False
    """Whether any cell had spaces around it."""
    declared_text: bool = False
    """Whether a source that has types, such as a table or a frame, held ordered values as text."""
    irregular: bool = False
    """Whether any cell had a spelling that no format lists: `inf`, a time or duration in another form
    than `08:30:00`, or a second letter case of a boolean."""
    bits: int | None = None
    """For whole numbers, the width of the narrowest signed integer whose smallest value lies below them."""


class Column(Stored, frozen=True):
    name: str
    kind: Kind
    part: Part | None = None
    of: str = ""
    """For a part, the table's column that it is taken from. Markers, format and source are that column's."""
    header: str = ""
    """The name as the training file spelled it, where that was not `name_in_table`."""
    # With a factory the file always lists the markers, so a later default cannot change a saved model.
    missing: tuple[str, ...] = field(default_factory=lambda: MARKERS)
    categories: tuple[str, ...] = ()
    """For a boolean, its word for false and then its word for true."""
    unseen: tuple[str, ...] = ()
    """Those of the categories that an override lists, and that no training row had."""
    is_partial: bool = False
    """Whether training had more categories. A column that only overrides read lists just those they name."""
    spellings: dict[str, str] = {}
    """Other texts that stood for a category in training."""
    number_format: NumberFormat = field(default_factory=NumberFormat)
    date_format: DateFormat = field(default_factory=DateFormat)
    duration_format: DurationFormat = field(default_factory=DurationFormat)
    whole: bool = False
    fits_float: bool = True
    """Whether training values stay on their side of each threshold when rounded to 32 bits."""
    source: Source | None = None

    @cached_property
    def name_in_table(self) -> str:
        return self.of or self.name

    @cached_property
    def cell_kind(self) -> Kind:
        """The kind of the table's cells."""
        return Kind.DATE if self.part else self.kind

    @property
    def needs_time(self) -> bool:
        """For a date or its part: whether the time counts, for its hour or for its day in UTC."""
        return self.part is Part.HOUR or self.date_format.utc

    @property
    def needs(self) -> str:
        """What a cell must be, for messages."""
        return "a timestamp" if self.part is Part.HOUR else f"a {self.cell_kind}"

    @property
    def edits(self) -> tuple[Edit, ...]:
        if self.kind is Kind.DURATION:
            return self.duration_format.edits
        return self.number_format.edits + self.date_format.edits

    @property
    def had_gaps(self) -> bool:
        """Whether training had missing values in it, or may have had."""
        return self.source is None or bool(self.source.gaps)

    @cached_property
    def sentinels(self) -> tuple[float, ...]:
        """Numbers that mean missing, such as 999."""
        if self.cell_kind is not Kind.NUMBER:
            return ()
        numbers = (float(marker) for marker in self.missing if PLAIN_NUMBER.fullmatch(marker))
        return tuple(sorted({number for number in numbers if math.isfinite(number)}))

    @cached_property
    def sentinel_texts(self) -> tuple[str, ...]:
        """Markers that may be taken for a date, a time or a duration, such as `1900-01-01`."""
        if not self.cell_kind.ordered or self.cell_kind is Kind.NUMBER:
            return ()
        return tuple(marker for marker in self.missing if re.search("[0-9]", marker))

    @cached_property
    def holds_codes(self) -> bool:
        """Whether its categories are different numbers, which a table may well store as numbers."""
        if self.kind is not Kind.CATEGORY or not all(map(PLAIN_NUMBER.fullmatch, self.categories)):
            return False
        if self.is_partial and not (self.source and self.source.type.is_number):
            return False
        numbers = {number for number in map(float, self.categories) if math.isfinite(number)}
        return len(numbers) == len(self.categories)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Every other text that stands for a category: the spellings, and how typed values print."""
        typed = _typed_spellings(self.categories) if self.kind is Kind.CATEGORY else {}
        taken = {*self.categories, *self.missing}
        return {text: each for text, each in sorted((typed | self.spellings).items()) if text not in taken}

    def read(self, cell: object) -> Value:
        """The typed value of a cell, which may be text or typed already."""
        try:
            value = scalar(cell)
            if isinstance(value, str):
                value = value.strip(" ")
                if value in self.missing:
                    return None
            elif is_null(value):
                return None
            if self.cell_kind is Kind.NUMBER:
                return self._number(value)
            if self.cell_kind.ordered:
                return self._temporal(str(value))
            if isinstance(value, Decimal) and self.holds_codes and len(str(value)) <= MOST_EXACT_DIGITS:
                value = float(value)  # A DECIMAL column prints 2 as 2.00.
            return self._category(str(value))
        except (TypeError, ValueError, OverflowError):
            name = quoted(self.name_in_table)
            raise InputError(f"Column {name} needs {self.needs}, not {quoted(cell)}.") from None

    def as_written(self, operator: str, bound: Threshold) -> tuple[str, Threshold]:
        """People write the test `<= 07:59:59` as `< 08:00`, and an hour's `> 7` as `>= 8`."""
        if self.kind is Kind.TIME or self.part is Part.HOUR:
            return "<" if operator == "<=" else ">=", as_number(bound) + 1
        return operator, bound

    @cached_property
    def _seen(self) -> frozenset[str]:
        return frozenset(self.categories).difference(self.unseen)

    def is_unseen(self, category: object) -> bool:
        """Whether it is known that training never had it."""
        return not self.is_partial and category not in self._seen

    def is_true(self, category: object) -> bool:
        """For a boolean."""
        return category == self.categories[1]

    def in_order(self, categories: Iterable[str]) -> list[str]:
        return sorted(categories, key=WEEKDAYS.index) if self.part is Part.WEEKDAY else sorted(categories)

    def _category(self, text: str) -> str | None:
        if text in self.missing:
            return None
        text = self.aliases.get(text, text)
        if self.kind is Kind.BOOLEAN and text.lower() in TRUE_WORDS + FALSE_WORDS:
            false, true = self.categories
            return true if text.lower() in TRUE_WORDS else false
        return text

    def _number(self, value: Any) -> float | None:
        # What is no number raises TypeError.
        number = self.number_format.parse(value) if isinstance(value, str) else float(value)
        return None if math.isnan(number) or number in self.sentinels else number

    def _temporal(self, text: str) -> str | float | date | None:
        """A typed date, time or duration prints as a plain one."""
        if text in self.missing:
            return None
        if self.kind is Kind.TIME:
            return parse_time(text)
        if self.kind is Kind.DURATION:
            return self.duration_format.parse(text)
        if self.part is Part.HOUR:
            return float(self.date_format.parse_timestamp(text).hour)
        day = self.date_format.parse(text)
        return WEEKDAYS[day.weekday()] if self.part is Part.WEEKDAY else day


def one_for_each_cell(columns: Iterable[Column]) -> list[Column]:
    """Where several are read from one timestamp, its hour stands for them all, since that needs the most."""
    chosen: dict[str, Column] = {}
    for column in columns:
        if column.name_in_table not in chosen or column.part is Part.HOUR:
            chosen[column.name_in_table] = column
    return list(chosen.values())


def _typed_spellings(categories: Sequence[str]) -> dict[str, str]:
    """How categories print once a loader or a caller has made numbers, times or booleans of them."""
    # Beside words, a text such as 3.10 is a version or a code, and is not the same as 3.1.
    all_are_numbers = all(map(PLAIN_NUMBER.fullmatch, categories))
    number = PLAIN_NUMBER if all_are_numbers else WHOLE_NUMBER
    all_are_times = all(map(_TIME.fullmatch, categories))
    result = {}
    if set(categories) == {"0", "1"}:
        result = {"false": "0", "False": "0", "true": "1", "True": "1"}
    for category in reversed(categories):
        is_exact = len(category) <= MOST_EXACT_DIGITS and not re.match(r"[-+]?0\d", category)
        if is_exact and number.fullmatch(category):
            result[repr(float(category))] = result[plain_number(float(category))] = category
        elif all_are_numbers and "." in category and (short := shortest_single(float(category))) is not None:
            # A 32-bit 0.1 is learned as 0.10000000149011612, but prints as 0.1.
            result[repr(short)] = category
        elif all_are_times and (time := _TIME.fullmatch(category)):
            result[f"{int(time[1]):02}:{time[2]}{time[3] or ':00'}"] = category
        elif category.lower() in ("true", "false"):
            result[category.lower()] = result[category.title()] = category
    return result
