"""The rows to check, as a database would hold them: as typed values, and loaded from text."""

import math
import re
from datetime import date, time, timedelta
from typing import NamedTuple

from id3gen.engines.catalog import Engine
from id3gen.errors import InputError
from id3gen.model.columns import Column, Kind, Part
from id3gen.model.formats import PLAIN_NUMBER
from id3gen.targets.sql.inputs import Level
from id3gen.verification.contract import levels, with_plain_texts, within_contract
from id3gen.verification.job import Job
from id3gen.verification.rows import Rows
from id3gen.verification.spellings import as_text, typed_cell

_PLAIN = {
    Kind.DATE: r"\d{4}-\d\d-\d\d([ T][\d:.]+)?",
    Kind.TIME: r"\d\d:[\d:.]+",
    Kind.DURATION: r"-?\d+:\d\d:[\d.]+",
}


class ProbeTable(NamedTuple):
    rows: Rows
    types: list[str]
    """The SQL type of each column that the model reads."""


def _has_numbers_for_codes(column: Column) -> bool:
    if not (column.holds_codes and column.source and column.source.type.is_number):
        return False
    return all(column.read(float(code)) == code for code in column.categories)


def _typed(column: Column, cell: object, engine: Engine) -> object:
    """The cell as a column of the right type holds it, or None where that cannot."""
    if column.cell_kind is Kind.CATEGORY and not _has_numbers_for_codes(column):
        return cell
    try:
        value = cell if isinstance(cell, float) else typed_cell(column, cell)
    except InputError:
        return None
    if isinstance(value, float):
        return value if engine.holds_infinity or math.isfinite(value) else None
    if isinstance(value, date):
        return (
            value
            if _own_type(column, engine) != engine.types[Kind.CATEGORY] and engine.holds_dates
            else str(value)
        )
    if isinstance(value, time | timedelta):
        return as_text(column, value)
    if value is None or column.kind is Kind.BOOLEAN:
        return value == column.categories[1] if value in column.categories else None
    if value in column.categories:
        return float(str(value))
    # Any number beyond the codes stands for an unseen one.
    return 2 * max(abs(float(each)) for each in column.categories) + 1


def _own_type(column: Column, engine: Engine) -> str:
    """Text, in an engine that has no type for it."""
    kind = Kind.NUMBER if _has_numbers_for_codes(column) else column.cell_kind
    return engine.types.get(Part.HOUR if column.part is Part.HOUR else kind, engine.types[Kind.CATEGORY])


def _is_plain(column: Column, text: object) -> bool:
    pattern = _PLAIN.get(column.cell_kind, PLAIN_NUMBER)
    return not text or bool(re.fullmatch(pattern, str(text).strip()))


def _of_typed_values(engine: Engine, rows: Rows) -> ProbeTable:
    typed = rows.converted(lambda column, cell: _typed(column, cell, engine))
    return ProbeTable(typed, [_own_type(column, engine) for column in rows.schema.cells.values()])


def _loaded_from_text(job: Job, engine: Engine, rows: Rows) -> ProbeTable:
    """A loader that gives types gives one to a column of plain values. The query may count on that."""
    texts, level_of = rows.converted(as_text), levels(job)
    types = dict.fromkeys(texts.columns, engine.types[Kind.CATEGORY])
    typed = set()
    for name, column in job.model.schema.cells.items():
        needs_type = column.cell_kind.ordered and level_of[name] is Level.AS_TRAINED
        if (
            needs_type
            and engine.loads_types
            and all(_is_plain(column, text) for text in texts.columns[name].distinct)
        ):
            types[name] = _own_type(column, engine)
            typed.add(name)

    def loaded(column: Column, text: object) -> object:
        return _typed(column, text, engine) if column.name_in_table in typed else text

    return ProbeTable(texts.converted(loaded) if typed else texts, list(types.values()))


def probe_tables(job: Job, engine: Engine) -> list[ProbeTable]:
    probes = within_contract(job, job.probes)
    if job.options.inputs == "typed":
        return [_of_typed_values(engine, probes + within_contract(job, job.data))]
    return [
        _of_typed_values(engine, probes + job.data),
        _loaded_from_text(job, engine, with_plain_texts(job, probes) + job.data),
    ]
