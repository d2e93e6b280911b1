"""A SQL query, view or CASE expression."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from id3gen.errors import InputError, listed
from id3gen.lower.layout import lower_each_column
from id3gen.lower.program import In, Program, columns_tested
from id3gen.model.columns import FALSE_WORDS, MARKERS, TRUE_WORDS, Column, Kind
from id3gen.model.outputs import output_columns, output_names
from id3gen.model.schema import Schema, unused_name
from id3gen.model.sentences import spoken
from id3gen.targets import Request
from id3gen.targets.code import Code, indent, render
from id3gen.targets.header import Contract, as_text, banner_lines, header, outputs_in_words
from id3gen.targets.names import Names
from id3gen.targets.sql.dialects import Dialect, dialect_named
from id3gen.targets.sql.reading import Reader
from id3gen.targets.sql.spelling import BREAK, Speller, SqlSyntax, on_one_line, semantics, table_parts
from id3gen.targets.syntax import SpelledStep

_INLINE_NESTING = 3
"""Levels that the cleaning takes when it stands inside each test."""


class _SpelledInput(NamedTuple):
    alias: Code
    read: Code
    text: Code
    is_number: bool
    place: Code


class _SpelledOutput(NamedTuple):
    name: Code
    steps: list[SpelledStep]
    inputs: list[_SpelledInput]


def table_of(schema: Schema, given: str | None) -> list[str]:
    """The parts of the table's name. The training file's stem may hold dots that part nothing."""
    return table_parts(given) if given and given != schema.name else [schema.name]


def name_in_table(column: Column, dialect: Dialect) -> str:
    return (column.header if dialect.keeps_header_padding else column.header.strip()) or column.name


def _comment(line: str) -> Code:
    # In Spark, ${name} is substituted, and a final backslash continues the comment.
    line = line.replace("${", "$ {")
    if line.endswith("\\"):
        line += " ."
    return Code(f"-- {line}".rstrip())


def _refuse_clashes(schema: Schema, columns: Sequence[Column], dialect: Dialect) -> None:
    def as_stored(name: str) -> bytes:
        return (name.encode().lower() if dialect.names_ignore_case else name.encode())[: dialect.name_bytes]

    alike: dict[bytes, set[str]] = {}
    for name in schema.taken_names:
        alike.setdefault(as_stored(name), set()).add(name)
    for column in columns:
        if len(names := alike[as_stored(column.name)]) > 1:
            raise InputError(
                f"{dialect.title} cannot tell the columns {listed(sorted(names))} apart. Rename one."
            )


def _dialect_for(request: Request) -> Dialect:
    dialect = dialect_named(request.options.dialect)
    # In SQLite, a column named true or false hides the keyword.
    if dialect.is_portable and {"true", "false"} & {
        name.lower() for name in request.model.schema.taken_names
    }:
        return replace(dialect, booleans=("(1 = 0)", "(1 = 1)"))
    return dialect


class _Query(SqlSyntax):
    """A CASE for each output column. Inputs are cleaned once and named, or else cleaned inside each test."""

    def __init__(self, request: Request) -> None:
        options, self.schema = request.options, request.model.schema
        self.dialect = _dialect_for(request)
        super().__init__(Speller(self.dialect), self._tested_value)
        self.is_inline = options.form == "case"
        nesting = self.dialect.max_nesting - 1 - (_INLINE_NESTING if self.is_inline else 0)
        self.programs = lower_each_column(request.model, options.outputs, semantics(nesting))
        inputs = [each for program in self.programs for each in program.inputs]
        self.columns = columns_tested(self.schema, self.programs)
        _refuse_clashes(self.schema, self.columns, self.dialect)
        self._needs_markers = {each.column.name for each in inputs if each.tells_missing_from_unseen}
        sizes = (abs(bound) for each in inputs for bound in each.thresholds if isinstance(bound, float))
        self._reader = Reader(self.speller, largest_threshold=max(sizes, default=0))

        self.table = table_of(self.schema, options.table)
        self.view = table_parts(options.name) if options.name else [f"{self.table[-1]}_scored"]
        self.clean, self.cell, self.row = (
            unused_name(name, self.schema.table_columns) for name in ("clean", "cell", "t")
        )
        aliases = Names(reserved=["true", "false"])  # SQLite renames a subquery's columns of these names.
        self._alias = {
            column.name: self.speller.name(aliases.variable(column.name)) for column in self.columns
        }
        self.binding = "inline" if self.is_inline or not self.columns else self.dialect.binding

    def _in_table(self, column: Column) -> str:
        table = self.speller.name(self.table[-1]) if self.is_inline else self.row
        return f"{table}.{self.speller.name(name_in_table(column, self.dialect))}"

    def _read(self, column: Column) -> str:
        text = None
        if self.dialect.shares_text and not self.is_inline:
            text = f"{self.cell}.{self._alias[column.name]}"
        read = self._reader.read(
            column, self._in_table(column), text, markers=column.name in self._needs_markers
        )
        # The json binding makes bytes of the text, which are exact already.
        return read if column.kind.ordered or self.binding == "json" else self.dialect.exact.format(read)

    def _is_tested_by_words(self, column: Column) -> bool:
        """Inside a test, listing a boolean's words is shorter than reading it first."""
        is_plain = (
            column.name not in self._needs_markers and not column.spellings and column.missing == MARKERS
        )
        return self.is_inline and column.kind is Kind.BOOLEAN and is_plain

    def _tested_value(self, name: str) -> str:
        column = self.schema.column[name]
        if self._is_tested_by_words(column):
            return self.dialect.exact.format(f"LOWER({self._reader.text_of(column, self._in_table(column))})")
        return on_one_line(self._read(column)) if self.is_inline else f"{self.clean}.{self._alias[name]}"

    def is_in(self, test: In, depth: int) -> str:
        column = self.schema.column[test.column]
        if self._is_tested_by_words(column):
            words_of = dict(zip(column.categories, (FALSE_WORDS, TRUE_WORDS), strict=True))
            words = [word for category in words_of if category in test.values for word in words_of[category]]
            test = replace(test, values=tuple(sorted(words)))
        return super().is_in(test, depth)

    def inputs(self, columns: Sequence[Column], depth: int) -> list[_SpelledInput]:
        def laid_out(sql: str, depth: int) -> Code:
            return Code(sql.replace(BREAK, "\n" + indent(depth)))

        return [
            _SpelledInput(
                alias=Code(self._alias[column.name]),
                read=laid_out(self._read(column), depth),
                text=laid_out(self._reader.text_of(column, self._in_table(column)), depth + 1),
                is_number=column.kind is Kind.NUMBER,
                place=Code(place),
            )
            for place, column in enumerate(columns)
        ]

    def output(self, name: str, program: Program) -> _SpelledOutput:
        depth = 1 if self.is_inline else 2
        if self.binding == "subquery":
            depth += 1
        steps = self.steps(program, depth)
        answers = self.dialect.in_one_case([step.answer for step in steps])
        is_lone_text = (
            not program.inputs and program.outputs == ("label",) and isinstance(self.schema.labels[0], str)
        )
        if is_lone_text and self.dialect.is_portable:
            # Engines that would read the literal otherwise have no such type, and so refuse it.
            answers = [self.dialect.text.format(answer) for answer in answers]
        steps = [step._replace(answer=Code(answer)) for step, answer in zip(steps, answers, strict=True)]
        return _SpelledOutput(Code(self.speller.name(name)), steps, self.inputs(program.columns, 3))


