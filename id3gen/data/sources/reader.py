"""Choosing the reader for a file or frame."""

import os
from collections.abc import Container, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from id3gen.data.names import column_names
from id3gen.data.raw import Origin, RawTable
from id3gen.data.sources import json_records, workbook
from id3gen.data.sources.archive import unpacked
from id3gen.data.sources.arff import read_arff, starts_as_arff
from id3gen.data.sources.decoding import DECOMPRESSORS, TextFile
from id3gen.data.sources.delimited import DelimitedFile
from id3gen.data.sources.frames import Frame
from id3gen.data.sources.grid import GridChecks
from id3gen.data.sources.parquet import ParquetTable
from id3gen.data.sources.parts import is_parquet_file
from id3gen.errors import InputError
from id3gen.files import STANDARD_STREAM, check_readable
from id3gen.interface import option
from id3gen.options import FileOptions


class Expected(NamedTuple):
    """What a model knows of the table that it scores, which helps to tell the header from the data."""

    names: Sequence[str] = ()
    categories: Container[str] = ()


class Format(Enum):
    DELIMITED = auto()
    JSON = auto()
    ARFF = auto()
    PARQUET = auto()
    WORKBOOK = auto()


def _without_compression(path: Path) -> Path:
    return Path(path.stem) if path.suffix.lower() in (*DECOMPRESSORS, ".zip", ".gzip") else path


def table_name(path: Path) -> str:
    name = _without_compression(path).stem
    # A file name need not be valid Unicode, but a model must be.
    return "data" if name in ("-", "") else name.encode(errors="replace").decode()


def format_of(file: TextFile, options: FileOptions) -> Format:
    """By the extension or, since a pipe has none, by how the file starts."""
    path = file.path
    if path.suffix.lower() in workbook.SUFFIXES:
        return Format.WORKBOOK
    if options.sheet is not None:
        raise InputError(f"{option('sheet')} is for workbooks, and {path} is not one.")
    if path != STANDARD_STREAM and (path.is_dir() or is_parquet_file(path)):
        return Format.PARQUET
    suffix, start = _without_compression(path).suffix.lower(), file.start()
    if suffix in json_records.SUFFIXES or json_records.starts_as_json(start):
        return Format.JSON
    return Format.ARFF if suffix == ".arff" or starts_as_arff(start) else Format.DELIMITED


def _checked_grid(table: RawTable, options: FileOptions, expected: Expected) -> RawTable:
    checks = GridChecks(options)
    checks.see(table)
    table.columns = [table.columns[position] for position in checks.columns(table.origin)]
    names = column_names([column.header for column in table.columns])
    for column, name in zip(table.columns, names, strict=True):
        column.name = name
    checks.refuse_stray_rows([table], expected.categories)
    return table


def _read_file(path: Path, name: str, options: FileOptions, expected: Expected) -> RawTable | Frame:
    file = TextFile(path, options.encoding)
    match format_of(file, options):
        case Format.DELIMITED:
            return _checked_grid(
                DelimitedFile(file, name, options, expected.names).whole(), options, expected
            )
        case Format.JSON:
            return json_records.read_json(file, name, options, expected.names)
        case Format.ARFF:
            return read_arff(file, name, options)
        case Format.PARQUET:
            return ParquetTable(path, name).frame()
        case Format.WORKBOOK:
            return _checked_grid(
                workbook.read_workbook(path, name, options, expected.names), options, expected
            )


def open_source(source: object, options: FileOptions, expected: Expected) -> RawTable | Frame:
    if not isinstance(source, str | os.PathLike):
        return Frame(source, Origin("data"))
    path = Path(source)
    check_readable(path)
    with unpacked(path) as plain:
        return _read_file(plain, table_name(path), options, expected)


def read_raw(source: object, options: FileOptions) -> RawTable:
    opened = open_source(source, options, Expected())
    return opened.table() if isinstance(opened, Frame) else opened
