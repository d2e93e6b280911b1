"""Opening a database table, a large file or a Spark frame as a training table."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from id3gen.data.raw import Origin
from id3gen.data.sources.delimited import DelimitedFile
from id3gen.data.sources.parts import PARQUET_PARTS
from id3gen.data.sources.reader import is_parquet, is_workbook, table_name
from id3gen.data.sources.spool import Spool
from id3gen.engines.catalog import ENGINES
from id3gen.engines.connections import connect, on_spark
from id3gen.engines.databases import Database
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


def _parquet_scan(database: Database, path: Path) -> str:
    pattern = glob.escape(str(path.resolve()))
    files = database.speller.string(f"{pattern}/**/{PARQUET_PARTS}" if path.is_dir() else pattern)
    return f"read_parquet({files}, hive_partitioning = {path.is_dir()})"


@contextmanager
def open_file(source: object, options: FileOptions) -> Iterator[EngineTable]:
    path = Path(source) if isinstance(source, str | os.PathLike) else STANDARD_STREAM
    if path == STANDARD_STREAM or is_workbook(path, options):
        raise InputError(
            f"{option('engine', 'duckdb')} reads a CSV file, a Parquet file or a folder of Parquet files."
        )
    check_readable(path)
    with connect("duckdb://") as database, scratch_folder() as folder:
        database.execute("SET preserve_insertion_order = false")
        if is_parquet(path):
            yield EngineTable(Relation(database, _parquet_scan(database, path)), Origin(table_name(path)))
            return
        # Text is parsed once, which is faster than on every pass, and the rows then cannot change.
        spool = Spool(DelimitedFile(path, table_name(path), options).parts(), folder)
        yield EngineTable(
            Relation(database, _parquet_scan(database, folder), spool.headers), spool.origin, spool.place
        )
