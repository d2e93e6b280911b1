"""Choosing the reader for a file or frame."""

import os
from collections.abc import Sequence
from pathlib import Path

from id3gen.data.names import column_names
from id3gen.data.raw import RawTable
from id3gen.data.sources import workbook
from id3gen.data.sources.delimited import DelimitedFile
from id3gen.data.sources.frames import Frame, read_parquet
from id3gen.data.sources.grid import GridChecks
from id3gen.data.sources.parts import PARQUET_PARTS
from id3gen.errors import InputError
from id3gen.files import check_readable
from id3gen.interface import option
from id3gen.options import FileOptions


def table_name(path: Path) -> str:
    name = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    # A file name need not be valid Unicode, but a model must be.
    return "data" if name in ("-", "") else name.encode(errors="replace").decode()


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq") or (
        os.path.isdir(path) and any(path.rglob(PARQUET_PARTS))
    )


def is_workbook(path: Path, options: FileOptions) -> bool:
    """Also refuses the name of a sheet, if it is none."""
    if path.suffix.lower() in workbook.SUFFIXES:
        return True
    if options.sheet is not None:
        raise InputError(f"{option('sheet')} is for workbooks, and {path} is not one.")
    return False


def open_source(source: object, options: FileOptions, expected: Sequence[str] = ()) -> RawTable | Frame:
    """`expected` names columns that the table must have, which helps to find its header."""
    if not isinstance(source, str | os.PathLike):
        return Frame(source)
    path = Path(source)
    check_readable(path)
    if is_workbook(path, options):
        table = workbook.read_workbook(path, table_name(path), options, expected)
    elif is_parquet(path):
        return read_parquet(path, table_name(path))
    else:
        table = DelimitedFile(path, table_name(path), options, expected).whole()
    checks = GridChecks()
    checks.see(table)
    table.columns = [table.columns[position] for position in checks.columns(table.origin)]
    for column, name in zip(
        table.columns, column_names([each.header for each in table.columns]), strict=True
    ):
        column.name = name
    checks.refuse_stray_rows([table])
    return table


def read_raw(source: object, options: FileOptions) -> RawTable:
    opened = open_source(source, options)
    return opened.table() if isinstance(opened, Frame) else opened
