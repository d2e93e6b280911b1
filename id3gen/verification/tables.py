"""The rows to check, as a database would hold them: as typed values, and loaded from text."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from id3gen.engines.catalog import Engine
from id3gen.errors import InputError
from id3gen.model.columns import Column, Kind
from id3gen.model.formats import PLAIN_NUMBER
from id3gen.targets.sql.inputs import Level
from id3gen.verification.contract import levels, with_plain_texts, within_contract
from id3gen.verification.job import Job, Row

_ISO_TIME = r"\d{4}-\d\d-\d\d([ T].*)?"


class ProbeTable(NamedTuple):
    rows: list[Row]
    types: list[str]
    """The SQL type of each of the model's columns."""


def _has_numbers_for_codes(column: Column) -> bool:
    if not (column.holds_codes and column.source and column.source.type.is_number):
        return False
    return all(column.read(float(code)) == code for code in column.categories)


def _typed(column: Column, cell: object, engine: Engine) -> object:
    """The cell as a column of the right type holds it, or None where that cannot."""
    if column.kind is Kind.CATEGORY and not _has_numbers_for_codes(column):
        return cell
    try:
        value = cell if isinstance(cell, float) else column.read(cell)
    except InputError:
        return None
    if isinstance(value, float):
        return value if engine.holds_infinity or math.isfinite(value) else None
    if isinstance(value, date):
        return value if engine.holds_dates else value.isoformat()
    if value is None or column.kind is Kind.BOOLEAN:
        return value == column.categories[1] if value in column.categories else None
    if value in column.categories:
        return float(value)
    # Any number beyond the codes stands for an unseen one.
    return 2 * max(abs(float(each)) for each in column.categories) + 1


def _own_type(column: Column, engine: Engine) -> str:
    return engine.types[Kind.NUMBER if _has_numbers_for_codes(column) else column.kind]


def _is_plain(column: Column, text: object) -> bool:
    return not text or bool(
        re.fullmatch(PLAIN_NUMBER if column.kind is Kind.NUMBER else _ISO_TIME, str(text).strip())
    )


def _readable(job: Job, rows: Sequence[Row]) -> list[Row]:
    """`verify` reports junk itself."""
    readable = []
    for row in rows:
        with suppress(InputError):
            job.model.schema.read(row)
            readable.append(row)
    return readable


def _of_typed_values(job: Job, engine: Engine, rows: Sequence[Row]) -> ProbeTable:
    columns = job.model.schema.columns
    typed = [{each.name: _typed(each, row[each.name], engine) for each in columns} for row in rows]
    return ProbeTable(typed, [_own_type(each, engine) for each in columns])


def _loaded_from_text(job: Job, engine: Engine, rows: Sequence[Row]) -> ProbeTable:
    """A loader that gives types gives one to a column of plain values. The query may count on that."""
    texts, types, level_of = list(map(job.as_text, rows)), [], levels(job)
    for column in job.model.schema.columns:
        needs_type = column.kind.ordered and level_of[column.name] is Level.AS_TRAINED
        if needs_type and engine.loads_types and all(_is_plain(column, row[column.name]) for row in texts):
            types.append(engine.types[column.kind])
            for row in texts:
                row[column.name] = _typed(column, row[column.name], engine)
        else:
            types.append(engine.types[Kind.CATEGORY])
    return ProbeTable(texts, types)


def probe_tables(job: Job, engine: Engine) -> list[ProbeTable]:
    probes = within_contract(job)
    if job.options.inputs == "typed":
        data = within_contract(replace(job, probes=_readable(job, job.data)))
        return [_of_typed_values(job, engine, [*probes, *data])]
    return [
        _of_typed_values(job, engine, [*probes, *job.data]),
        _loaded_from_text(job, engine, [*with_plain_texts(job, probes), *job.data]),
    ]
