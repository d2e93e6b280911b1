"""The module: its docstring, its types and `predict`."""

import keyword
from collections.abc import Mapping, Sequence

from id3gen.lower.layout import Semantics, lower
from id3gen.lower.predicates import Missing
from id3gen.lower.program import Program
from id3gen.model.columns import (
    FALSE_WORDS,
    MARKERS,
    MOST_EXACT_DIGITS,
    TRUE_WORDS,
    Column,
    Kind,
    Part,
    one_for_each_cell,
)
from id3gen.model.formats import FIRST_SHORT_YEAR, ISO_PATTERN, DateFormat
from id3gen.model.schema import Schema
from id3gen.model.times import TIME_PATTERN, WEEKDAYS, ZONE_PATTERN, DurationFormat
from id3gen.model.values import Label
from id3gen.targets import Request
from id3gen.targets.code import Code, bracketed, render
from id3gen.targets.header import (
    Contract,
    as_text,
    as_typed,
    banner_lines,
    header,
    result_in_words,
    where_missing_goes,
)
from id3gen.targets.names import Names
from id3gen.targets.python.reading import Readings, read_any_cells, read_typed_cells
from id3gen.targets.python.syntax import PythonSyntax
from id3gen.targets.python.text import comment, docstring, in_pieces, literal, set_of, string

# A missing number is NaN, and anything else that is missing is None.
SEMANTICS = Semantics(
    missing={
        Kind.NUMBER: Missing.FAILS,
        Kind.DATE: Missing.RAISES,
        Kind.TIME: Missing.RAISES,
        Kind.DURATION: Missing.RAISES,
        Kind.CATEGORY: Missing.MEMBER,
        Kind.BOOLEAN: Missing.MEMBER,
    }
)
_DATE_HELPERS = {"date", "hour", "weekday"}
_TYPES = {
    "label": "Label",
    "probability": "float",
    "rule": "str",
    "risk": "float",
    "probabilities": "dict[Label, float]",
    "reason": "str",
}


def _contract(schema: Schema, program: Program, readings: Readings, is_typed: bool) -> Contract:
    usage = f"predict(row) returns {result_in_words(schema, program, 'None')}"
    if program.inputs:
        usage += " The row is a mapping, or an object with attributes, that holds these as "
        usage += "values of their own types:" if is_typed else "values or as raw CSV text:"
    if is_typed:
        terms = "None is missing, and so is NaN, except for a date or time. Text must match exactly."
    elif "text" in readings.helpers:
        terms = "Spaces around a value do not count."
    else:
        terms = (
            "None, NaN and the texts in _MISSING are missing. Spaces around a value do not count, "
            "and junk raises ValueError."
        )
    if not is_typed and any(column.kind is Kind.BOOLEAN for column in program.columns):
        terms += " Any usual word or digit for true or false will do, in any letter case."
    return Contract(
        usage, as_typed if is_typed else as_text, f"{terms} {where_missing_goes(program.columns)}"
    )


def _tuple(items: Sequence[str]) -> str:
    if len(items) == 1:
        return f"COLUMNS = ({items[0]},)"
    return bracketed("COLUMNS = (", items, ")", 0, last_comma=True)


def _attributes(columns: Sequence[str]) -> Code | None:
    """The names that a class can give to those columns whose own it cannot, or would not."""
    scope = Names(keyword.kwlist)
    names = {column: scope.variable(column) for column in columns}
    items = [f"{string(column)}: {string(name)}" for column, name in names.items() if name != column]
    return Code(bracketed("_ATTRIBUTES = {", items, "}", 0, last_comma=True)) if items else None


def _reads_timestamps(helpers: Mapping[str, set[str]]) -> bool:
    """Whether any cell's time matters, for its hour or for its day in UTC."""
    return "hour" in helpers or any("utc" in keywords for keywords in helpers.values())