def _usage(query: _Query, outputs: Sequence[str], names: Sequence[str]) -> str:
    usage = f"For {query.dialect.title}"
    if query.dialect.is_portable:
        usage += "; with --dialect it is shorter and faster"
    if query.is_inline:
        usage += f". Gives {outputs_in_words(outputs)}."
    else:
        usage += f". Gives the table's columns, then {', '.join(names)}."
    for column, name in zip(output_columns(query.schema, outputs), names, strict=True):
        if column.label is not None and name != column.plain_name:
            usage += f" {name} is for {spoken(column.label)}."
    if any(program.can_abstain for program in query.programs):
        usage += " NULL is for a value not seen in training."
    if query.columns:
        usage += " Reads these, typed or as text. NULL, NaN and empty text are missing"
        if query.dialect.junk_is_missing and any(column.kind.ordered for column in query.columns):
            usage += ", and so is junk in a number or date"
        usage += "."
    return usage


def emit(request: Request) -> dict[str, str]:
    query, options = _Query(request), request.options
    names = output_names(
        query.schema, options.outputs, query.schema.taken_names, query.dialect.barred_from_names
    )
    usage = _usage(query, options.outputs, names)
    text = render(
        "sql.jinja",
        header=[_comment(line) for line in header(request, Contract(usage, as_text, ""), query.programs)],
        banner=[_comment(line) for line in banner_lines(request)],
        form=options.form,
        binding=query.binding,
        shares_text=query.dialect.shares_text,
        is_portable=query.dialect.is_portable,
        lateral=[Code(part) for part in query.dialect.lateral],
        outputs=[query.output(name, program) for name, program in zip(names, query.programs, strict=True)],
        inputs=query.inputs(query.columns, 2 if query.binding in ("struct", "json") else 1),
        table=Code(query.speller.dotted_name(query.table)),
        view=Code(query.speller.dotted_name(query.view)),
        clean=Code(query.clean),
        cell=Code(query.cell),
        row=Code(query.row),
    )
    return {request.file_name: text}
