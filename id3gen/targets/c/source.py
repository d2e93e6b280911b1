"""A header, a predictor and, if asked, a program around them."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from id3gen.errors import InputError, quoted
from id3gen.limits import MAX_CELL_CHARACTERS
from id3gen.lower.layout import Semantics, lower
from id3gen.lower.predicates import Missing
from id3gen.lower.program import Program
from id3gen.model.columns import Column, Kind, Part
from id3gen.model.enumerators import category_orders
from id3gen.model.formats import FIRST_SHORT_YEAR
from id3gen.options import CodeOptions
from id3gen.targets import Request, companions
from id3gen.targets.c import text as c_text
from id3gen.targets.c.fields import (
    INTEGER_BITS,
    Field,
    field_for,
    largest_integer,
    number_type,
    sentinels_that_fit,
)
from id3gen.targets.c.reading import GAPS, TRUTHS, reading_of
from id3gen.targets.c.results import Results
from id3gen.targets.c.symbols import Symbols, prefix_for
from id3gen.targets.c.syntax import CSyntax
from id3gen.targets.c.table import Table
from id3gen.targets.code import Code, bracketed, render
from id3gen.targets.header import Contract, also_missing, as_typed, banner_lines, header, outputs_in_words
from id3gen.text import plain_number

_MOST_BYTES_IN_A_CHARACTER = 4


def _semantics(options: CodeOptions) -> Semantics:
    # A table's loop keeps the missing integer out of its comparisons itself.
    for_integers = Missing.NAN if options.form == "table" else Missing.SMALLEST
    for_amounts = for_integers if options.numbers in INTEGER_BITS else Missing.NAN
    return Semantics(
        missing={
            Kind.NUMBER: for_amounts,
            Kind.DURATION: for_amounts,
            Kind.DATE: for_integers,
            Kind.TIME: for_integers,
            Kind.CATEGORY: Missing.MEMBER,
            Kind.BOOLEAN: Missing.MEMBER,
        }
    )


def _kinds_of_fields(columns: Sequence[Column]) -> set[Kind]:
    """A duration's field is a number."""
    return {Kind.NUMBER if column.kind.is_amount else column.kind for column in columns}


def _terms(options: CodeOptions, columns: Sequence[Column], own: Mapping[str, Code]) -> str:
    kinds, missing = _kinds_of_fields(columns), _semantics(options).missing
    sentences = [f"{own['ROW_INIT']} makes every field missing."]
    if Kind.NUMBER in kinds and options.numbers in INTEGER_BITS:
        largest = largest_integer(options.numbers)
        sentences.append(f"Numbers are whole, from -{largest:,} to {largest:,}.")
    for kind, macro in ((Kind.NUMBER, "MISSING"), (Kind.DATE, "NO_DATE"), (Kind.TIME, "NO_TIME")):
        if kind in kinds:
            effect = (
                "is less than any other, except in a copy named ..._or_max"
                if missing[kind] is Missing.SMALLEST
                else "fails every comparison, so passes one under !"
            )
            sentences.append(f"A missing {kind} is {own[macro]}, and {effect}.")
    if not all(kind.ordered for kind in kinds):
        sentences.append("A category may also be MISSING or UNSEEN, which equal none of the others.")
    return " ".join(sentences)


def _takes(numbers: str, column: Column) -> str:
    """A number that means missing is not mentioned if the field cannot hold it."""
    if column.part:
        return "0 to 23" if column.part is Part.HOUR else "Monday to Sunday"
    if column.kind.is_seconds:
        return f"{as_typed(column)}, in seconds"
    if column.kind is Kind.NUMBER:
        return "number" + also_missing(list(map(plain_number, sentinels_that_fit(column, numbers))))
    return as_typed(column)


def _header_lines(
    request: Request, program: Program, results: Results, own: Mapping[str, Code]
) -> list[Code]:
    returned = outputs_in_words(request.model.schema, program.outputs)
    usage = f"{own['predict']}() takes a {own['row']} and returns {returned}."
    if results.number and results.number.scale:
        usage += f" The number is multiplied by {own['SCALE']}, which makes it whole."
    if program.can_abstain:
        usage += " It gives UNKNOWN for a value not seen in training."
        if "probability" in program.outputs:
            usage += " The probability of the label is then 0."
    usage += " It uses no heap and no library."
    if program.inputs:
        usage += " It reads:"
    contract = Contract(
        usage,
        partial(_takes, request.options.numbers),
        _terms(request.options, program.columns, own),
        takes_parts=True,
    )
    return [c_text.comment(line) for line in header(request, contract, [program])]