def _imports(schema: Schema, program: Program, helpers: Mapping[str, set[str]], is_typed: bool) -> list[Code]:
    keywords = {keyword for each in helpers.values() for keyword in each}
    numbers = [each for each in program.inputs if each.column.kind is Kind.NUMBER]
    compared = {each.column.kind for each in program.inputs if each.thresholds}
    kinds = {column.kind for column in program.columns}
    reads_dates, reads_timestamps = helpers.keys() & _DATE_HELPERS, _reads_timestamps(helpers)
    takes_spellings = helpers.get("category") or helpers.get("boolean")
    uses_date = (
        Kind.DATE in kinds if is_typed else reads_dates and ("weekday" in helpers or not reads_timestamps)
    )
    needs = [
        ("collections.abc", "Mapping", takes_spellings or "months" in keywords),
        ("collections.abc", "Sequence", keywords & {"edits", "patterns"} or "duration" in helpers),
        ("datetime", "date", uses_date),
        ("datetime", "datetime", reads_timestamps),
        ("datetime", "timedelta", reads_timestamps or "duration" in helpers or Kind.DURATION in compared),
        ("decimal", "Decimal", "codes" in keywords),
        ("enum", "Enum", helpers),
        ("math", "isnan", any(each.asks_if_missing for each in numbers)),
        ("math", "nan", numbers),
        ("typing", "Any", True),
        ("typing", "Literal", schema.labels),
        ("typing", "NamedTuple", len(program.outputs) > 1),
    ]
    names_of: dict[str, list[str]] = {}
    for module, name, is_needed in needs:
        if is_needed:
            names_of.setdefault(module, []).append(name)
    lines = [f"from {module} import {', '.join(names)}" for module, names in names_of.items()]
    if reads_dates or helpers.keys() & {"time", "duration"} or "grouped" in keywords:
        lines.insert(0, "import re")
    # Python 3.8 cannot evaluate `str | None` or `dict[str, float]`.
    has_new_types = program.can_abstain or "probabilities" in program.outputs
    if has_new_types or keywords or helpers.keys() - {"number", "text"}:
        lines.insert(0, "from __future__ import annotations\n")
    return list(map(Code, lines))


def _values_for_helpers(columns: Sequence[Column]) -> dict[str, object]:
    patterns = [pattern for column in columns for pattern in column.date_format.patterns]
    parts = {column.part for column in columns}
    return {
        "has_short_years": any("y" in pattern for pattern in patterns),
        "first_short_year": Code(FIRST_SHORT_YEAR),
        "exact_digits": Code(MOST_EXACT_DIGITS),
        "markers": set_of(MARKERS),
        "true_words": set_of(TRUE_WORDS),
        "false_words": set_of(FALSE_WORDS),
        "has_year_months": any(column.date_format.has_year_months for column in columns),
        "weekdays": Code(", ".join(map(string, WEEKDAYS))) if Part.WEEKDAY in parts else None,
        "time_pattern": in_pieces(TIME_PATTERN),
        "zone_pattern": in_pieces(ZONE_PATTERN),
        "duration_pattern": in_pieces(*DurationFormat().patterns),
        "duration_edits": Code(
            ", ".join(f"({string(old)}, {string(new)})" for old, new in DurationFormat().edits)
        ),
        "iso_pattern": string(DateFormat().regex(ISO_PATTERN)),
    }


def _label_type(labels: Sequence[Label]) -> Code:
    return Code(bracketed("Label = Literal[", list(map(literal, labels)), "]", 0, last_comma=True))


def emit(request: Request) -> dict[str, str]:
    options, schema = request.options, request.model.schema
    program, is_typed = lower(request.model, options.outputs, SEMANTICS), options.inputs == "typed"
    syntax = PythonSyntax(program.columns, is_typed)
    steps = syntax.steps(program, depth=1)
    readings = (read_typed_cells if is_typed else read_any_cells)(program.inputs, syntax.variables)
    cells = [column.name_in_table for column in one_for_each_cell(program.columns)]
    types = _TYPES | ({"label": "float"} if schema.predicts_numbers else {})
    fields = [(Code(output), Code(types[output])) for output in program.outputs]
    returns = "Prediction" if len(fields) > 1 else fields[0][1]
    text = render(
        "python.jinja",
        banner=[comment(line) for line in banner_lines(request)],
        header=docstring(header(request, _contract(schema, program, readings, is_typed), [program])),
        label_type=None if schema.predicts_numbers else _label_type(schema.labels),
        columns=Code(_tuple(list(map(string, cells)))),
        attributes=_attributes(cells),
        fields=fields if len(fields) > 1 else [],
        returns=Code(f"{returns} | None" if program.can_abstain else returns),
        returns_bool=program.outputs == ("label",)
        and any(isinstance(label, bool) for label in schema.labels),
        imports=_imports(schema, program, readings.helpers, is_typed),
        readings=readings.statements,
        helpers=readings.helpers,
        reads_timestamps=_reads_timestamps(readings.helpers),
        word_sets=syntax.word_sets,
        steps=steps,
        alias=options.name and Code(Names().variable(f"{options.name}_predict")),
        **_values_for_helpers(program.columns),
    )
    return {request.file_name: text}
