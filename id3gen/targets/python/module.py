"""The module: its docstring, its types and `predict`."""

import keyword
from collections.abc import Mapping, Sequence

from id3gen.lower.layout import Semantics, lower
from id3gen.lower.predicates import Missing
from id3gen.lower.program import Program
from id3gen.model.columns import FALSE_WORDS, MARKERS, MOST_EXACT_DIGITS, TRUE_WORDS, Column, Kind
from id3gen.model.formats import FIRST_SHORT_YEAR, ISO_PATTERN, UTC_OFFSET, DateFormat
from id3gen.targets import Request
from id3gen.targets.code import Code, bracketed, render
from id3gen.targets.header import (
    Contract,
    as_text,
    as_typed,
    banner_lines,
    header,
    outputs_in_words,
    where_missing_goes,
)
from id3gen.targets.names import Names
from id3gen.targets.python.reading import Readings, read_any_cells, read_typed_cells
from id3gen.targets.python.syntax import PythonSyntax
from id3gen.targets.python.text import comment, docstring, literal, set_of, string

# A missing number is NaN, and anything else that is missing is None.
SEMANTICS = Semantics(
    missing={
        Kind.NUMBER: Missing.FAILS,
        Kind.DATE: Missing.RAISES,
        Kind.CATEGORY: Missing.MEMBER,
        Kind.BOOLEAN: Missing.MEMBER,
    }
)
_TYPES = {
    "label": "Label",
    "probability": "float",
    "rule": "str",
    "risk": "float",
    "probabilities": "dict[Label, float]",
}


def _contract(program: Program, readings: Readings, is_typed: bool) -> Contract:
    usage = f"predict(row) returns {outputs_in_words(program.outputs)}"
    usage += ", or None for a value not seen in training." if program.can_abstain else "."
    if program.inputs:
        usage += " The row is a mapping, or an object with attributes, that holds these as "
        usage += "values of their own types:" if is_typed else "values or as raw CSV text:"
    if is_typed:
        terms = "None is missing, and so is NaN, except for a date. Text must match exactly."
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


def _attributes(columns: Sequence[Column]) -> Code | None:
    """The names that a class can give to those columns whose own it cannot, or would not."""
    scope = Names(keyword.kwlist)
    names = {column.name: scope.variable(column.name) for column in columns}
    items = [f"{string(column)}: {string(name)}" for column, name in names.items() if name != column]
    return Code(bracketed("_ATTRIBUTES = {", items, "}", 0, last_comma=True)) if items else None


def _imports(program: Program, helpers: Mapping[str, set[str]], is_typed: bool) -> list[Code]:
    keywords = {keyword for each in helpers.values() for keyword in each}
    numbers = [each for each in program.inputs if each.column.kind is Kind.NUMBER]
    compares_dates = is_typed and any(
        each.column.kind is Kind.DATE and each.thresholds for each in program.inputs
    )
    takes_spellings = helpers.get("category") or helpers.get("boolean")
    needs = [
        ("collections.abc", "Mapping", takes_spellings or "months" in keywords),
        ("collections.abc", "Sequence", keywords & {"edits", "patterns"}),
        ("datetime", "date", "date" in helpers or compares_dates),
        ("datetime", "datetime", "utc" in keywords),
        ("datetime", "timezone", "utc" in keywords),
        ("decimal", "Decimal", "codes" in keywords),
        ("enum", "Enum", helpers),
        ("math", "isnan", any(each.asks_if_missing for each in numbers)),
        ("math", "nan", numbers),
        ("typing", "Any", True),
        ("typing", "Literal", True),
        ("typing", "NamedTuple", len(program.outputs) > 1),
    ]
    names_of: dict[str, list[str]] = {}
    for module, name, is_needed in needs:
        if is_needed:
            names_of.setdefault(module, []).append(name)
    lines = [f"from {module} import {', '.join(names)}" for module, names in names_of.items()]
    if "date" in helpers or "grouped" in keywords:
        lines.insert(0, "import re")
    # Python 3.8 cannot evaluate `str | None` or `dict[str, float]`.
    has_new_types = program.can_abstain or "probabilities" in program.outputs
    if has_new_types or keywords or helpers.keys() & {"date", "category", "boolean"}:
        lines.insert(0, "from __future__ import annotations\n")
    return list(map(Code, lines))


def _values_for_helpers(columns: Sequence[Column]) -> dict[str, object]:
    patterns = [pattern for column in columns for pattern in column.date_format.patterns]
    return {
        "has_short_years": any("y" in pattern for pattern in patterns),
        "first_short_year": Code(FIRST_SHORT_YEAR),
        "exact_digits": Code(MOST_EXACT_DIGITS),
        "markers": set_of(MARKERS),
        "true_words": set_of(TRUE_WORDS),
        "false_words": set_of(FALSE_WORDS),
        "utc_offset": string(UTC_OFFSET),
        "iso_pattern": string(DateFormat().regex(ISO_PATTERN)),
    }


def emit(request: Request) -> dict[str, str]:
    options, labels = request.options, request.model.schema.labels
    program, is_typed = lower(request.model, options.outputs, SEMANTICS), options.inputs == "typed"
    syntax = PythonSyntax(program.columns, is_typed)
    steps = syntax.steps(program, depth=1)
    readings = (read_typed_cells if is_typed else read_any_cells)(program.inputs, syntax.variables)
    fields = [(Code(output), Code(_TYPES[output])) for output in program.outputs]
    returns = "Prediction" if len(fields) > 1 else fields[0][1]
    text = render(
        "python.jinja",
        banner=[comment(line) for line in banner_lines(request)],
        header=docstring(header(request, _contract(program, readings, is_typed), [program])),
        label_type=Code(bracketed("Label = Literal[", list(map(literal, labels)), "]", 0, last_comma=True)),
        columns=Code(_tuple([string(column.name) for column in program.columns])),
        attributes=_attributes(program.columns),
        fields=fields if len(fields) > 1 else [],
        returns=Code(f"{returns} | None" if program.can_abstain else returns),
        returns_bool=program.outputs == ("label",) and isinstance(labels[0], bool),
        imports=_imports(program, readings.helpers, is_typed),
        readings=readings.statements,
        helpers=readings.helpers,
        word_sets=syntax.word_sets,
        steps=steps,
        alias=options.name and Code(Names().variable(f"{options.name}_predict")),
        **_values_for_helpers(program.columns),
    )
    return {request.file_name: text}