def _row_init(own: Mapping[str, Code], fields: Sequence[Field]) -> Code:
    values: list[str] = [field.missing for field in fields] or ["0"]
    return Code(bracketed(f"#define {own['ROW_INIT']} {{", values, "}", depth=0).replace("\n", " \\\n"))


def _result_values(program: Program, results: Results, own: Mapping[str, Code]) -> dict[str, object]:
    return {
        "outputs": program.outputs,
        "abstains": program.can_abstain,
        "number": results.number,
        "labels": results.labels,
        "rules": results.rules,
        "reason_type": results.reason_type,
        "class_places": Code(results.class_places),
        "unused_places": results.unused_places if "probabilities" in program.outputs else [],
        "results": results.fields,
        "values": results.values,
        "returns_struct": results.is_struct,
        "returns": own["result"] if results.is_struct else results.fields[0].type,
        "is_answered": results.is_answered(),
    }


def _text_values(options: CodeOptions, fields: Sequence[Field], symbols: Symbols) -> dict[str, object]:
    readings = [reading_of(field, symbols) for field in fields]
    converts = options.inputs != "typed" and any(field.from_text for field in fields)
    return {
        "readings": readings,
        "cell_kinds": {field.column.cell_kind for field in fields},
        "converts_in_header": converts,
        "gaps": GAPS,
        "truths": TRUTHS,
        "cell_bytes": Code(_MOST_BYTES_IN_A_CHARACTER * MAX_CELL_CHARACTERS + 1),
        "first_short_year": Code(FIRST_SHORT_YEAR),
    }


def _template_values(request: Request) -> dict[str, object]:
    model, options = request.model, request.options
    program = lower(model, options.outputs, _semantics(options))
    symbols, orders = Symbols(prefix_for(model.schema.name, options.name)), category_orders(model)
    results = Results(model, program, symbols, options.numbers)
    if results.number:
        program = results.number.with_true_numbers(program)
    field_of = {
        each.column.name: field_for(each, symbols, options.numbers, orders) for each in program.inputs
    }
    symbols.add_private_names()
    own, fields, syntax = symbols.own, list(field_of.values()), CSyntax(field_of, results, symbols)
    table = Table(program, field_of, results, symbols, syntax) if options.form == "table" and fields else None
    steps = [] if table else syntax.steps(program, depth=1)
    return {
        "banner": [c_text.comment(line) for line in banner_lines(request)],
        "header": _header_lines(request, program, results, own),
        "own": own,
        "numbers": options.numbers,
        "number_type": number_type(options.numbers),
        "largest": Code(largest_integer(options.numbers)) if options.numbers in INTEGER_BITS else None,
        "has_small_enums": options.numbers in ("int8", "int16"),
        "main": options.main,
        "fields": fields,
        "row_init": _row_init(own, fields),
        "kinds": _kinds_of_fields(program.columns),
        "has_floats": any(field.is_floating for field in fields)
        or (results.number and not results.number.scale),
        "table": table,
        "steps": steps,
        "switches": list(syntax.switches.values()),
        "uses_is_missing": any(
            each.asks_if_missing and field_of[each.column.name].is_floating for each in program.inputs
        ),
        **_result_values(program, results, own),
        **_text_values(options, fields, symbols),
    }


def _checked_for_include(name: str, file_name: str) -> Code:
    if re.search(r"""["'\\]|\?\?""", name) or not name.isprintable():
        raise InputError(
            f"C cannot include a header beside {quoted(file_name)}. Choose a name such as model.c."
        )
    return Code(name)


def emit(request: Request) -> dict[str, str]:
    values, name = _template_values(request), request.file_name
    headers = [path.name for path in companions("c", Path(name))] if name else []
    if name and not headers:
        return {name: render("c_header.jinja", **values, is_header_only=True, header_file=None)}
    values["is_header_only"] = False
    declarations = render("c_header.jinja", **values)
    if not name:
        return {"": declarations + "\n" + render("c.jinja", **values, header_file=None)}
    return {
        name: render("c.jinja", **values, header_file=_checked_for_include(headers[0], name)),
        headers[0]: declarations,
    }
