"""A header, a predictor and, if asked, a program around them."""

import re
from collections.abc import Mapping
from pathlib import Path

from id3gen.errors import InputError, quoted
from id3gen.limits import MAX_CELL_CHARACTERS
from id3gen.lower.layout import Semantics, lower
from id3gen.lower.predicates import Missing
from id3gen.lower.program import Compare, In, IsMissing, Predicate, Program
from id3gen.model.columns import MARKERS, Kind
from id3gen.model.formats import FIRST_SHORT_YEAR
from id3gen.model.outputs import Output
from id3gen.targets import Request, companions
from id3gen.targets.c import text as c_text
from id3gen.targets.c.fields import field_for
from id3gen.targets.c.reading import is_any, reading_of
from id3gen.targets.c.results import Results
from id3gen.targets.c.symbols import Symbols, prefix_for
from id3gen.targets.code import Code, chained, render
from id3gen.targets.header import Contract, as_text, banner_lines, header, outputs_in_words
from id3gen.targets.syntax import Syntax

_MOST_BYTES_IN_A_CHARACTER = 4


def semantics(numbers: str) -> Semantics:
    return Semantics(
        missing={
            Kind.NUMBER: Missing.SMALLEST if numbers == "int" else Missing.NAN,
            Kind.DATE: Missing.SMALLEST,
            Kind.CATEGORY: Missing.MEMBER,
            Kind.BOOLEAN: Missing.MEMBER,
        }
    )


class _C(Syntax):
    and_operator, or_operator = "&&", "||"

    def __init__(self, request: Request, program: Program) -> None:
        schema, numbers = request.model.schema, request.options.numbers
        self.symbols = symbols = Symbols(prefix_for(schema.name, request.options.name))
        self.results = Results(schema, program, symbols, numbers)
        self.fields = {each.column.name: field_for(each, symbols, numbers) for each in program.inputs}

    def compare(self, test: Compare) -> str:
        field = self.fields[test.column]
        return f"{field.value} {test.operator} {field.literal(test.bound)}"

    def is_in(self, test: In, depth: int) -> str:
        field = self.fields[test.column]
        symbols = [field.missing if value is None else field.members[value].symbol for value in test.values]
        operator, joiner = ("!=", "&&") if test.negated else ("==", "||")
        return chained((f"{field.value} {operator} {symbol}" for symbol in symbols), joiner, depth + 1)

    def needs_brackets(self, operand: Predicate, is_in_or: bool) -> bool:
        is_chain = isinstance(operand, In) and len(operand.values) > 1 and not operand.negated
        return is_chain or super().needs_brackets(operand, is_in_or)

    def is_missing(self, test: IsMissing) -> str:
        field = self.fields[test.column]
        if field.is_floating:
            return f"{'!' if test.negated else ''}{self.symbols.own['is_missing']}({field.value})"
        return f"{field.value} {'!=' if test.negated else '=='} {field.missing}"

    def answer(self, outputs: Mapping[str, Output] | None) -> str:
        return self.results.answer(outputs)


def _header_lines(request: Request, program: Program, own: Mapping[str, Code]) -> list[Code]:
    usage = f"{own['predict']}() takes a {own['row']} and returns {outputs_in_words(program.outputs)}."
    if program.can_abstain:
        usage += " It gives UNKNOWN for a value not seen in training."
        if "probability" in program.outputs:
            usage += " The probability of the label is then 0."
    usage += " It uses no heap and no library."
    if program.inputs:
        usage += " It reads:"
    return [c_text.comment(line) for line in header(request, Contract(usage, as_text, ""), [program])]


def _template_values(request: Request) -> dict[str, object]:
    options = request.options
    program = lower(request.model, options.outputs, semantics(options.numbers))
    syntax = _C(request, program)
    own, fields = syntax.symbols.own, list(syntax.fields.values())
    results = syntax.results
    return {
        "header": _header_lines(request, program, own),
        "banner": [c_text.comment(line) for line in banner_lines(request)],
        "own": own,
        "numbers": options.numbers,
        "main": options.main,
        "fields": fields,
        "readings": [reading_of(field, syntax.symbols) for field in fields],
        "kinds": {field.column.kind for field in fields},
        "has_floats": any(field.is_floating for field in fields),
        "has_categories": any(field.from_text for field in fields),
        "asks_if_missing": any(
            each.asks_if_missing and field.is_floating
            for each, field in zip(program.inputs, fields, strict=True)
        ),
        "labels": list(results.labels.values()),
        "rules": list(results.rules.values()),
        "unknown": results.unknown,
        "abstains": program.can_abstain,
        "outputs": program.outputs,
        "class_count": Code(len(results.labels)),
        "results": results.fields,
        "values": results.values,
        "returns_struct": results.is_struct,
        "returns": own["result"] if results.is_struct else results.fields[0].type,
        "is_answered": results.is_answered(),
        "steps": syntax.steps(program, depth=1),
        "is_any_marker": is_any(MARKERS, own["same"]),
        "cell_bytes": Code(_MOST_BYTES_IN_A_CHARACTER * MAX_CELL_CHARACTERS + 1),
        "first_short_year": Code(FIRST_SHORT_YEAR),
    }


def _header_file(file_name: str) -> str:
    name = companions("c", Path(file_name))[0].name
    if name == file_name or re.search(r"""["'\\]|\?\?""", name) or not name.isprintable():
        raise InputError(
            f"C cannot include a header beside {quoted(file_name)}. Choose a name such as model.c."
        )
    return name


def emit(request: Request) -> dict[str, str]:
    values = _template_values(request)
    declarations = render("c_header.jinja", **values)
    if not request.file_name:
        return {"": declarations + "\n" + render("c.jinja", **values, header_file=None)}
    header_file = _header_file(request.file_name)
    return {
        request.file_name: render("c.jinja", **values, header_file=Code(header_file)),
        header_file: declarations,
    }
