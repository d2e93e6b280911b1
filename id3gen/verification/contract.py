"""Probe rows within what a query's header promises to take, which is less than the model takes."""

import math
from collections.abc import Sequence

from id3gen.model.columns import Column, Kind
from id3gen.targets.sql.categories import markers_of
from id3gen.targets.sql.dialects import dialect_named
from id3gen.targets.sql.inputs import Level, level_of
from id3gen.verification.job import Job, Row


def levels(job: Job) -> dict[str, Level]:
    dialect = dialect_named(job.options.dialect)
    return {each.name: level_of(each, job.options.inputs, dialect) for each in job.model.schema.columns}


def _is_taken(column: Column, level: Level, cell: object) -> bool:
    if level is Level.FULL:
        return True
    if level is Level.TYPED or not column.source:
        return False
    if not isinstance(cell, str):
        return column.kind is Kind.NUMBER
    text = cell.strip(" ") if column.source.padded else cell
    if level is Level.MARKERS:
        return text in column.missing
    return not column.kind.ordered and text in (
        *markers_of(column, column.source),
        *column.categories,
        *column.spellings,
    )


def within_contract(job: Job) -> list[Row]:
    """A cell that the query need not take gives way to the plain value that it stands for."""
    level_by_name, columns = levels(job), job.model.schema.columns
    rows = (
        {
            each.name: row[each.name]
            if _is_taken(each, level_by_name[each.name], row[each.name])
            else each.read(row[each.name])
            for each in columns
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
