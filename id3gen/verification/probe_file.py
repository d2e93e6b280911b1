"""The rows as CSV, each with the outputs that are expected of it, for the user's own tests."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from id3gen import csv_text
from id3gen.errors import InputError
from id3gen.model.columns import Column, Kind
from id3gen.model.names import distinct_names
from id3gen.model.outputs import answers_in_columns, output_names
from id3gen.model.values import Value, label_text
from id3gen.score.router import Router
from id3gen.targets import TARGETS, TEMPLATE
from id3gen.verification.contract import with_plain_texts, within_contract
from id3gen.verification.expected import leaves_of
from id3gen.verification.job import Job
from id3gen.verification.rows import Rows
from id3gen.verification.spellings import as_text
from id3gen.verification.typed_rows import typed_rows

_Lines = tuple[Rows, Iterable[Iterable[object]]]
"""The rows, and the cells of each in the file."""


def _as_trained(column: Column, cell: object) -> str:
    text = as_text(column, cell)
    # -inf is our own spelling of a number, and has to read back as one.
    return text if isinstance(cell, float | timedelta) else csv_text.inert(text)


def _plain(column: Column, cell: object) -> str:
    return label_text(cell) if isinstance(cell, float | bool) else _as_trained(column, cell)


def _input(column: Column, value: Value) -> str:
    if column.kind is Kind.BOOLEAN and value is not None:
        return _plain(column, column.is_true(value))
    return _plain(column, value)


def _of_inputs(job: Job) -> _Lines:
    """A template's program has a typed value for each of the model's columns."""
    columns, rows = job.model.schema.columns, typed_rows(job)
    return rows, (
        [_input(column, column.read(row[column.name_in_table])) for column in columns] for row in rows
    )


def _of_cells(job: Job, languages: Sequence[str]) -> _Lines:
    """They suit the language that takes the fewest spellings."""
    if not all(TARGETS[lang].reads_text for lang in languages):
        rows, spelled = typed_rows(job), _plain
    elif "sql" in languages:
        rows, spelled = with_plain_texts(job, within_contract(job, job.probes)) + job.data, _as_trained
    else:
        rows, spelled = job.rows, _as_trained
    return rows, rows.converted(spelled).tuples()


def probes_csv(job: Job, languages: Sequence[str]) -> str:
    model, outputs = job.model, job.options.outputs
    expected, taken = answers_in_columns(model, outputs), [*model.schema.taken_names, *model.schema.column]
    names = distinct_names([f"expected_{name}" for name in output_names(model.schema, outputs, taken)], taken)
    if TEMPLATE in languages:
        inputs, (rows, lines) = list(model.schema.column), _of_inputs(job)
    else:
        inputs, (rows, lines) = list(model.schema.cells), _of_cells(job, languages)
    texts = [csv_text.line([*map(csv_text.inert, inputs), *names])]
    for cells, leaf in zip(lines, leaves_of(Router(model), rows), strict=True):
        # A row of the user's may be one that the code should refuse.
        if not isinstance(leaf, InputError):
            texts.append(csv_text.line([*map(str, cells), *csv_text.answer_cells(expected[leaf])]))
    return "".join(texts)
