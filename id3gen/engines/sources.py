"""Opening a database table, a large file or a Spark frame as a relation."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from id3gen.data.sources import workbook
from id3gen.data.sources.decoding import TextFile
from id3gen.data.sources.delimited import find_shape
from id3gen.data.sources.parts import PARQUET_PARTS
from id3gen.data.sources.reader import is_parquet, table_name
from id3gen.engines.connections import connect, on_spark
from id3gen.engines.flavours import FLAVOURS
from id3gen.engines.relation import Relation
from id3gen.engines.urls import engine_of
from id3gen.errors import InputError
from id3gen.files import STANDARD_STREAM
from id3gen.interface import option
from id3gen.options import FileOptions
from id3gen.targets.sql.query import table_parts


@contextmanager
def open_table(url: str, table: str | None) -> Iterator[Relation]:
    if engine_of(url) not in FLAVOURS:
        raise InputError(
            "Training reads from duckdb:/// and postgresql:// URLs. Export other tables to a file."
        )
    if not table:
        raise InputError(f"With {option('db')}, also name the table in {option('table')}.")
    with connect(url) as database:
        yield Relation(database, table_parts(table)[-1], database.table(table))


@contextmanager
def open_spark(frame: Any, name: str) -> Iterator[Relation]:
    database, view = on_spark(frame.sparkSession), f"id3gen_{os.urandom(8).hex()}"
    plain = frame.toDF(*(f"c{index}" for index in range(len(frame.columns))))
    with database.view(view, plain):
        yield Relation(database, name, view, headers=list(frame.columns))


@contextmanager
def open_file(source: Any, options: FileOptions) -> Iterator[Relation]:
    if (
        not isinstance(source, str | os.PathLike)
        or Path(source) == STANDARD_STREAM
        or Path(source).suffix.lower() in workbook.SUFFIXES
    ):
        raise InputError(
            f"{option('engine', 'duckdb')} reads a CSV file, a Parquet file or a folder of Parquet files."
        )
    path = Path(source)
    if not path.exists():
        raise InputError(f"Cannot read {path}: No such file or directory.")
    with connect("duckdb://") as database:
        string, pattern = database.speller.string, glob.escape(str(path.resolve()))
        database.execute("SET preserve_insertion_order = false")
        if is_parquet(path):
            files = string(f"{pattern}/**/{PARQUET_PARTS}" if path.is_dir() else pattern)
            yield Relation(
                database,
                table_name(path),
                f"read_parquet({files}, hive_partitioning = {path.is_dir()})",
                from_file=True,
            )
            return
        shape = find_shape(next(TextFile(path, options.encoding).pieces(), ""), str(path), options)
        if options.encoding or options.skip_lines or shape.separator == " ":
            raise InputError(
                f"{option('engine', 'duckdb')} reads UTF-8 with one separator between cells, "
                f"and no {option('skip_lines')}."
            )
        headers = shape.layout.headers
        columns = ", ".join(f"'c{index}': 'VARCHAR'" for index in range(len(headers)))
        # Parsing text once, into a scratch file, is faster than on every pass, and the rows cannot change.
        database.execute(
            f"CREATE TABLE cells AS FROM read_csv({string(pattern)}, auto_detect = false, header = false, "
            f"delim = {string(shape.separator)}, quote = '\"', escape = '\"', "
            f"skip = {shape.layout.first_line - 1}, columns = {{{columns}}})"
        )
        if not headers[-1].strip() and not database.rows(
            f"FROM cells WHERE TRIM(c{len(headers) - 1}) <> '' LIMIT 1"
        ):
            headers = headers[:-1]
        yield Relation(
            database,
            table_name(path),
            "cells",
            True,
            shape.separator,
            shape.layout.has_header,
            headers,
            shape.layout.notes,
        )
