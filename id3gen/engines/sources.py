"""Opening a database table, a large file or a Spark frame as a training table."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from id3gen.data.raw import Origin
from id3gen.data.sources.archive import unpacked
from id3gen.data.sources.decoding import TextFile
from id3gen.data.sources.delimited import DelimitedFile
from id3gen.data.sources.parquet import ParquetTable
from id3gen.data.sources.reader import Format, format_of, table_name
from id3gen.data.sources.spool import Spool
from id3gen.engines.catalog import ENGINES
from id3gen.engines.connections import connect, on_spark
from id3gen.engines.databases import Database, parquet_scan
from id3gen.engines.relation import Relation
from id3gen.engines.table import EngineTable
from id3gen.engines.urls import engine_of, table_beside_url
from id3gen.errors import InputError
from id3gen.files import STANDARD_STREAM, check_readable
from id3gen.interface import option
from id3gen.options import FileOptions
from id3gen.scratch import scratch_folder
from id3gen.targets.sql.spelling import table_parts


@contextmanager
def open_table(url: str, table: str | None) -> Iterator[EngineTable]:
    if not ENGINES[engine_of(url)].counting:
        raise InputError(
            "Training reads from duckdb:/// and postgresql:// URLs. Export other tables to a file."
        )
    table = table_beside_url(table)
    with connect(url) as database:
        yield EngineTable(Relation(database, database.table(table)), Origin(str(table_parts(table)[-1])))


@contextmanager
def open_spark(frame: Any, name: str) -> Iterator[EngineTable]:
    database, view = on_spark(frame.sparkSession), f"id3gen_{os.urandom(8).hex()}"
    headers = {f"c{position}": header for position, header in enumerate(frame.columns)}
    with database.view(view, frame.toDF(*headers)):
        yield EngineTable(Relation(database, view, headers), Origin(name))


def _parquet_table(database: Database, parquet: ParquetTable, folder: Path) -> EngineTable:
    if parquet.needs_converting:
        copy = folder / "converted.parquet"
        parquet.write_converted(copy)
        casts = {name: f"CAST({database.speller.name(name)} AS INTERVAL) AS " for name in parquet.durations}
        names = ", ".join(casts.get(name, "") + database.speller.name(name) for name in parquet.names)
        scan = f"(SELECT {names} FROM {parquet_scan(database, [copy])})"
    else:
        options = f"union_by_name = true, hive_partitioning = {parquet.is_folder}"
        if parquet.is_folder:
            options += ", hive_types_autocast = false"
        names = ", ".join(map(database.speller.name, parquet.names))
        scan = f"(SELECT {names} FROM {parquet_scan(database, parquet.files, options)})"
    return EngineTable(Relation(database, scan), parquet.origin)


def _text_table(database: Database, text: DelimitedFile, folder: Path, options: FileOptions) -> EngineTable:
    # Text is parsed once, which is faster than on every pass, and the rows then cannot change.
    spool = Spool(text.parts(), folder, options)
    relation = Relation(database, parquet_scan(database, spool.files), spool.headers)
    return EngineTable(relation, spool.origin, spool.place)


def _not_for_the_engine() -> InputError:
    return InputError(
        f"{option('engine', 'duckdb')} reads a CSV file, a Parquet file or a folder of Parquet files."
    )


@contextmanager
def open_file(source: object, options: FileOptions) -> Iterator[EngineTable]:
    path = Path(source) if isinstance(source, str | os.PathLike) else STANDARD_STREAM
    if path == STANDARD_STREAM:
        raise _not_for_the_engine()
    check_readable(path)
    with unpacked(path) as plain, connect("duckdb://") as database, scratch_folder() as folder:
        database.execute("SET preserve_insertion_order = false")
        file, name = TextFile(plain, options.encoding), table_name(path)
        match format_of(file, options):
            case Format.PARQUET:
                yield _parquet_table(database, ParquetTable(plain, name), folder)
            case Format.DELIMITED:
                yield _text_table(database, DelimitedFile(file, name, options), folder, options)
            case _:
                raise _not_for_the_engine()
