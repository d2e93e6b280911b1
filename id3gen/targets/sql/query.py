"""A SQL query, view, dbt model or CASE expression."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from id3gen.lower.layout import lower, lower_each_column
from id3gen.lower.program import Program
from id3gen.model.columns import Column
from id3gen.model.outputs import output_columns, output_names
from id3gen.model.schema import unused_name
from id3gen.model.sentences import spoken
from id3gen.targets import Request
from id3gen.targets.code import Code, render
from id3gen.targets.header import Contract, banner_lines, header, outputs_in_words
from id3gen.targets.sql.answers import Answers
from id3gen.targets.sql.dialect import Dialect
from id3gen.targets.sql.dialects import dialect_named
from id3gen.targets.sql.inputs import what_it_takes
from id3gen.targets.sql.naming import view_of
from id3gen.targets.sql.spelling import BREAK, Speller, comment
from id3gen.targets.sql.syntax import SqlSyntax, case_lines, semantics
from id3gen.targets.sql.table import CleanedInputs, Table
from id3gen.targets.sql.terms import terms
from id3gen.targets.syntax import SpelledStep

_DBT_TABLE = BREAK
"""Holds the table's place while the rest of a dbt model is escaped."""


class _Case(NamedTuple):
    """It has `lines`, or else it is a `constant`."""

    name: Code
    lines: list[Code]
    cleaned: CleanedInputs | None
    """The inputs that it cleans in a subquery of its own."""
    constant: SpelledStep | None = None


def _dialect_for(request: Request) -> Dialect:
    dialect = dialect_named(request.options.dialect)
    names = [*request.model.schema.taken_names, *(pair.rpartition("=")[2] for pair in request.options.rename)]
    # In SQLite, a column named true or false hides the keyword.
    if dialect.casts.is_loosely_typed and {"true", "false"} & set(map(str.lower, names)):
        booleans = ("(1 = 0)", "(1 = 1)") if dialect.is_portable else dialect.booleans
        return replace(dialect, booleans=booleans, has_is_not_true=False)
    return dialect


class _Query:
    def __init__(self, request: Request) -> None:
        model, options = request.model, request.options
        self.speller = Speller(_dialect_for(request), exact_answers=model.schema.predicts_numbers)
        self.table = Table(request, self.speller)
        self.names = output_names(
            model.schema, options.outputs, self.table.taken_names, self.speller.dialect.barred_from_names
        )
        self.answers: Answers | None = None
        """With several outputs, one CASE picks a row of these."""
        self._has_text_labels = any(isinstance(label, str) for label in model.schema.labels)
        for_sql = semantics(self.table.max_nesting)
        can_share_a_tree = len(self.names) > 1 and not self.table.is_inline
        whole = lower(model, options.outputs, for_sql) if can_share_a_tree else None
        if whole and whole.inputs:
            name = unused_name("answers", [*self.table.parts, *self.table.taken_names])
            self.programs, self.answers = [whole], Answers(whole, name, self.names, self.speller)
        else:
            self.programs = lower_each_column(model, options.outputs, for_sql)
        self.table.prepare(self.programs)

    def cases(self) -> list[_Case]:
        names = [self.answers.key] if self.answers else self.names
        return [self._case(*pair) for pair in zip(names, self.programs, strict=True)]

    def cleaned_in_from(self) -> CleanedInputs:
        """Under the subquery binding, each CASE has its own instead."""
        table = self.table
        if table.binding == "subquery":
            return CleanedInputs([], [])
        depth = 2 if table.binding in ("struct", "json") else 1
        return table.cleaned(table.columns, depth, text_depth=3 if table.binding == "struct" else depth)

    def _case(self, name: str, program: Program) -> _Case:
        dialect, table = self.speller.dialect, self.table
        cleaned = (
            table.cleaned(program.columns, depth=3, text_depth=4) if table.binding == "subquery" else None
        )
        if cleaned and cleaned.inputs:
            depth = 3
        elif table.is_inline or self.answers:
            depth = 1
        else:
            depth = 2
        steps = SqlSyntax(self.speller, table.tests_of).steps(program, depth)
        if self.answers:
            steps = self.answers.numbered(steps)
        answers = dialect.in_one_case([step.answer for step in steps])
        if (
            dialect.is_portable
            and not program.inputs
            and program.outputs == ("label",)
            and self._has_text_labels
        ):
            # Engines that would read the literal otherwise have no such type, and so refuse it.
            answers = [dialect.text.format(answer) for answer in answers]
        steps = [step._replace(answer=Code(answer)) for step, answer in zip(steps, answers, strict=True)]
        if not program.inputs:
            return _Case(Code(self.speller.name(name)), [], None, steps[0])
        lines = case_lines(table.guards(program.columns), steps, depth)
        return _Case(Code(self.speller.name(name)), list(lines), cleaned)


def _usage(request: Request, query: _Query) -> str:
    outputs = request.options.outputs
    usage = f"For {query.speller.dialect.title}."
    if query.table.is_inline:
        usage += f" Gives {outputs_in_words(request.model.schema, outputs)}."
    else:
        usage += f" Gives the table's columns, then {', '.join(query.names)}."
    for column, name in zip(output_columns(request.model.schema, outputs), query.names, strict=True):
        if column.label is not None and name != column.plain_name:
            usage += f" {name} is for {spoken(column.label)}."
    if any(program.can_abstain for program in query.programs):
        usage += " NULL is for a value not seen in training."
    return f"{usage} It reads:" if query.table.columns else usage


def _as_dbt_model(text: str, table: Sequence[str]) -> str:
    """dbt renders the whole file as a template, so users' text must open no tag, and keep its line ends."""
    text = re.sub(r"\{(?=[{%#])", "{{ '{' }}", text).replace("\r", r"{{ '\r' }}")
    names = ", ".join(map(ascii, map(str, table[-2:])))
    return text.replace(_DBT_TABLE, f"{{{{ {'source' if len(table) > 1 else 'ref'}({names}) }}}}")


def emit(request: Request) -> dict[str, str]:
    query, options = _Query(request), request.options
    table, speller = query.table, query.speller
    cleaning = speller.dialect.cleaning

    def takes(column: Column) -> str:
        return table.other_name(column) + what_it_takes(column, table.level(column))

    contract = Contract(_usage(request, query), takes, terms(request.options.inputs, table, speller.dialect))
    create_view = ""
    if options.form == "view":
        create_view = speller.dialect.create_view.format(
            speller.dotted_name(view_of(table.parts, options.name))
        )
    text = render(
        "sql.jinja",
        banner=[comment(line) for line in banner_lines(request)],
        header=[comment(line) for line in header(request, contract, query.programs)],
        form=options.form,
        create_view=Code(create_view),
        cases=query.cases(),
        answers=query.answers and query.answers.spelled(),
        binding=table.binding,
        cleaned=query.cleaned_in_from(),
        needs_fence=speller.dialect.is_portable or cleaning.binding == "lateral",
        lateral=[Code(part) for part in cleaning.lateral],
        table=Code(_DBT_TABLE if options.form == "dbt" else speller.dotted_name(table.parts)),
        clean=Code(table.clean),
        cell=Code(table.texts),
        row=Code(table.row),
    )
    if create_view:
        text = text.removesuffix("\n") + ";\n"
    return {request.file_name: _as_dbt_model(text, table.parts) if options.form == "dbt" else text}
