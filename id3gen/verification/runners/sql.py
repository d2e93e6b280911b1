"""Generated SQL, run on temporary tables of probe rows or on the user's own table."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from id3gen.engines.databases import Database, EngineError
from id3gen.errors import listed, quoted
from id3gen.model.columns import NUMBER, Column, Kind
from id3gen.model.tree import unused_name
from id3gen.targets.sql.dialects import dialect_named
from id3gen.targets.sql.query import name_in_table, table_parts
from id3gen.text import tidy
from id3gen.verification.job import Broken, Job, Outcome
from id3gen.verification.probes import as_text

_TYPES = {Kind.NUMBER: "DOUBLE PRECISION", Kind.DATE: "DATE", Kind.BOOLEAN: "BOOLEAN", Kind.CATEGORY: "TEXT"}
_OWN_TYPES = {
    "spark": {"DOUBLE PRECISION": "DOUBLE", "TEXT": "STRING"},
    "mysql": {"TEXT": "LONGTEXT CHARACTER SET utf8mb4"},
}


def _query(job: Job, table: str) -> str:
    code = job.code("sql").rstrip().removesuffix(";")
    if job.options.form == "case":
        return f"SELECT {table}.*,\n{code}\nFROM {table}"
    return re.sub(r"^CREATE VIEW .*? AS\n(?=SELECT\n)", "", code, count=1, flags=re.MULTILINE | re.DOTALL)


def _typed(column: Column, value: Any, engine: str) -> Any:
    """The value as a column of the right type holds it."""
    if column.kind is Kind.CATEGORY:
        return value
    if isinstance(value, float):
        if engine == "mysql" and not math.isfinite(value):
            return None
        return value
    read = column.read(value)
    if column.kind is Kind.BOOLEAN:
        return bool(column.categories.index(read)) if read in column.categories else None
    return date.fromisoformat(read) if isinstance(read, str) and engine != "sqlite" else read


def run(job: Job) -> Iterator[Outcome]:
    assert job.database
    try:
        yield from (_on_own_table if job.own_table else _on_probes)(job, job.database)
    except EngineError as error:
        raise Broken(str(error)) from None


def _on_probes(job: Job, database: Database) -> Iterator[Outcome]:
    tree, engine = job.tree, database.engine
    table = tree.name if job.options.table in (None, tree.name) else table_parts(job.options.table or "")[-1]
    job = replace(job, options=replace(job.options, table='"' + table.replace('"', '""') + '"'))
    names = [name_in_table(column, dialect_named(job.options.dialect)) for column in tree.columns]
    typed = [{c.name: _typed(c, row[c.name], engine) for c in tree.columns} for row in job.rows]
    texts = [{c.name: as_text(c, row[c.name]) for c in tree.columns} for row in job.rows]
    for rows, types in ((typed, [_TYPES[c.kind] for c in tree.columns]), (texts, ["TEXT"] * len(names))):
        own_types = [_OWN_TYPES.get(engine, {}).get(kind, kind) for kind in types]
        columns = [(unused_name("probe", names), "INTEGER"), *zip(names, own_types, strict=True)]
        with database.temporary_table(
            table, columns, [(place, *row.values()) for place, row in enumerate(rows)]
        ):
            results = database.rows(_query(job, database.speller.name(table)))
        if sorted(result[0] for result in results) != list(range(len(rows))):
            raise Broken(f"it gave {len(results):,} rows for {len(rows):,}")
        for result in results:
            yield rows[result[0]], result[len(columns) :]


def _on_own_table(job: Job, database: Database) -> Iterator[Outcome]:
    outputs = len(job.options.outputs)
    met: dict[str, set[Any]] = {column.name: set() for column in job.tree.columns if not column.kind.ordered}
    for batch in database.batches(_query(job, database.table(job.options.table or ""))):
        names = [tidy(name) for name, _ in database.description[:-outputs]]
        folded = [name.casefold() for name in names]
        if absent := [name for name in job.tree.column if name.casefold() not in folded]:
            raise Broken(f"the table has no column {listed(absent)}")
        places = {
            name: names.index(name) if name in names else folded.index(name.casefold())
            for name in job.tree.column
        }
        for result in batch:
            row = {name: result[place] for name, place in places.items()}
            for name, values in met.items():
                values.add(row[name] if isinstance(row[name], str | int | float | None) else str(row[name]))
            yield row, result[-outputs:]
    for name, values in met.items():
        _check_type(job.tree.column[name], values)


def _check_type(column: Column, values: set[Any]) -> None:
    """The model and the code agree on a value that loading has damaged, so that needs a check of its own."""
    present = {value for value in values if column.read(value) is not None}
    unseen = [value for value in present if column.read(value) not in column.categories]
    as_numbers = {float(category): category for category in column.categories if NUMBER.fullmatch(category)}
    for value in unseen:
        if not isinstance(value, str) and value in as_numbers:
            raise Broken(
                f"column {quoted(column.name)} holds the number {value}, "
                f"but the model needs the text {quoted(as_numbers[value])}"
            )
    if column.categories and unseen and len(unseen) == len(present):
        raise Broken(
            f"column {quoted(column.name)} holds {listed(sorted(map(str, unseen)), 3)} and none of the "
            f"model's categories, such as {listed(column.categories, 3)}"
        )
