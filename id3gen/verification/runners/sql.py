"""Generated SQL, run on temporary tables of probe rows or on the user's own table."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from jinja2 import TemplateError
from jinja2.sandbox import SandboxedEnvironment

from id3gen.engines.databases import Database, EngineError
from id3gen.errors import InputError, listed, quoted
from id3gen.model.columns import Column
from id3gen.model.formats import PLAIN_NUMBER
from id3gen.model.schema import unused_name
from id3gen.targets.sql.dialects import dialect_named
from id3gen.targets.sql.naming import names_in_table, place_in_table, table_of
from id3gen.verification.job import Broken, Job, Outcomes
from id3gen.verification.rows import Cells, Rows
from id3gen.verification.tables import probe_tables

_CREATE_VIEW = r"^(DROP|CREATE) [A-Z ]*VIEW .*? AS\n(?=SELECT\n|WITH )"


def run(job: Job) -> Iterator[Outcomes]:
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
    if job.options.form == "dbt":
        try:
            return (
                SandboxedEnvironment().from_string(code).render(ref=lambda *_: table, source=lambda *_: table)
            )
        except TemplateError as error:
            raise Broken(f"it is no dbt model of ours: {error}") from None
    return re.sub(_CREATE_VIEW, "", code, count=1, flags=re.MULTILINE | re.DOTALL)


def _on_probes(job: Job, database: Database) -> Iterator[Outcomes]:
    table = table_of(job.model.schema, job.options.table)[-1]
    job = replace(job, options=replace(job.options, table='"' + table.replace('"', '""') + '"'))
    for rows, types in probe_tables(job, database.engine):
        yield _on_rows(job, database, table, rows, types)


def _names(job: Job) -> list[str]:
    names = names_in_table(job.model.schema, job.options, dialect_named(job.options.dialect))
    return [names[name] for name in job.model.schema.cells]


def _on_rows(job: Job, database: Database, table: str, rows: Rows, types: list[str]) -> Outcomes:
    names = _names(job)
    columns = [(unused_name("probe", names), "INTEGER"), *zip(names, types, strict=True)]
    with database.temporary_table(
        table, columns, [(place, *cells) for place, cells in enumerate(rows.tuples())]
    ):
        results = database.rows(_query(job, database.speller.name(table)))
    results.sort(key=itemgetter(0))
    if [result[0] for result in results] != list(range(len(rows))):
        raise Broken(f"it gave {len(results):,} rows for {len(rows):,}")
    return Outcomes(rows, [result[len(columns) :] for result in results])


def _places(job: Job, headers: Sequence[str]) -> dict[str, int]:
    try:
        return {
            column: place_in_table(name, headers)
            for column, name in zip(job.model.schema.cells, _names(job), strict=True)
        }
    except InputError as error:
        raise Broken(str(error)) from None


def _from_driver(cell: object) -> object:
    """MySQL's driver gives a BIT(1) as a byte."""
    return cell[0] if cell in (b"\0", b"\1") and isinstance(cell, bytes) else cell


def _on_own_table(job: Job, database: Database) -> Iterator[Outcomes]:
    schema, outputs = job.model.schema, job.output_width
    cells_met: dict[str, set[object]] = {
        each.name: set() for each in schema.columns if not each.cell_kind.ordered
    }
    for batch in database.batches(_query(job, database.table(job.options.table or ""))):
        places = _places(job, [name for name, _ in database.description[:-outputs]])
        columns = {
            name: Cells.of([_from_driver(result[place]) for result in batch])
            for name, place in places.items()
        }
        for name, cells in cells_met.items():
            cells.update(cell if isinstance(cell, Hashable) else str(cell) for cell in columns[name].distinct)
        yield Outcomes(Rows(schema, len(batch), columns), [result[-outputs:] for result in batch])
    for name, cells in cells_met.items():
        _refuse_damaged_categories(schema.column[name], cells)


def _refuse_damaged_categories(column: Column, cells: set[object]) -> None:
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
