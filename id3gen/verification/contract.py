"""Probe rows within what a query's header promises to take, which is less than the model takes."""

import math

from id3gen.model.columns import Column, Kind
from id3gen.targets.sql.categories import markers_of
from id3gen.targets.sql.dialects import dialect_named
from id3gen.targets.sql.inputs import Level, level_of
from id3gen.verification.job import Job
from id3gen.verification.rows import Rows
from id3gen.verification.spellings import typed_cell


def levels(job: Job) -> dict[str, Level]:
    dialect = dialect_named(job.options.dialect)
    result: dict[str, Level] = {}
    for column in job.model.schema.columns:
        name, level = column.name_in_table, level_of(column, job.options.inputs, dialect)
        # A timestamp must suit the part that takes the least.
        result[name] = min(level, result.get(name, level), key=lambda each: each.value)
    return result


def _is_taken(column: Column, level: Level, cell: object) -> bool:
    if level is Level.FULL:
        return True
    if level is Level.TYPED or not column.source:
        return False
    if not isinstance(cell, str):
        return column.cell_kind is Kind.NUMBER
    text = cell.strip(" ") if column.source.padded else cell
    if level is Level.MARKERS:
        return text in column.missing
    return not column.cell_kind.ordered and text in (
        *markers_of(column, column.source),
        *column.categories,
        *column.spellings,
    )


def within_contract(job: Job, rows: Rows) -> Rows:
    """A cell that the query need not take gives way to the plain value that it stands for."""
    level_of_cell = levels(job)

    def given(column: Column, cell: object) -> object:
        return (
            cell if _is_taken(column, level_of_cell[column.name_in_table], cell) else typed_cell(column, cell)
        )

    return rows.converted(given).without_repeats()


def with_plain_texts(job: Job, rows: Rows) -> Rows:
    """Those without an infinity or a NaN, whose texts only the full cleaning has to read."""
    names = {name for name, level in levels(job).items() if level is not Level.FULL}
    return rows.without(lambda column, cell: column.name_in_table in names and _is_not_finite(cell))


def _is_not_finite(cell: object) -> bool:
    return isinstance(cell, float) and not math.isfinite(cell)
