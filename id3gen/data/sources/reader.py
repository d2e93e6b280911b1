"""Any supported source as a raw table."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from id3gen.data.raw import RawTable, check_cell_lengths, column_names
from id3gen.data.sources import workbook
from id3gen.data.sources.delimited import read_delimited
from id3gen.data.sources.frames import read_frame, read_parquet
from id3gen.data.sources.parts import PARQUET_PARTS
from id3gen.data.sources.stray_rows import refuse_stray_rows
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.options import FileOptions


def table_name(path: Path) -> str:
    name = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    # A file name need not be valid Unicode, but a model must be.
    return "data" if name in ("-", "") else name.encode(errors="replace").decode()


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".pq") or (path.is_dir() and any(path.rglob(PARQUET_PARTS)))


def read_raw(source: Any, options: FileOptions, expected: Sequence[str] = ()) -> RawTable:
    """`expected` names columns that the table must have, which helps to find its header."""
    if not isinstance(source, str | os.PathLike):
        table = read_frame(source)
    else:
        path = Path(source)
        if path.suffix.lower() in workbook.SUFFIXES:
            table = workbook.read_workbook(path, table_name(path), options, expected)
        elif options.sheet is not None:
            raise InputError(f"{option('sheet')} is for workbooks, and {path} is not one.")
        elif is_parquet(path):
            table = read_parquet(path, table_name(path))
        else:
            table = read_delimited(path, table_name(path), options, expected)
    check_cell_lengths(table)
    if table.lines is not None:
        _drop_empty_margins(table)
        refuse_stray_rows(table)
    return table


def _drop_empty_margins(table: RawTable) -> None:
    """A trailing separator, or a table set off from a sheet's edge, makes columns that are none."""
    real = [bool(column.header.strip()) or not column.blank_texts().all() for column in table.columns]
    if any(real):
        first, last = real.index(True), len(real) - real[::-1].index(True)
        table.columns = table.columns[first if table.has_header else 0 : last]
        for column, name in zip(table.columns, column_names([c.header for c in table.columns]), strict=True):
            column.name = name
