"""Nested IFs for row 2 of a table whose headings are in row 1. Several outputs are parted by tabs."""

from collections.abc import Mapping, Sequence

from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.lower.category_texts import category_texts
from id3gen.lower.layout import Semantics, lower_each_column
from id3gen.lower.markers import refuse_markers_that_are_values
from id3gen.lower.predicates import Missing
from id3gen.lower.program import Compare, In, IsMissing, OrMissing, Predicate, Program, columns_tested
from id3gen.model.columns import Kind, one_for_each_cell
from id3gen.model.outputs import Output, Probabilities
from id3gen.model.schema import Schema
from id3gen.targets import Request
from id3gen.targets.spreadsheet.cells import Cell
from id3gen.targets.spreadsheet.guards import guards_for, refuse_categories_that_trim_merges
from id3gen.targets.spreadsheet.text import all_of, any_of, column_letters, nesting, number, string
from id3gen.targets.syntax import Syntax

_SEMANTICS = Semantics(missing={kind: Missing.RAISES if kind.ordered else Missing.MEMBER for kind in Kind})
_MOST_CHARACTERS = 8192
_MOST_LEVELS = 64
_MOST_COLUMNS = 16_384


class _FormulaSyntax(Syntax):
    def __init__(self, cells: Mapping[str, Cell]) -> None:
        self._cells = cells

    def compare(self, test: Compare) -> str:
        return self._cells[test.column].compare(test)

    def is_in(self, test: In, depth: int) -> str:
        is_in = self._cells[test.column].is_in(test)
        return f"NOT({is_in})" if test.negated else is_in

    def is_missing(self, test: IsMissing) -> str:
        cell = self._cells[test.column]
        if not cell.column.kind.ordered:
            return self.is_in(test.as_in, depth=0)
        return cell.is_present() if test.negated else f"NOT({cell.is_present()})"

    def conjunction(self, operands: list[str], depth: int) -> str:
        return all_of(operands)

    def or_missing(self, test: OrMissing, depth: int) -> str:
        return any_of([self.is_missing(IsMissing(test.column)), self.test(test.operand, depth)])

    def needs_brackets(self, operand: Predicate, is_in_or: bool) -> bool:
        return False

    def comment(self, line: str) -> str:
        """A test that always holds, since N gives 0 for any text."""
        return f"N({string(line)})=0"

    def answer(self, outputs: Mapping[str, Output] | None, depth: int) -> str:
        (value,) = outputs.values() if outputs else [""]
        assert value is not None and not isinstance(value, Probabilities)
        if isinstance(value, str):
            return string(value)
        return number(value) if isinstance(value, float) else str(value).upper()


def headings(schema: Schema) -> list[str]:
    """The table's columns, from A on."""
    return list(dict.fromkeys(schema.taken_names))


def _nested_ifs(syntax: _FormulaSyntax, program: Program) -> str:
    pieces, open_ifs = [], [0]
    for step in syntax.steps(program, depth=0):
        if step.test:
            pieces.append(f"IF({all_of([step.heading, step.test]) if step.heading else step.test},")
            open_ifs[-1] += 1
        if step.kind == "open":
            open_ifs.append(0)
        elif step.kind == "otherwise":
            pieces.append(step.answer + ")" * open_ifs.pop())
        else:
            pieces.append(f"{step.answer},")
    return "".join(pieces)


def _check_size(formula: str) -> None:
    sizes = [
        (len(formula.encode("utf-16-le")) // 2, _MOST_CHARACTERS, "characters"),
        (nesting(formula), _MOST_LEVELS, "levels of nested functions"),
    ]
    for size, limit, unit in sizes:
        if size > limit:
            raise InputError(
                f"The formula would have {size:,} {unit}, and Excel allows {limit:,}. "
                f"Train a smaller tree with {option('max_rules')}."
            )


def _cells(request: Request, programs: Sequence[Program]) -> dict[str, Cell]:
    schema, inputs = request.model.schema, request.options.inputs
    columns = columns_tested(schema, programs)
    refuse_markers_that_are_values(columns, inputs)
    places = {name: place for place, name in enumerate(headings(schema))}
    if len(places) >= _MOST_COLUMNS:
        raise InputError(f"A sheet has {_MOST_COLUMNS:,} columns, which leaves none for the formula.")
    return {
        column.name: Cell(
            column, column_letters(places[column.name_in_table]), category_texts(column, inputs)
        )
        for column in columns
    }


def emit(request: Request) -> dict[str, str]:
    options = request.options
    if request.banner:
        raise InputError(f"A formula has no place for {option('banner')}.")
    programs = lower_each_column(request.model, options.outputs, _SEMANTICS)
    cells = _cells(request, programs)
    for cell in cells.values():
        refuse_categories_that_trim_merges(cell)
    formulas = []
    for program in programs:
        formula = _nested_ifs(_FormulaSyntax(cells), program)
        if options.inputs != "typed" and program.inputs:
            guards = [
                guard for each in one_for_each_cell(program.columns) for guard in guards_for(cells[each.name])
            ]
            formula = f"IF({all_of(guards)},{formula},NA())"
        formulas.append(f"={formula}")
        _check_size(formulas[-1])
    return {request.file_name: "\t".join(formulas) + "\n"}
