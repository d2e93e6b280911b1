"""Generated SQL, run on temporary tables of probe rows or on the user's own table."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from id3gen.engines.catalog import Engine
from id3gen.engines.databases import Database, EngineError
from id3gen.errors import InputError, listed, quoted
from id3gen.model.columns import Column, Kind
from id3gen.model.formats import PLAIN_NUMBER
from id3gen.model.schema import unused_name
from id3gen.targets.sql.dialects import dialect_named
from id3gen.targets.sql.query import name_in_table, table_of
from id3gen.text import tidy
from id3gen.verification.job import Broken, Job, Outcome, Row


def run(job: Job) -> Iterator[Outcome]:
    assert job.database
    try:
        if job.own_table:
            yield from _on_own_table(job, job.database)
        else:
            yield from _on_probes(job, job.database)
    except EngineError as error:
        raise Broken(str(error)) from None


def _query(job: Job, table: str) -> str:
    code = job.code("sql").rstrip().removesuffix(";")
    if job.options.form == "case":
        return f"SELECT {table}.*,\n{code}\nFROM {table}"
    return re.sub(r"^CREATE VIEW .*? AS\n(?=SELECT\n)", "", code, count=1, flags=re.MULTILINE | re.DOTALL)


def _typed(column: Column, cell: object, engine: Engine) -> object:
    """The cell as a column of the right type holds it, or None where that cannot."""
    if column.kind is Kind.CATEGORY:
        return cell
    try:
        value = cell if isinstance(cell, float) else column.read(cell)
    except InputError:
        return None
    if isinstance(value, float):
        return value if engine.holds_infinity or math.isfinite(value) else None
    if isinstance(value, date):
        return value if engine.holds_dates else value.isoformat()
    return value == column.categories[1] if value in column.categories else None


def _on_probes(job: Job, database: Database) -> Iterator[Outcome]:
    schema, engine = job.model.schema, database.engine
    table = table_of(schema, job.options.table)[-1]
    job = replace(job, options=replace(job.options, table='"' + table.replace('"', '""') + '"'))
    typed = [{each.name: _typed(each, row[each.name], engine) for each in schema.columns} for row in job.rows]
    yield from _on_rows(job, database, table, typed, [engine.types[each.kind] for each in schema.columns])
    texts = [job.as_text(row) for row in job.rows]
    yield from _on_rows(job, database, table, texts, [engine.types[Kind.CATEGORY] for _ in schema.columns])


def _on_rows(
    job: Job, database: Database, table: str, rows: Sequence[Row], types: list[str]
) -> Iterator[Outcome]:
    names = [name_in_table(column, dialect_named(job.options.dialect)) for column in job.model.schema.columns]
    columns = [(unused_name("probe", names), "INTEGER"), *zip(names, types, strict=True)]
    with database.temporary_table(table, columns, [(place, *row.values()) for place, row in enumerate(rows)]):
        results = database.rows(_query(job, database.speller.name(table)))
    if sorted(result[0] for result in results) != list(range(len(rows))):
        raise Broken(f"it gave {len(results):,} rows for {len(rows):,}")
    for result in results:
        yield Outcome(rows[result[0]], result[len(columns) :])


def _places(wanted: Sequence[str], headers: Sequence[str]) -> dict[str, int]:
    """Where each column is in a result, by its exact name or else in any letter case."""
    names = list(map(tidy, headers))
    folded = [name.casefold() for name in names]
    if absent := [name for name in wanted if name.casefold() not in folded]:
        raise Broken(f"the table has no column {listed(absent)}")
    return {name: names.index(name) if name in names else folded.index(name.casefold()) for name in wanted}


def _on_own_table(job: Job, database: Database) -> Iterator[Outcome]:
    schema, outputs = job.model.schema, job.output_width
    cells_met: dict[str, set[object]] = {each.name: set() for each in schema.columns if not each.kind.ordered}
    for batch in database.batches(_query(job, database.table(job.options.table or ""))):
        places = _places(list(schema.column), [name for name, _ in database.description[:-outputs]])
        for result in batch:
            row = {name: result[place] for name, place in places.items()}
            for name, cells in cells_met.items():
                cells.add(row[name] if isinstance(row[name], str | int | float | None) else str(row[name]))
            yield Outcome(row, result[-outputs:])
    for name, cells in cells_met.items():
        _check_type(schema.column[name], cells)


def _check_type(column: Column, cells: set[object]) -> None:
    """The model and the code agree on a value that loading has damaged, so that needs a check of its own."""
    present = [cell for cell in cells if column.read(cell) is not None]
    known = set(column.categories)
    unseen = [cell for cell in present if column.read(cell) not in known]
    as_numbers = {
        float(category): category for category in column.categories if PLAIN_NUMBER.fullmatch(category)
    }
    for cell in unseen:
        if isinstance(cell, int | float) and cell in as_numbers:
            raise Broken(
                f"column {quoted(column.name)} holds the number {cell}, "
                f"but the model needs the text {quoted(as_numbers[cell])}"
            )
    if column.categories and unseen and len(unseen) == len(present):
        raise Broken(
            f"column {quoted(column.name)} holds {listed(sorted(map(str, unseen)), 3)} and none of the "
            f"model's categories, such as {listed(column.categories, 3)}"
        )
