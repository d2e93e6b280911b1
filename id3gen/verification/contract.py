"""Probe rows within what a query's header promises to take, which is less than the model takes."""

import math
from collections.abc import Sequence

from id3gen.model.columns import Column, Kind
from id3gen.targets.sql.categories import markers_of
from id3gen.targets.sql.dialects import dialect_named
from id3gen.targets.sql.inputs import Level, level_of
from id3gen.verification.job import Job, Row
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


def within_contract(job: Job) -> list[Row]:
    """A cell that the query need not take gives way to the plain value that it stands for."""
    level_by_name, cells = levels(job), job.model.schema.cells
    rows = (
        {
            name: row[name]
            if _is_taken(column, level_by_name[name], row[name])
            else typed_cell(column, row[name])
            for name, column in cells.items()
        }
        for row in job.probes
    )
    return list({tuple(row.values()): row for row in rows}.values())


def with_plain_texts(job: Job, rows: Sequence[Row]) -> list[Row]:
    """Those without an infinity or a NaN, whose texts only the full cleaning has to read."""
    names = [name for name, level in levels(job).items() if level is not Level.FULL]
    return [row for row in rows if not any(_is_not_finite(row[name]) for name in names)]


def _is_not_finite(cell: object) -> bool:
    return isinstance(cell, float) and not math.isfinite(cell)
