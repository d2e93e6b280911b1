"""What a SQL engine declares about itself.

In a pattern, {} or {0} is a column. Where a pattern has several fields, {value} is the column and {text}
is its trimmed, lower-case text.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from id3gen.targets.sql import quoting


@dataclass(frozen=True)
class Casts:
    """The short ways to read a column whose training cells were clean."""

    double: str
    """It raises on any junk that `junk_number` lets by."""
    double_or_null: str | None = None
    """The same with NULL for any text that is no number, where the engine has such a cast."""
    day: str = "CAST({} AS DATE)"
    """As `double`, with `junk_date`."""
    nan: str | None = None
    """The literal, in an engine whose NaN equals itself and exceeds every number."""
    number_is_missing: str | None = None
    """For an engine whose NaN equals nothing."""
    junk_number: str | None = None
    junk_date: str | None = None
    guard: str = "WHEN {junk}\nTHEN {fail}"
    """The arm that raises if one of those two holds."""
    misreads_timestamp_text: bool = False
    """Whether a cast may pass over AM and PM, or convert an offset."""
    reads_number_text: bool = True
    """Whether `double` also takes a text column."""
    word: str = "{}"
    """A column of words, made fit for `Dialect.exact`."""
    ignores_case: bool = False
    """Whether `=` ignores letter case under the default collation."""
    coerces_literals: bool = True
    """Whether `column = '2'` holds for a 2 of any number type."""
    reads_boolean_words: bool = False
    """Whether `column = 'yes'` holds for a true boolean."""
    is_loosely_typed: bool = False
    """As in SQLite: any column may hold text, and a boolean is 0 or 1."""


@dataclass(frozen=True)
class Cleaning:
    """How to read a column that may have any type, and any spelling that the model takes."""

    number: tuple[str, ...]
    """The WHEN arms that read a column as a double. Falling through them all is missing."""
    is_date: str
    """Whether {text} starts with an ISO day."""
    is_text: str | None
    """Whether {value} has a text type."""
    binding: Literal["subquery", "lateral", "struct", "json"] = "lateral"
    """How cleaned inputs get names without joining the columns of the result."""
    has_scalar_subqueries: bool = False
    """Whether the subquery binding works too, which is the one that fits inside a bare CASE."""
    lateral: tuple[str, str] = ("CROSS JOIN LATERAL (SELECT", ")")
    date_text: str = ""
    """The text of a date or timestamp, where `Dialect.text` would not always give ISO with any offset."""
    dates_are_not_iso: str | None = None
    """Where there is no `date_text`: whether this session prints dates in another form."""
    code_text: str = ""
    """The text of a category that may be stored as a number, where `Dialect.text` would pad or round it."""
    matches: str | None = None
    """Whether {text} fits the regular expression {pattern}, where the engine has those."""
    unsigned: str = "REPLACE(REPLACE({}, '-', ''), '+', '')"
    shares_text: bool = False
    """Cast every column to text once, in a step of its own. Otherwise only those with times get that step."""


@dataclass(frozen=True)
class Times:
    """What reading times of day, durations and the parts of timestamps takes. A {day} is ISO text."""

    add_days: str
    """The ISO text of {day} plus {days}, which is -1, 0 or 1."""
    day_count: str
    """An integer for {day} that is not negative, and whose remainder by 7 is 0 on Mondays."""
    hour: str | None = None
    """Of a timestamp type. Where this or one of the next two is None, the full cleaning serves instead."""
    weekday: str | None = None
    """Its English name, whatever the session's language."""
    interval: str | None = None
    """A duration of any type, made fit to be compared with `INTERVAL '1:30:00'`."""
    time_needs_seconds: bool = False
    """Whether `'08:00'` is no literal for a time type."""
    duration_text: str = ""
    """Where `Dialect.text` would give a form that the model does not read."""
    position: str = "INSTR({text}, {mark})"
    """Of the first {mark} in the text of a duration, or 0. That text has only it and the {others}."""
    has_only: str | None = None
    """Whether {text} has only these {characters}, for an engine without `Cleaning.matches`."""
    length: str = "LENGTH({})"
    integer: str = "CAST({} AS INTEGER)"
    remainder: str = "({}) % {}"


@dataclass(frozen=True)
class ConstantRows:
    """How to write a table of constants, called {name}, that has the {columns}."""

    opening: str = "WITH {name} ({columns}) AS (VALUES"
    row: str = "({})"
    separator: str = ","
    closing: str = ")"
    named_first_row: str | None = None
    """For an engine that takes the columns' names from there."""


@dataclass(frozen=True)
class Dialect:
    title: str
    casts: Casts
    cleaning: Cleaning
    times: Times
    fail: str
    """Raises, showing the {message} and if it can the {text}. It fits a CASE of numbers."""
    text: str = "CAST({} AS TEXT)"
    boolean_text: str = ""
    """Where `text` would not give a word or a digit for every boolean type."""
    trim: str = "TRIM({})"
    """Takes off spaces, and no other white space."""
    exact: str = "{}"
    """Text that compares byte for byte, whatever its collation."""
    exact_suffix: str = ""
    string: Callable[[str], str] = quoting.standard_string
    name: Callable[[str], str] = quoting.doubling('"')
    booleans: tuple[str, str] = ("FALSE", "TRUE")
    has_is_not_true: bool = True
    in_one_case: Callable[[Sequence[str]], list[str]] = list
    """Makes literals fit to be the results of one CASE."""
    concat: tuple[str, str, str] = ("", " || ", "")
    create_view: str = "CREATE OR REPLACE VIEW {0} AS"
    """It also works if the view exists."""
    constant_rows: ConstantRows = field(default_factory=ConstantRows)
    max_nesting: int = 40
    names_ignore_case: bool = True
    name_bytes: int | None = None
    """Longer names are silently cut to this."""
    barred_from_names: str = ""
    """Characters that the name of an output column cannot hold, even in quotes."""
    keeps_header_padding: bool = False
    is_portable: bool = False
    """Several engines run it, so it must be right in each, and fail in any other."""
