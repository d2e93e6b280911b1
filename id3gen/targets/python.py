"""A standalone Python module."""

import keyword
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from id3gen.lower.layout import Semantics, lower
from id3gen.lower.predicates import Missing
from id3gen.lower.program import Between, Compare, In, IsMissing, OrMissing, Predicate, Program
from id3gen.model.columns import FALSE_WORDS, MARKERS, TRUE_WORDS, Column, Kind
from id3gen.model.formats import FIRST_SHORT_YEAR, ISO_PATTERN, UTC_OFFSET, DateFormat
from id3gen.model.outputs import Output, Probabilities
from id3gen.model.values import Threshold
from id3gen.targets import Request
from id3gen.targets.code import LINE_WIDTH, Code, bracketed, render
from id3gen.targets.header import banner_lines, header, outputs_in_words
from id3gen.targets.names import Names
from id3gen.targets.syntax import Syntax
from id3gen.text import plain_number, visible

# A missing number is NaN, and anything else that is missing is None.
SEMANTICS = Semantics(
    missing={
        Kind.NUMBER: Missing.FAILS,
        Kind.DATE: Missing.RAISES,
        Kind.CATEGORY: Missing.MEMBER,
        Kind.BOOLEAN: Missing.MEMBER,
    }
)
# Names that the module itself uses, and one that linters find ambiguous.
_TAKEN = [*keyword.kwlist, "row", "predict", "date", "isnan", "nan", "re", "l"]


def _string(text: str) -> Code:
    return Code('"' + visible(text.replace("\\", "\\\\").replace('"', '\\"')) + '"')


def _literal(value: Output) -> str:
    if isinstance(value, Probabilities):
        return "{" + ", ".join(f"{_literal(label)}: {share!r}" for label, share in value.items()) + "}"
    return _string(value) if isinstance(value, str) else repr(value)


def _bound(value: Threshold) -> str:
    return _string(value.isoformat()) if isinstance(value, date) else plain_number(value)


def _set(texts: Iterable[str]) -> Code:
    return Code("{" + ", ".join(map(_string, texts)) + "}")


class _Python(Syntax):
    and_operator, or_operator = "and", "or"

    def __init__(self, columns: Sequence[Column]) -> None:
        scope = Names(_TAKEN)
        self.variables = {column.name: scope.variable(column.name) for column in columns}
        self._numbers = {column.name for column in columns if column.kind is Kind.NUMBER}

    def compare(self, test: Compare) -> str:
        return f"{self.variables[test.column]} {test.operator} {_bound(test.bound)}"

    def between(self, test: Between, depth: int) -> str:
        return f"{_bound(test.above.bound)} < {self.compare(test.at_most)}"

    def needs_brackets(self, operand: Predicate, is_in_or: bool) -> bool:
        return isinstance(operand, OrMissing)

    def is_in(self, test: In, depth: int) -> str:
        name, items = self.variables[test.column], list(map(_literal, test.values))
        if len(items) == 1:
            return f"{name} {'!=' if test.negated else '=='} {items[0]}"
        return bracketed(
            f"{name} {'not in' if test.negated else 'in'} {{", items, "}", depth, last_comma=True
        )

    def is_missing(self, test: IsMissing) -> str:
        name = self.variables[test.column]
        if test.column in self._numbers:
            return f"not isnan({name})" if test.negated else f"isnan({name})"
        return f"{name} is not None" if test.negated else f"{name} is None"

    def answer(self, outputs: Mapping[str, Output] | None) -> str:
        if outputs is None:
            return "None"
        values = ", ".join(map(_literal, outputs.values()))
        return values if len(outputs) == 1 else f"Prediction({values})"


