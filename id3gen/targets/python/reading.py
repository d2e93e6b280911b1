"""The statements that read a row's cells, and which helper functions they call."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from id3gen.lower.program import Input
from id3gen.model.columns import FALSE_WORDS, MARKERS, TRUE_WORDS, Column, Kind, Part
from id3gen.model.times import DurationFormat
from id3gen.targets.code import LINE_WIDTH, Code, bracketed
from id3gen.targets.python.text import set_of, string
from id3gen.text import plain_number

_PRINTED_NULLS = {"None", "nan", "NaN", "<NA>", "NaT"}
_CONVERSIONS: dict[Kind | Part, str] = {
    Kind.NUMBER: "float({})",  # NumPy would otherwise compare a 32-bit number in 32 bits.
    Kind.DATE: "date.fromordinal({}.toordinal())",  # A datetime cannot be compared with a date.
    Kind.TIME: "{}.isoformat()",
    Part.HOUR: "{}.hour",
    Part.WEEKDAY: "_WEEKDAYS[{}.weekday()]",
}
"""For a typed value that is not None."""


class Readings(NamedTuple):
    statements: list[Code]
    helpers: dict[str, set[str]]
    """Each function that they call, with the keywords that it is given."""


def _own_markers(column: Column) -> str:
    text = "_MISSING"
    if fewer := sorted(set(MARKERS) - set(column.missing)):
        text += f" - {set_of(fewer)}"
    if more := sorted(set(column.missing) - set(MARKERS)):
        text += f" | {set_of(more)}"
    return text


def _keywords(column: Column) -> dict[str, str]:
    """The arguments of the column's reading function that are not the usual ones, as spelled."""
    keywords = {}

    def add_collection(name: str, brackets: str, items: list[str]) -> None:
        if items:
            keywords[name] = bracketed(f"{name}={brackets[0]}", items, brackets[1], 2, last_comma=True)

    if set(column.missing) != set(MARKERS):
        keywords["missing"] = f"missing={_own_markers(column)}"
    numbers, dates = column.number_format, column.date_format
    add_collection(
        "spellings", "{}", [f"{string(text)}: {string(to)}" for text, to in column.aliases.items()]
    )
    if column.holds_codes:
        keywords["codes"] = "codes=True"
    durations = column.duration_format
    if column.kind is not Kind.DURATION or durations.has_units:
        add_collection("edits", "[]", [f"({string(old)}, {string(new)})" for old, new in column.edits])
    if durations != DurationFormat():
        add_collection(
            "patterns",
            "[]",
            [
                "_DURATION" if (each,) == DurationFormat().patterns else string(each)
                for each in durations.patterns
            ],
        )
    if numbers.thousands:
        keywords["thousands"] = f"thousands={string(''.join(numbers.thousands))}"
        keywords["grouped"] = f"grouped={string(numbers.grouped_pattern)}"
    if numbers.decimal != ".":
        keywords["decimal"] = f"decimal={string(numbers.decimal)}"
    add_collection("patterns", "[]", [string(dates.regex(pattern)) for pattern in dates.patterns])
    add_collection("months", "{}", [f"{string(name)}: {month}" for name, month in dates.months.items()])
    if dates.utc:
        keywords["utc"] = "utc=True"
    return keywords


def _needs_only_its_text(source: Input) -> bool:
    """Whether a missing value can be left as the unseen text that it prints as."""
    column = source.column
    if column.cell_kind.ordered or source.tells_missing_from_unseen or column.aliases or column.holds_codes:
        return False
    is_a_word = any(marker.lower() in TRUE_WORDS + FALSE_WORDS for marker in column.missing)
    return not (column.kind is Kind.BOOLEAN and is_a_word) and _PRINTED_NULLS.isdisjoint(column.categories)


def _key(column: Column) -> str:
    name = string(column.name_in_table)
    return f"{string(column.header)} if {string(column.header)} in row else {name}" if column.header else name


def _call(variable: str, function: str, arguments: Sequence[str]) -> str:
    opening = f"{variable} = _{function}("
    text = opening + ", ".join(arguments) + ")"
    if len(text) <= LINE_WIDTH - 4:
        return text
    return opening + "".join(f"\n        {each}," for each in arguments) + "\n    )"


def _with_sentinels(statement: str, column: Column, variable: str) -> Code:
    if column.sentinels:
        sentinels = ", ".join(map(plain_number, column.sentinels))
        statement += f"\n    if {variable} in {{{sentinels}}}:\n        {variable} = nan"
    return Code(statement)


def read_any_cells(inputs: Sequence[Input], variables: Mapping[str, str]) -> Readings:
    """For typed values and raw text alike."""
    readings = Readings([], {})
    is_all_text = all(map(_needs_only_its_text, inputs))
    for column in (each.column for each in inputs):
        variable = variables[column.name]
        function, keywords = (
            ("text", {}) if is_all_text else (str(column.part or column.kind), _keywords(column))
        )
        statement = _call(variable, function, ["row", _key(column), *keywords.values()])
        if is_all_text and column.kind is Kind.BOOLEAN:
            statement += ".lower()"
        readings.statements.append(_with_sentinels(statement, column, variable))
        readings.helpers.setdefault(function, set()).update(keywords)
    return readings


def read_typed_cells(inputs: Sequence[Input], variables: Mapping[str, str]) -> Readings:
    readings = Readings([], {})
    for each in inputs:
        column = each.column
        variable, value = variables[column.name], f"row[{_key(column)}]"
        if conversion := _CONVERSIONS.get(column.part or column.kind):
            missing = "nan" if column.kind is Kind.NUMBER else "None"
            value = f"{missing} if {value} is None else {conversion.format(value)}"
        elif each.tells_missing_from_unseen:
            value = f"{value} if {value} == {value} else None  # NaN"
        readings.statements.append(_with_sentinels(f"{variable} = {value}", column, variable))
    return readings