def _own_markers(column: Column) -> str:
    text = "_MISSING"
    if fewer := sorted(set(MARKERS) - set(column.missing)):
        text += f" - {_set(fewer)}"
    if more := sorted(set(column.missing) - set(MARKERS)):
        text += f" | {_set(more)}"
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
        "spellings", "{}", [f"{_string(text)}: {_string(to)}" for text, to in column.aliases.items()]
    )
    add_collection(
        "edits", "[]", [f"({_string(old)}, {_string(new)})" for old, new in numbers.edits + dates.edits]
    )
    if numbers.thousands:
        keywords["thousands"] = f"thousands={_string(''.join(numbers.thousands))}"
        keywords["grouped"] = f"grouped={_string(numbers.grouped_pattern)}"
    if numbers.decimal != ".":
        keywords["decimal"] = f"decimal={_string(numbers.decimal)}"
    add_collection("patterns", "[]", [_string(dates.regex(pattern)) for pattern in dates.patterns])
    add_collection("months", "{}", [f"{_string(name)}: {month}" for name, month in dates.months.items()])
    if dates.utc:
        keywords["utc"] = "utc=True"
    return keywords


def _reading(column: Column, variable: str, keywords: Iterable[str]) -> Code:
    """The statements that read one column."""
    key = _string(column.name)
    if column.header:
        key = Code(f"{_string(column.header)} if {_string(column.header)} in row else {key}")
    arguments = ["row", key]
    if column.kind is Kind.BOOLEAN:
        arguments += map(_string, reversed(column.categories))
    arguments += keywords
    opening = f"{variable} = _{column.kind}("
    text = opening + ", ".join(arguments) + ")"
    if len(text) > LINE_WIDTH - 4:
        text = opening + "".join(f"\n        {each}," for each in arguments) + "\n    )"
    if column.kind is Kind.NUMBER and column.sentinels:
        sentinels = ", ".join(map(plain_number, column.sentinels))
        text += f"\n    if {variable} in {{{sentinels}}}:\n        {variable} = nan"
    return Code(text)


def _docstring(request: Request, program: Program) -> Code:
    usage = f"predict(row) returns {outputs_in_words(program.outputs)}"
    usage += ", or None for a value not seen in training." if program.can_abstain else "."
    if program.inputs:
        usage += (
            " The row maps these names to values or to raw CSV text. None, NaN and empty text are missing."
        )
    text = "\n".join(header(request, usage, [program]))
    return Code(text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"'))


def _comment(line: str) -> Code:
    # In a first comment, `coding:` would set the file's encoding.
    return Code(re.sub(r"(?<=coding)(?=[:=])", " ", f"# {line}".rstrip()))


def emit(request: Request) -> dict[str, str]:
    options = request.options
    program = lower(request.model, options.outputs, SEMANTICS)
    syntax = _Python(program.columns)
    readings = []
    keywords_of_kind: dict[str, set[str]] = {}
    for column in program.columns:
        keywords = _keywords(column)
        readings.append(_reading(column, syntax.variables[column.name], keywords.values()))
        keywords_of_kind.setdefault(column.kind, set()).update(keywords)
    label_type = type(request.model.schema.labels[0]).__name__
    types = {
        "label": label_type,
        "probability": "float",
        "rule": "str",
        "risk": "float",
        "probabilities": f"dict[{label_type}, float]",
    }
    fields = [(Code(output), Code(types[output])) for output in program.outputs]
    returns = "Prediction" if len(fields) > 1 else fields[0][1]
    patterns = [pattern for column in program.columns for pattern in column.date_format.patterns]
    text = render(
        "python.jinja",
        banner=[_comment(line) for line in banner_lines(request)],
        header=_docstring(request, program),
        fields=fields if len(fields) > 1 else [],
        returns=Code(f"{returns} | None" if program.can_abstain else returns),
        readings=readings,
        steps=syntax.steps(program, depth=1),
        alias=options.name and Code(Names().variable(f"{options.name}_predict")),
        keywords_of_kind=keywords_of_kind,
        needs_isnan=any(each.asks_if_missing and each.column.kind is Kind.NUMBER for each in program.inputs),
        has_short_years=any("y" in pattern for pattern in patterns),
        first_short_year=Code(FIRST_SHORT_YEAR),
        markers=_set(MARKERS),
        true_words=_set(TRUE_WORDS),
        false_words=_set(FALSE_WORDS),
        utc_offset=_string(UTC_OFFSET),
        iso_pattern=_string(DateFormat().regex(ISO_PATTERN)),
    )
    return {request.file_name: text}
